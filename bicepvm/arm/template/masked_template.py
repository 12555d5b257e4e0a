"""A template as a deployment keeps and shows it: without the secrets that are written in it."""

import re

from bicepvm.arm import shapes
from bicepvm.arm.language.expressions import escaped, is_bracketed
from bicepvm.arm.template.names import TemplateNames
from bicepvm.model import types
from bicepvm.model.masking import SHORTEST_TRACKED_SECRET
from bicepvm.model.plain import Plain, from_plain, to_plain
from bicepvm.model.values import HIDDEN_TEXT, Array, Object, Value

# A string in an expression, unless it only names a parameter or a variable.
_NAMING_OR_STRING = r"(?i)(?:parameters|variables)\s*\(\s*'[^']*'\s*\)|'((?:[^']++|'')*+)'"
SECURE_TYPES = ("securestring", "secureobject")
_READING = r"(?i)\b(?:reference|list\w*+)\s*+\("
VALUE_KEYS = ("defaultvalue", "allowedvalues", "value", "copy")


def kept_template(names: TemplateNames) -> Plain:
    """The template to store, without the secrets that are written in it."""
    document = _with_outer_names(names.template.document, names.outer)
    literals = {each for each in names.work.literals if len(each) >= SHORTEST_TRACKED_SECRET}
    return _masked(to_plain(document), literals)


def shown_template(document: Object) -> Value:
    """The template for `deployment()`, masked as a template may put it anywhere."""
    return from_plain(_masked(to_plain(document), set()))


def _with_outer_names(document: Object, outer: TemplateNames | None) -> Object:
    """An outer-scope template that declares what it takes from its parent, and so stands alone."""
    while outer is not None:
        parent, parameters = outer.template, {}
        for each in parent.parameters.values():
            schema = shapes.without(each.declaration, ["defaultValue"])
            default = {"defaultValue": _as_written(outer.parameter(each.name))}
            is_secure = types.holds_secure(each.type)
            parameters[each.name] = schema if is_secure else shapes.updated(schema, default)
        values = {v.name: _as_written(outer.variable(v.name)) for v in parent.variables.values()}
        changes: dict[str, Value] = {
            section: shapes.updated(shapes.object_at(document, section, ()), dict(added))
            for section, added in (("parameters", parameters), ("variables", values))
            if added
        }
        changes |= {k: v for k in ("definitions", "functions") if (v := parent.document.get(k))}
        document, outer = shapes.updated(document, changes), outer.outer
    return document


def _as_written(value: Value) -> Value:
    if isinstance(value, Array):
        return Array([_as_written(each) for each in value.items])
    if isinstance(value, Object):
        return Object({escaped(key): _as_written(each) for key, each in value.entries.items()})
    return escaped(value) if isinstance(value, str) else value


def _masked(data: Plain, literals: set[str]) -> Plain:
    """The JSON without its secrets. `literals` are known to be secrets, wherever they stand."""
    if isinstance(data, list):
        return [_masked(each, literals) for each in data]
    if isinstance(data, dict):
        return {key: _masked(each, literals) for key, each in _without_secure(data).items()}
    if not isinstance(data, str) or not literals:
        return data
    if data in literals or data[1:] in literals:
        return HIDDEN_TEXT

    def hidden(match: re.Match[str]) -> str:
        return f"'{HIDDEN_TEXT}'" if (match[1] or "").replace("''", "'") in literals else match[0]

    return re.sub(_NAMING_OR_STRING, hidden, data) if is_bracketed(data) else data


def _without_secure(data: dict[str, Plain]) -> dict[str, Plain]:
    """Hides what a template's secure declarations spell out, or a nested deployment passes to them.

    It goes by the text, as neither need ever be evaluated.
    """
    changed = dict(data)
    template = _member(data, "template") or data
    for key, section in data.items():
        is_section = key.lower() in ("parameters", "outputs") and isinstance(section, dict)
        declared = _member(template, key.lower()) if is_section else None
        if isinstance(section, dict) and isinstance(declared, dict):
            secure = {name.lower() for name, each in declared.items() if _is_secure(each, template)}
            changed[key] = {n: _hidden(v) if n.lower() in secure else v for n, v in section.items()}
    return changed


def _member(holder: Plain, folded_key: str) -> Plain:
    entries = holder.items() if isinstance(holder, dict) else ()
    return next((each for key, each in entries if key.lower() == folded_key), None)


def _is_secure(schema: Plain, template: Plain) -> bool:
    """Whether it, or a part of it, is declared secure."""
    pending, followed = [schema], set()
    while pending:
        each = pending.pop()
        if isinstance(each, list):
            pending += each
        elif isinstance(each, dict):
            if str(_member(each, "type")).lower() in SECURE_TYPES:
                return True
            pending += [part for key, part in each.items() if key.lower() not in VALUE_KEYS]
            pointer = str(each.get("$ref")).lower().split("/")  # As in #/definitions/name.
            name = pointer[2] if len(pointer) > 2 else ""
            if name and name not in followed:
                followed.add(name)
                pending.append(_member(_member(template, "definitions"), name))
    return False


def _hidden(entry: Plain) -> Plain:
    if not isinstance(entry, dict):
        return HIDDEN_TEXT if _spells_secret(entry) else entry
    return {
        key: HIDDEN_TEXT if key.lower() in VALUE_KEYS and _spells_secret(each) else each
        for key, each in entry.items()
    }


def _spells_secret(written: Plain) -> bool:
    """Whether a secret is written here. Strings in a `reference()` only name the resource."""
    reads = isinstance(written, str) and is_bracketed(written) and re.search(_READING, written)
    return has_literal(written) and not reads


def has_literal(written: Plain) -> bool:
    """Whether a part of its value is spelt out in it."""
    if isinstance(written, str) and is_bracketed(written) and written[1] != "[":
        return any(each[1] for each in re.finditer(_NAMING_OR_STRING, written))
    return bool(written)
