"""A template that sets some properties of existing resources, and leaves the rest as it is."""

from typing import NamedTuple

from bicepvm.catalog.resource_types import PIPELINES
from bicepvm.catalog.schema import VERSION, ResourceType
from bicepvm.deploy.prepared import OneOff, Prepared, prepare
from bicepvm.deploy.review.inventory import Place
from bicepvm.deploy.tenant import Identity, Stored
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.model.bicep_text import Data, Expression, bicep_text
from bicepvm.model.plain import Plain
from bicepvm.model.values import Array, Object, Secret, Unknown, Value
from bicepvm.project.config import Config
from bicepvm.text import Source

_KEEP = "@secure()\n@description('Empty, so each secret stays as it is.')\nparam keep string = ''"


class RefusedRepairError(BicepvmError):
    """A rollback or a retirement is not carried out. The message names the cause and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{message} Nothing was written.")
        self.code = code


class Patch(NamedTuple):
    """New values for a resource. A null clears a property, and a secret keeps what is stored."""

    place: Place
    current: Stored
    values: dict[str, Value]
    directives: dict[str, Plain]


def prepare_patches(
    name: str, patches: list[Patch], report: OneOff, config: Config, identity: Identity
) -> Prepared:
    """The patches as a deployment of this name, in which they are written in their order."""
    text = template_of(patches)
    # The values are the tenant's own, so the project's rules have no say in them.
    config = config._replace(allow_secret_references=True, rules=(), policies=())
    prepared = prepare(Source(text, f"<{name}>"), ParameterSources(), config, identity, name)
    errors = [each for each in prepared.diagnostics if each.severity is Severity.ERROR]
    return prepared._replace(diagnostics=errors, one_off=report)


def template_of(patches: list[Patch]) -> str:
    declarations = [_KEEP]
    # A pipeline is declared once, though several of its children may need it.
    pipelines = {
        (patch.place.name, patch.directives.get("stage")): _symbol(PIPELINES, number)
        for number, patch in enumerate(patches, 1)
        if patch.place.type is PIPELINES
    }
    for number, patch in enumerate(patches, 1):
        place, properties = patch.place, _properties(patch)
        body: dict[str, Data] = {"name": place.name, "properties": properties}
        if place.parent is None:
            properties |= patch.directives
        else:
            key = place.parent, patch.directives.get("stage")
            if key not in pipelines:
                pipelines[key] = f"parent{number}"
                declarations.append(_parent(pipelines[key], place.parent, patch.directives))
            body = {"parent": Expression(pipelines[key]), **body}
        declarations.append(
            f"{_head(_symbol(place.type, number), place.type)} = {bicep_text(body)}"
        )
    return "\n\n".join(declarations) + "\n"


def _symbol(resource_type: ResourceType, number: int) -> str:
    return f"{resource_type.noun.split()[-1]}{number}"


def _parent(symbol: str, name: str, directives: dict[str, Plain]) -> str:
    if not directives:
        return f"{_head(symbol, PIPELINES)} existing = {bicep_text({'name': name})}"
    return f"{_head(symbol, PIPELINES)} = {bicep_text({'name': name, 'properties': directives})}"


def _head(symbol: str, resource_type: ResourceType) -> str:
    return f"resource {symbol} '{resource_type.name}@{VERSION}'"


def _properties(patch: Patch) -> dict[str, Data]:
    """The new values, and those that a template must repeat or they would be cleared."""
    stored = patch.current.properties
    values: dict[str, Value] = {}
    for key, declared in patch.place.type.properties.items():
        if declared.required:
            values[key] = stored.get(key) or Array([])
        elif declared.cleared and stored.get(key) is not None:
            values[key] = stored.get(key)
    return {key: _data(value) for key, value in (values | patch.values).items()}


def _data(value: Value) -> Data:
    if isinstance(value, Secret | Unknown):
        return Expression("keep")
    if isinstance(value, Object):
        return {key: _data(item) for key, item in value.entries.items()}
    if isinstance(value, Array):
        return [_data(item) for item in value.items]
    return value
