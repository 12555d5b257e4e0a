"""Declares a name that is used but missing."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.references import RESERVED_NAMES
from bicepvm.catalog.secret_names import looks_secret
from bicepvm.diagnostics.finding import Finding, Fix
from bicepvm.diagnostics.name_codes import BCP057
from bicepvm.fixes.context import FixContext
from bicepvm.fixes.insertions import add_declaration, placeholder
from bicepvm.model import kinds, types
from bicepvm.model.bicep_text import bicep_text
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

# Where several kinds would do, the first of these.
_TYPE_NAMES = {
    kinds.STRING: "string",
    kinds.INT: "int",
    kinds.BOOL: "bool",
    kinds.ARRAY: "array",
    kinds.OBJECT: "object",
}


def missing_declaration(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Declare an unknown name as a parameter, of the type that its place expects."""
    if finding.code != BCP057.id:
        return
    path = context.path_to(finding)
    node = path[-1]
    if not isinstance(node, tree.Name) or not _can_be_declared(context, node, path):
        return
    name, expected = node.text, context.expectations.inferred_at(path)
    if context.is_parameter_file:
        wanted = context.template.scope.get(name) if context.template else None
        is_parameter = wanted is not None and wanted.kind == symbols.PARAMETER
        value = placeholder(wanted.type if wanted and is_parameter else expected.type)
        keyword, noun = ("param", "parameter") if is_parameter else ("var", "variable")
        written = f"{keyword} {name} = {bicep_text(value, unit=context.indent_unit)}"
    else:
        type_name = _type_name(context, expected.type)
        is_secret = expected.secret or looks_secret(name)
        is_secure = is_secret and type_name in ("string", "object")
        noun = "secure parameter" if is_secure else "parameter"
        decorator = "@secure()\n" if is_secure else ""
        written = f"{decorator}param {name} {type_name}"
    # In a string the name could be part of a secret, so the title leaves it out.
    title = f"Declare it as a {noun}"
    yield Fix(title, (add_declaration(context, written, path[1].start),))


def _can_be_declared(context: FixContext, node: tree.Name, path: list[Node]) -> bool:
    """Whether a parameter could stand here: not where a constant or a resource's symbol belongs."""
    if node.text in context.bindings.scope or node.text in RESERVED_NAMES:
        return False
    parent = path[-2]
    if isinstance(parent, tree.Step) and parent.operator == "::":
        return False
    if isinstance(parent, tree.Access) and parent.steps[0].operator == "::":
        return False
    links = [
        r.fields.get(key) for r in context.bindings.resources for key in ("parent", "dependsOn")
    ]
    if any(each in path for each in links) and not isinstance(parent, tree.Step):
        return False
    return not any(
        isinstance(each, tree.Decorator)
        or (isinstance(each, tree.Declaration) and each.keyword == "metadata")
        for each in path
    )


def _type_name(context: FixContext, wanted: types.Type) -> str:
    named = wanted
    while isinstance(named, types.Declared):
        if named.name in context.bindings.scope and not named.kinds & kinds.NULL:
            return named.name
        named = named.target
    name = next((name for kind, name in _TYPE_NAMES.items() if wanted.kinds & kind), "string")
    item = types.item_of(wanted).kinds
    if name == "array" and item in (kinds.STRING, kinds.INT, kinds.BOOL):
        return f"{_TYPE_NAMES[item]}[]"
    return name
