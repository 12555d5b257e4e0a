"""A template as a deployment keeps it for `exportTemplate`."""

from bicepvm.arm import shapes
from bicepvm.arm.language.expressions import escaped
from bicepvm.arm.template.masking import masked
from bicepvm.arm.template.names import TemplateNames
from bicepvm.model import types
from bicepvm.model.masking import SHORTEST_TRACKED_SECRET
from bicepvm.model.plain import Plain, from_plain, to_plain
from bicepvm.model.values import Array, Object, Value


def kept_template(names: TemplateNames) -> Plain:
    """The template to store, without the secrets that are written in it."""
    document = _with_outer_names(names.template.document, names.outer)
    literals = {each for each in names.work.literals if len(each) >= SHORTEST_TRACKED_SECRET}
    return masked(to_plain(document), literals)


def shown_template(document: Object) -> Value:
    """The template for `deployment()`, masked as a template may put it anywhere."""
    return from_plain(masked(to_plain(document), set()))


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
