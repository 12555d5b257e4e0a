"""Prepares a deployment: checks all of it, and orders its resources, before anything is written.

The check is a rehearsal. Everything is evaluated, with each `reference()` unknown, and nested
deployments are prepared in turn as far as their parameters are known.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from bicepvm import limits
from bicepvm.arm import ids, shapes
from bicepvm.arm.deploy.links import Links
from bicepvm.arm.deploy.request import Request, read_request
from bicepvm.arm.errors import ArmError, InvalidTemplateError, TemplateWarning, UndecidedError, at
from bicepvm.arm.ids import Scope
from bicepvm.arm.language.scopes import DeploymentContext
from bicepvm.arm.language.work import Work
from bicepvm.arm.storage.history import History, Slot
from bicepvm.arm.storage.provider import Provider, check_body
from bicepvm.arm.template import order
from bicepvm.arm.template.documents import Expander, Usage, written_size
from bicepvm.arm.template.masked_template import shown_template
from bicepvm.arm.template.names import TemplateNames, evaluate_outputs
from bicepvm.arm.template.reader import Template, TypedName
from bicepvm.arm.template.references import References, Undeployed, World
from bicepvm.arm.template.resources import Resource, Resources
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.model import types
from bicepvm.model.budget import BudgetExhaustedError
from bicepvm.model.paths import Path, path_text
from bicepvm.model.strings import lower
from bicepvm.model.values import UNKNOWN, Object, Secret, Unknown, Value, conceal

_IN_LINK = "In '{link}'{where}: {problem}"
_STEPS_PER_PLAN = 200
_CHARACTERS_KEPT_PER_STEP = 16


class Preparation:
    """What the plans of one request share."""

    def __init__(self, provider: Provider, history: History, links: Links) -> None:
        self.provider, self.history, self.links = provider, history, links
        self.work = Work()
        self._templates: dict[tuple[Object, Template | None], Template] = {}
        self._shown: dict[Object, Value] = {}

    def template(self, document: Object, outer: Template | None) -> Template:
        if (document, outer) not in self._templates:
            inherited = outer.functions if outer else None
            self._templates[document, outer] = Template(document, self.work, inherited)
        return self._templates[document, outer]

    def shown(self, document: Object) -> Value:
        if document not in self._shown:
            with at(()):
                self._shown[document] = shown_template(document)
        return self._shown[document]

    def afresh(self) -> "Preparation":
        """A copy with a budget of its own."""
        fresh = copy(self)
        fresh.work = Work(self.work.masker)
        fresh.work.literals = self.work.literals
        fresh.work.stand_in_warnings = self.work.stand_in_warnings
        return fresh


class Parent(NamedTuple):
    """The plan that a nested deployment is a resource of."""

    plan: "Plan"
    resource: Resource
    references: References


@contextmanager
def within_budget() -> Iterator[None]:
    try:
        yield
    except BudgetExhaustedError:
        raise InvalidTemplateError("Evaluating the template is too much work.") from None


class Plan:
    """A deployment that has passed its rehearsal, with its resources in order."""

    def __init__(
        self, request: Request, preparation: Preparation, parent: Parent | None = None
    ) -> None:
        self.request, self.preparation, self.work = request, preparation, preparation.work
        self._above: tuple[str, ...] = ()
        if parent is not None:
            self._above = (*parent.plan._above, lower(parent.plan.request.id))
        if len(self._above) > limits.ARM_NESTED_DEPLOYMENTS:
            raise InvalidTemplateError(
                f"Deployments nest more than {limits.ARM_NESTED_DEPLOYMENTS} levels deep. "
                "Does a template link to itself?"
            )
        if lower(request.id) in self._above:
            raise InvalidTemplateError(
                f"The nested deployment '{request.name}' has the name of a deployment that it is "
                "in, which is still running. Give it another name. Does a template link to itself?"
            )
        self._outer = parent if request.is_outer else None
        # An outer-scope template builds its links from the one that its parent came from.
        inherited = self._outer.plan._echoed if self._outer else {}
        self._echoed: dict[str, Value] = {**inherited, **request.echoed.entries}
        outer_names = self._outer.plan.names if self._outer else None
        outer_template = outer_names.template if outer_names else None
        # Each deployment keeps a copy of its template, and of what it takes from an outer scope.
        kept = written_size(request.template) + 4 * (outer_names.size if outer_names else 0)
        self.work.budget.spend(_STEPS_PER_PLAN + (kept // _CHARACTERS_KEPT_PER_STEP))
        self.template = preparation.template(request.template, outer_template)
        self.warnings = list(self.template.warnings)
        self.names: TemplateNames = TemplateNames(
            self.template,
            self._context(parent),
            self.work,
            request.parameters,
            outer_names,
            is_given_by_template=parent is not None,
        )
        self._loops = self._outer.resource.loops if self._outer else ()
        self.resources = Resources(self.names, self._loops)
        # The bodies that read no resource, and so need not be evaluated again.
        self._settled: dict[Resource, Object] = {}
        self.locations: dict[Resource, str] = {}
        self._rehearse()
        self.order = order.in_order(self.resources)
        # Those that are neither `existing` nor ruled out by their condition.
        self.written = [each for each in self.order if each.is_written]

    def renew_budget(self) -> None:
        """Allow the work once more, as the rehearsal has shown that it is bounded."""
        self.work.budget.left = 2 * limits.WORK_STEPS

    def references(self, world: World | None = None) -> References:
        outer = self._outer.references if self._outer else None
        return References(self.resources, world or Undeployed(), outer)

    def body(self, resource: Resource, references: References, usage: Usage) -> Object:
        with within_budget():
            return self._settled.get(resource) or resource.body(references, usage)

    def outputs(self, references: References, usage: Usage) -> list[tuple[TypedName, Value]]:
        expander = Expander(self.names, usage, references, self._loops)
        return list(evaluate_outputs(self.template, expander))

    def nested(
        self, resource: Resource, body: Object, references: References, preparation: Preparation
    ) -> "Plan":
        """The plan of a resource that is a nested deployment."""
        address, own = resource.locate(), self.request
        with _inside(resource):
            slot = Slot(address.scope, address.name, own.tenant_id)
            request = read_request(slot, body, preparation.links, own.base)
        if ids.same(address.scope.id, own.scope.id):
            request = replace(request, new_group=own.new_group)
        with _inside(resource, request):
            return Plan(request, preparation, Parent(self, resource, references))

    def _context(self, parent: Parent | None) -> DeploymentContext:
        request = self.request
        properties = {"mode": "Incremental", **self._echoed}
        properties["provisioningState"] = "Accepted"
        properties["template"] = self.preparation.shown(request.template)
        name = self.work.masker.covered(request.name)
        deployment: dict[str, Value] = {"name": name, "properties": Object(properties)}
        if request.location:
            deployment["location"] = request.location
        context = DeploymentContext(
            request.scope, request.tenant_id, Object(deployment), time.time(), self.work.budget
        )
        if request.scope.group:
            context.group = request.new_group or self._group(request.scope, parent)
        return context

    def _group(self, scope: Scope, parent: Parent | None) -> Object:
        """What `resourceGroup()` answers."""
        is_rehearsed = parent is not None and parent.plan.preparation is self.preparation
        if parent and is_rehearsed and ids.same(parent.plan.request.scope.id, scope.id):
            return parent.plan.names.context.group
        unknown = Unknown(types.ANY, f"the resource group '{scope.group}' is not deployed yet")
        known: dict[str, Value] = {"id": scope.id, "name": scope.group, "type": ids.GROUPS}
        later = dict.fromkeys(("location", "tags", "managedBy", "properties"), unknown)
        group = self.preparation.provider.find(ids.group_address(scope)) or Object(known | later)
        # What runs before a nested deployment may change these.
        changes: dict[str, Value] = {"tags": unknown, "managedBy": unknown} if is_rehearsed else {}
        if isinstance(name := self.work.masker.covered(scope.group), Secret):
            changes |= {"name": name, "id": conceal(scope.id)}
        return shapes.updated(group, changes)

    def _rehearse(self) -> None:
        usage = self.names.usage
        # All loops are counted before any is built.
        ahead = copy(usage)
        for resource in (each for each in self.resources.all if each.is_written):
            declaration = resource.declaration
            resource.expander(self.references(), ahead).reserve(declaration.sent, declaration.place)
        for resource in (each for each in self.resources.all if each.deploys):
            references = self.references()
            if resource.is_written:
                body = resource.body(references, usage)
                if not references.has_read and not body.marks & UNKNOWN:
                    self._settled[resource] = body
                if isinstance(location := body.get("location"), str):
                    self.locations[resource] = location
                if resource.is_deployment:
                    self._rehearse_nested(resource, body, references)
                else:
                    with _inside(resource):
                        check_body(resource.locate(), body)
            else:
                # Only for what its name reads. A name that fails matters once the resource is read.
                with suppress(InvalidTemplateError):
                    resource.locate(references)
            order.link(resource, self.resources, references.named)
        self.outputs(self.references(), usage)
        if sum(each.is_written for each in self.resources.all) > limits.RESOURCES:
            problem = f"A template can deploy at most {limits.RESOURCES} resources."
            self.warnings.append(TemplateWarning(problem, ("resources",)))

    def _rehearse_nested(self, resource: Resource, body: Object, references: References) -> None:
        """Check a nested deployment. What cannot be checked yet is checked when it starts."""
        with suppress(UndecidedError):
            nested = self.nested(resource, body, references, self.preparation)
            for message, place in nested.warnings:
                here = _in_parent(resource, nested.request, place)
                self.warnings.append(TemplateWarning(message, here))


def _in_parent(resource: Resource, request: Request | None, place: Path) -> Path:
    """A place in a resource's body, or in the template of its `request`, as the parent sees it."""
    if request and request.is_linked:
        place = ("properties", "templateLink")
    elif request:
        place = ("properties", "template", *place)
    return (*resource.declaration.place, *place)


@contextmanager
def _inside(resource: Resource, request: Request | None = None) -> Iterator[None]:
    """Moves what a nested deployment refuses to its place in the parent."""
    try:
        yield
    except ArmError as error:
        inner = error.place
        error.place = _in_parent(resource, request, inner)
        if not isinstance(error, InvalidTemplateError):
            raise
        problem = error.reason
        if request and request.base and request.is_linked and problem.wording != _IN_LINK:
            where = f" at {path_text(inner)}" if inner else ""
            problem = Phrase(_IN_LINK, link=request.base.shown, where=where, problem=problem)
        raise type(error)(problem, error.place) from None
