"""A template as a deployment keeps it for `exportTemplate`, and its hash."""

import json
import re

from bicepvm.arm.language.expressions import escaped, is_bracketed
from bicepvm.arm.template import shapes
from bicepvm.arm.template.names import TemplateNames
from bicepvm.evaluate.secret_copies import SHORTEST_TRACKED_SECRET
from bicepvm.functions.hashing import murmur64
from bicepvm.model import types
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.strings import upper
from bicepvm.model.values import HIDDEN_TEXT, Array, Object, Value

# A string in an expression, unless it only names a parameter or a variable.
_NAMING_OR_STRING = r"(?i)(?:parameters|variables)\s*\(\s*'[^']*'\s*\)|'((?:[^']++|'')*+)'"


def minified(template: Object) -> str:
    return upper(json.dumps(to_plain(template), ensure_ascii=False, separators=(",", ":")))


def template_hash(text: str) -> str:
    """Of the `minified` template."""
    return str(murmur64(text.encode()))


def kept_template(names: TemplateNames) -> Plain:
    """Without the secrets that are written in it."""
    document = _with_outer_names(names.template.document, names.outer)
    literals = {each for each in names.work.literals if len(each) >= SHORTEST_TRACKED_SECRET}
    return _masked(to_plain(document), literals)


def _with_outer_names(document: Object, outer: TemplateNames | None) -> Object:
    """An outer-scope template stands alone once it declares what it takes from its parent."""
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
    if isinstance(data, list):
        return [_masked(each, literals) for each in data]
    if isinstance(data, dict):
        kind = next((str(each) for key, each in data.items() if key.lower() == "type"), "")
        is_secure = kind.lower() in ("securestring", "secureobject")
        return {
            key: HIDDEN_TEXT
            if is_secure and key.lower() == "defaultvalue" and has_literal(each)
            else _masked(each, literals)
            for key, each in data.items()
        }
    if not isinstance(data, str) or not literals:
        return data
    if data in literals or data[1:] in literals:
        return HIDDEN_TEXT

    def masked(match: re.Match[str]) -> str:
        return f"'{HIDDEN_TEXT}'" if (match[1] or "").replace("''", "'") in literals else match[0]

    return re.sub(_NAMING_OR_STRING, masked, data) if is_bracketed(data) else data


def has_literal(written: Plain) -> bool:
    """Whether a part of its value is spelt out in it."""
    if isinstance(written, str) and is_bracketed(written) and written[1] != "[":
        return any(each[1] for each in re.finditer(_NAMING_OR_STRING, written))
    return bool(written)
