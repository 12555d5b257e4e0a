"""From a template's file and the command's parameters to a plan."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from bicepvm import limits
from bicepvm.arm import ids
from bicepvm.arm.deploy.plan import Plan, within_budget
from bicepvm.arm.deploy.request import Request, check_name
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import INVALID_TEMPLATE, REFUSED_BY_AZURE, ArmError, InvalidTemplateError
from bicepvm.arm.ids import Scope
from bicepvm.arm.local.codes import NOT_JSON, OTHER_SCOPE
from bicepvm.arm.local.places import Places
from bicepvm.arm.shapes import read_object
from bicepvm.arm.storage.provider import new_document
from bicepvm.arm.template.reader import TypedName
from bicepvm.diagnostics import evaluation_codes
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError, has_errors
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.given_names import shown_parameter_name
from bicepvm.evaluate.parameters import read_by_type
from bicepvm.evaluate.supplied import ARGUMENT_ORIGIN, ParameterSources, Supplied
from bicepvm.functions.json_text import JsonError
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.conformance import brief
from bicepvm.model.strings import lower
from bicepvm.model.values import Object, Value, first_unknown
from bicepvm.parameters.bicepparam import load_parameter_file
from bicepvm.parameters.sources import gather
from bicepvm.project.files import is_parameter_file, read_source
from bicepvm.text import Span

DEFAULT_LOCATION = "eastus"
_SCHEMA = ("$schema",)


class Parameters:
    """The values that the user gives for the parameters.

    `declared` is keyed in lower case. The `values` are of no use if `diagnostics` has errors.
    """

    def __init__(
        self, declared: Mapping[str, TypedName], sources: ParameterSources, places: Places
    ) -> None:
        self._declared, self._places = declared, places
        self._supplied: dict[str, Supplied] = {}
        self.values: dict[str, Value] = {}
        self.diagnostics: list[Diagnostic] = []
        # One at a time, so that a later source wins however it spells a name.
        singly = [ParameterSources([each]) for each in sources.files]
        singly += [ParameterSources(variables=sources.variables)]
        singly += [ParameterSources(texts=sources.texts)]
        undeclared: dict[str, Supplied] = {}
        for supplied, diagnostics in (gather(each, self._type_of) for each in singly):
            self.diagnostics += diagnostics
            self._supplied |= {lower(n): each for n, each in supplied.items()}
            undeclared |= {n: each for n, each in supplied.items() if lower(n) not in declared}
        if has_errors(self.diagnostics):
            return
        for name, given in list(undeclared.items())[: limits.NAMED_UNKNOWN_PARAMETERS]:
            matches = close_matches(name, (each.name for each in declared.values()))
            shown, hint = brief(shown_parameter_name(name, given, matches)), did_you_mean(matches)
            message = f"The template has no parameter {shown}, which {given.origin} sets."
            self.diagnostics.append(self._error(message + hint, given, None))
        for key in (each for each in declared if each in self._supplied):
            self._read(declared[key], self._supplied[key])

    def blame(self, error: ArmError) -> Diagnostic:
        """Names the source of a value, if it is the value that the template refuses."""
        for key, given in self._supplied.items():
            if given.value is not None and error.place == self._declared[key].place:
                message = f"{error.problem} It comes from {given.origin}."
                return self._error(message, given, self._declared[key])
        return self._places.of_error(error)

    def _read(self, declared: TypedName, given: Supplied) -> None:
        name = declared.name
        value, problem = read_by_type(given, declared.type)
        unset = first_unknown(value)
        if cause := problem or (unset and unset.cause):
            message = f"The value of the parameter {brief(name)} cannot be used: {cause}."
            self.diagnostics.append(self._error(message, given, declared))
        if given.origin == ARGUMENT_ORIGIN and types.holds_secure(declared.type):
            exposed = evaluation_codes.GIVEN_AS_ARGUMENT.at(Span(0, 0), name=name)
            warning = self._places.warning(exposed.code, exposed.message, declared.place)
            self.diagnostics.append(warning)
        self.values[name] = value

    def _type_of(self, name: str) -> types.Type | None:
        declared = self._declared.get(lower(name))
        return declared.type if declared else None

    def _error(self, message: str, given: Supplied, declared: TypedName | None) -> Diagnostic:
        """An error at the value in its file, or at its name if the template does not declare it."""
        if given.place is None:
            place = declared.place if declared else ()
            return self._places.diagnostic(INVALID_TEMPLATE, message, place)
        span = given.place.value if declared else given.place.name
        finding = Finding(INVALID_TEMPLATE, Severity.ERROR, message, span.start, span.end)
        return Diagnostic(finding, given.place.source, given.place.secrets)


class Target(NamedTuple):
    """Where the user asks to deploy. Without a group, the template's $schema decides."""

    group: str | None = None
    subscription: str | None = None
    location: str | None = None
    name: str | None = None


class Loaded:
    """A template and its parameters, planned. If refused, it has `diagnostics` and no `plan`."""

    def __init__(
        self, service: Service, path: str, sources: ParameterSources, target: Target
    ) -> None:
        if is_parameter_file(path):
            path, sources = _template_of(path), sources._replace(files=[path, *sources.files])
        if path.lower().endswith(".bicep"):
            raise InputError(
                f"{path} is Bicep, and this takes ARM JSON. Compile it with bicep build, and name "
                "the result."
            )
        self.service, self._target = service, target
        self._location = target.location or DEFAULT_LOCATION
        stem = os.path.splitext(os.path.basename(path))[0]
        self.name = target.name or re.sub(r"[^-\w.()]", "-", stem)[:64] or "main"
        self.scope = Scope(self._subscription(), target.group or "")
        try:
            check_name(self.name)
            self.new_group = self._new_group()
        except ArmError as error:
            raise InputError(error.message) from None
        self.plan: Plan | None = None
        self.diagnostics: list[Diagnostic] = []
        try:
            self.places = Places(source := read_source(path, limits.ARM_TEMPLATE_BYTES))
            self._load(read_object(source.text), path, sources)
        except TemplateError as error:
            self.diagnostics += error.diagnostics
        except JsonError as error:
            self.diagnostics.append(self.places.not_json(error))
        except EvaluationError as error:
            self.diagnostics.append(self.places.diagnostic(NOT_JSON.id, str(error), ()))
        except ArmError as error:
            self.diagnostics.append(self.places.of_error(error))

    @property
    def label(self) -> str:
        state, scope = self.service.state, self.scope
        where = "in memory, and not kept" if state.is_in_memory else f"in {state.path}"
        new = "new " if self.new_group and not state.is_in_memory else ""
        name = scope.group or scope.subscription or ids.DEFAULT_TENANT
        return f"emulated {scope.level} {name} ({new}{where})"

    def _subscription(self) -> str:
        """The subscription that is given, or else the one that has a group of that name."""
        provider = self.service.provider
        group, given = self._target.group, self._target.subscription
        if given or not group:
            return given or ids.DEFAULT_SUBSCRIPTION
        candidates = provider.subscriptions()
        found = (s for s in candidates if provider.find(ids.group_address(Scope(s, group))))
        return next(found, ids.DEFAULT_SUBSCRIPTION)

    def _new_group(self) -> Object | None:
        address = ids.group_address(self.scope)
        if not self.scope.group or self.service.provider.find(address):
            return None
        return new_document(address, Object({"location": self._location}), None)

    def _follow_schema(self, document: Object, path: str) -> None:
        schema = str(document.get("$schema")).lower()
        if "deploymentparameters" in schema:
            message = f"{path} holds parameters. Name the template, and add --params {path}."
            raise InputError(message)
        found = re.search("(tenant|managementgroup|subscription)deployment", schema)
        level = found[1] if found else None
        if self.scope.group:
            if level:
                message = "This template is not meant for a resource group. Leave the group out."
                self.diagnostics.append(self.places.warning(OTHER_SCOPE.id, message, _SCHEMA))
        elif level is None:
            raise InputError(
                "This template deploys to a resource group. Add --resource-group NAME."
            )
        elif level == "managementgroup":
            raise InvalidTemplateError("Management groups are not supported by bicepvm.", _SCHEMA)
        elif level == "tenant":
            self.scope = Scope()

    def _load(self, document: Object, path: str, sources: ParameterSources) -> None:
        self._follow_schema(document, path)
        preparation = self.service.preparation()
        with within_budget():
            declared = preparation.template(document, None).parameters
        parameters = Parameters(declared, sources, self.places)
        self.diagnostics += parameters.diagnostics
        if has_errors(self.diagnostics):
            return
        request = Request(
            scope=self.scope,
            name=self.name,
            tenant_id=ids.DEFAULT_TENANT,
            template=document,
            parameters=parameters.values,
            location=None if self.scope.group else self._location,
            new_group=self.new_group,
        )
        try:
            self.plan = self.service.plan(request, preparation)
        except ArmError as error:
            self.diagnostics.append(parameters.blame(error))
            return
        for message, place in dict.fromkeys(self.plan.warnings):
            self.diagnostics.append(self.places.warning(REFUSED_BY_AZURE, message, place))


def _template_of(parameter_file: str) -> str:
    source = read_source(parameter_file, limits.PARAMETER_FILE_BYTES, "parameter file")
    path = load_parameter_file(source).template_path
    if path is None:
        raise InputError(f"{parameter_file} names no template. Start it with: using 'main.json'")
    return path
