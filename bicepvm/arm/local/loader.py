"""From a template's file and the command's parameters to a plan."""

import os
import re
from typing import NamedTuple

from bicepvm import limits
from bicepvm.arm import ids
from bicepvm.arm.deploy.plan import Plan, within_budget
from bicepvm.arm.deploy.request import Request, check_name
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import REFUSED_BY_AZURE, ArmError, InvalidTemplateError
from bicepvm.arm.ids import Scope
from bicepvm.arm.json_input import read_object
from bicepvm.arm.local.codes import NOT_JSON, OTHER_SCOPE
from bicepvm.arm.local.parameters import Parameters
from bicepvm.arm.local.places import Places
from bicepvm.arm.storage.provider import new_document
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, TemplateError, has_errors
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.bicepparam import load_parameter_file
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.functions.json_text import JsonError
from bicepvm.model.budget import EvaluationError
from bicepvm.model.paths import Path
from bicepvm.model.values import Object
from bicepvm.project.files import is_parameter_file, read_source

DEFAULT_LOCATION = "eastus"
_SCHEMA = ("$schema",)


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
            self._load(_template_in(source.text, path), sources)
        except TemplateError as error:
            self.diagnostics += error.diagnostics
        except JsonError as error:
            self.diagnostics.append(self.places.not_json(NOT_JSON.id, error))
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

    def _follow_schema(self, document: Object) -> None:
        schema = str(document.get("$schema")).lower()
        found = re.search("(tenant|managementgroup|subscription)deployment", schema)
        level = found[1] if found else None
        if self.scope.group:
            if level:
                message = "This template is not meant for a resource group. Leave the group out."
                self._warn(OTHER_SCOPE.id, message, _SCHEMA)
        elif level is None:
            raise InputError(
                "This template deploys to a resource group. Add --resource-group NAME."
            )
        elif level == "managementgroup":
            raise InvalidTemplateError("Management groups are not supported by bicepvm.", _SCHEMA)
        elif level == "tenant":
            self.scope = Scope()

    def _load(self, document: Object, sources: ParameterSources) -> None:
        self._follow_schema(document)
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
            self._warn(REFUSED_BY_AZURE, message, place)

    def _warn(self, code: str, message: str, place: Path) -> None:
        self.diagnostics.append(self.places.diagnostic(code, message, place, Severity.WARNING))


def _template_of(parameter_file: str) -> str:
    source = read_source(parameter_file, limits.PARAMETER_FILE_BYTES, "parameter file")
    path = load_parameter_file(source).template_path
    if path is None:
        raise InputError(f"{parameter_file} names no template. Start it with: using 'main.json'")
    return path


def _template_in(text: str, path: str) -> Object:
    document = read_object(text)
    if "deploymentparameters" in str(document.get("$schema")).lower():
        raise InputError(f"{path} holds parameters. Name the template, and add --params {path}.")
    return document
