"""From a template's file and the command's parameters to a plan."""

import os
import re
from typing import NamedTuple

from bicepvm import limits
from bicepvm.arm import ids
from bicepvm.arm.deploying.plan import Plan, within_budget
from bicepvm.arm.deploying.request import Request, check_name
from bicepvm.arm.deploying.service import Service
from bicepvm.arm.errors import INVALID_TEMPLATE, REFUSED_BY_AZURE, ArmError, InvalidTemplateError
from bicepvm.arm.ids import Scope
from bicepvm.arm.json_input import read_object
from bicepvm.arm.language.work import Work
from bicepvm.arm.local.places import Places
from bicepvm.arm.storage.provider import new_document
from bicepvm.arm.template.reading import Template
from bicepvm.diagnostics import evaluation_codes
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError, has_errors
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.files import read_source
from bicepvm.evaluate.parameter_sources import gather
from bicepvm.evaluate.parameters import read_by_type
from bicepvm.evaluate.supplied import ARGUMENT_ORIGIN, ParameterSources
from bicepvm.functions.json_text import JsonError
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.strings import lower
from bicepvm.model.values import Object, Value, first_unknown
from bicepvm.text import Span

DEFAULT_LOCATION = "eastus"


class Target(NamedTuple):
    """Where the user asks to deploy. Without a group, the template's $schema decides."""

    group: str | None = None
    subscription: str | None = None
    location: str | None = None
    name: str | None = None


class Loaded:
    """Without a `plan` the template is refused, and `diagnostics` say why."""

    def __init__(
        self, service: Service, path: str, sources: ParameterSources, target: Target
    ) -> None:
        if path.lower().endswith((".bicep", ".bicepparam")):
            raise InputError(
                f"{path} is Bicep, and this takes ARM JSON. Compile it with bicep build."
            )
        self.service, self._target = service, target
        stem = os.path.splitext(os.path.basename(path))[0]
        self.name = target.name or re.sub(r"[^-\w.()]", "-", stem)[:64]
        self.scope = Scope(self._subscription(), target.group or "")
        self.plan: Plan | None = None
        self.diagnostics: list[Diagnostic] = []
        try:
            self.places = Places(source := read_source(path, limits.ARM_TEMPLATE_BYTES))
            self.plan = self._planned(read_object(source.text), sources)
        except TemplateError as error:
            self.diagnostics += error.diagnostics
        except JsonError as error:
            self.diagnostics.append(self.places.not_json("InvalidRequestContent", error))
        except EvaluationError as error:
            self.diagnostics.append(self.places.diagnostic(INVALID_TEMPLATE, str(error), ()))
        except ArmError as error:
            self.diagnostics.append(self.places.of_error(error))

    @property
    def label(self) -> str:
        state, scope = self.service.state, self.scope
        where = "in memory, and not kept" if state.is_in_memory else f"in {state.path}"
        name = scope.group or scope.subscription or ids.DEFAULT_TENANT
        return f"emulated {scope.level} {name} ({where})"

    def _subscription(self) -> str:
        """Unless it is given, the one that has a group of that name already."""
        provider, (group, given, _, _) = self.service.provider, self._target
        if given or not group:
            return given or ids.DEFAULT_SUBSCRIPTION
        candidates = (ids.DEFAULT_SUBSCRIPTION, *sorted(provider.subscriptions()))
        found = (s for s in candidates if provider.find(ids.group_address(Scope(s, group))))
        return next(found, ids.DEFAULT_SUBSCRIPTION)

    def _planned(self, document: Object, sources: ParameterSources) -> Plan | None:
        schema = lower(str(document.get("$schema")))
        if not self.scope.group and "tenantdeployment" in schema:
            self.scope = Scope()
        elif not self.scope.group and "managementgroupdeployment" in schema:
            raise InvalidTemplateError(
                "Management groups are not supported by bicepvm.", ("$schema",)
            )
        elif not self.scope.group and "subscriptiondeployment" not in schema:
            raise InputError(
                "This template deploys to a resource group. Add --resource-group NAME."
            )
        check_name(self.name)
        parameters = self._parameters(document, sources)
        if has_errors(self.diagnostics):
            return None
        location = self._target.location or DEFAULT_LOCATION
        request = Request(
            scope=self.scope,
            name=self.name,
            tenant_id=ids.DEFAULT_TENANT,
            template=document,
            parameters=parameters,
            location=None if self.scope.group else location,
            new_group=self._new_group(location),
        )
        plan = self.service.plan(request)
        self.diagnostics += (
            self.places.diagnostic(REFUSED_BY_AZURE, *each, Severity.WARNING)
            for each in dict.fromkeys(plan.cautions)
        )
        return plan

    def _new_group(self, location: str) -> Object | None:
        address = ids.group_address(self.scope)
        if not self.scope.group or self.service.provider.find(address):
            return None
        return new_document(address, Object({"location": location}), None)

    def _parameters(self, document: Object, sources: ParameterSources) -> dict[str, Value]:
        with within_budget():
            declared = Template(document, Work()).parameters
        supplied, diagnostics = gather(sources, None)
        self.diagnostics += diagnostics
        values: dict[str, tuple[str, Value]] = {}
        for name, given in supplied.items():
            known = declared.get(lower(name))
            wanted, place = (known.type, known.place) if known else (types.ANY, ())
            value, problem = read_by_type(given, wanted)
            if not problem and (unset := first_unknown(value)):
                problem = unset.cause
            if problem and not has_errors(diagnostics):
                text = f"The value of '{name}' from {given.origin} cannot be used: {problem}."
                raise InvalidTemplateError(text, place)
            if given.origin == ARGUMENT_ORIGIN and types.holds_secure(wanted):
                exposed = evaluation_codes.GIVEN_AS_ARGUMENT.at(Span(0, 0), name=name)
                self.diagnostics.append(
                    self.places.diagnostic(exposed.code, exposed.message, place, exposed.severity)
                )
            values[lower(name)] = (name, value)
        return dict(values.values())
