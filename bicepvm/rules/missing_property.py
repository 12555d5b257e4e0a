"""A resource lacks a property that it needs to be created."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.resource_codes import CANNOT_BE_CREATED
from bicepvm.model.values import Unknown
from bicepvm.rules.support.context import RuleContext

_TARGET = (
    "resource sink 'VirtualMetric/targets@2026-09-27' = {{\n  name: 'sink'\n  properties: {}\n}}"
)
CODE = warning(
    "missing-property",
    "Cannot be created as it is",
    "The resource can be updated without this property, but not created, so the template works "
    "only on a tenant that has it already.",
    _TARGET.format("{ status: 'active' }"),
    _TARGET.format("{ type: 'discard', status: 'active' }"),
)
_MISSING = CODE.message(CANNOT_BE_CREATED)


def check(context: RuleContext) -> Iterator[Finding]:
    for instance, properties, _ in context.written:
        missing = instance.type.missing_to_create(properties)
        if not missing or isinstance(instance.properties, Unknown):
            continue
        # A key that the type refuses is reported already, and may be this one misspelt.
        if all(instance.type.find(key) for key in properties.entries):
            node = context.origin(instance, "properties").key
            keys = " and ".join(f"'{each}'" for each in missing)
            yield _MISSING.at(node, noun=instance.type.a_noun, keys=keys)
