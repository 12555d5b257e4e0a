"""Adds the settings that the catalogue requires of a device or a target."""

from collections.abc import Iterator

from bicepvm.catalog.settings import Setting, is_always_secret
from bicepvm.diagnostics.finding import Edit, Finding, Fix
from bicepvm.fixes.context import FixContext
from bicepvm.fixes.secrets import name_for, secure_declaration
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.syntax import tree

_EMPTY: dict[str, Data] = {"number": 0, "bool": False, "array": [], "object": {}}


def missing_settings(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Complete the object whose key has the finding. A secret gets a new secure parameter."""
    path = context.path_to(finding)
    if isinstance(path[-2], tree.Property):
        path[-1] = path[-2].value
    expected, written = context.expectations.declared_at(path), context.written(path[-1])
    holders = [written]
    if isinstance(written, tree.ArrayLiteral):
        expected, holders = expected.item(), written.items
    required = [each.setting for each in expected.members(None) if each.setting.required]
    parameters: list[str] = []

    def first_value(setting: Setting) -> Data:
        kind = setting.kinds.split("|")[0]
        if setting.secret or is_always_secret(setting.name):
            parameters.append(context.unused_name(name_for(path, setting.name)))
            return Expression(parameters[-1])
        if setting.members:
            item = {e.name: first_value(e) for e in setting.members.values() if e.required}
            return [item] if kind == "array" else item
        if setting.values and kind != "array":
            return setting.values[0]
        return _EMPTY.get(kind, "")

    edits: list[Edit] = []
    for holder in holders:
        if isinstance(holder, tree.ObjectLiteral):
            given = {(each.name or "").lower() for each in holder.properties}
            missing = {e.name: first_value(e) for e in required if e.name.lower() not in given}
            if missing:
                edits.append(context.add_properties(holder, missing))
    if parameters:
        start = min(path[1].start, context.path_to(written)[1].start)
        declared = secure_declaration(context, dict.fromkeys(parameters))
        edits.append(context.add_declaration(declared, start))
    yield Fix("Add the required settings", tuple(edits))
