"""Repairs an unknown name: takes a close match, or declares it."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.references import RESERVED_NAMES
from bicepvm.catalog.resource_types import require_type
from bicepvm.catalog.secret_names import looks_secret
from bicepvm.diagnostics.evaluation_codes import NO_PROPERTY, VM032
from bicepvm.diagnostics.finding import Edit, Finding, Fix, replacement
from bicepvm.diagnostics.name_codes import BCP057, UNKNOWN_HIDDEN_NAME
from bicepvm.diagnostics.spelling import suggested_matches
from bicepvm.fixes.context import FixContext
from bicepvm.fixes.required import existing_declaration, placeholder
from bicepvm.model import kinds, types
from bicepvm.model.bicep_text import bicep_text
from bicepvm.model.strings import is_identifier, quote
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


def close_matches_for(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Take each of the close matches that a finding's message suggests."""
    matches = suggested_matches(finding.phrase)
    if not matches:
        return
    if finding.code == VM032.id:
        if context.is_parameter_file:
            yield from (replacement(finding, m) for m in matches if m not in context.bindings.scope)
    elif step := _misspelt_step(finding, context):
        yield from (_read(step, each) for each in matches)
    elif finding.fix is not None and len(finding.fix.edits) == 1:
        (edit,) = finding.fix.edits
        if (edit.start, edit.end) == (finding.start, finding.end) and matches[0] in edit.text:
            yield from (replacement(edit, edit.text.replace(matches[0], m)) for m in matches[1:])


def _misspelt_step(finding: Finding, context: FixContext) -> tree.Step | None:
    """The step of an access that reads the property which the finding says is missing."""
    cause = finding.phrase.find(NO_PROPERTY)
    if cause is None:
        return None
    path = context.path_to(finding)
    access = next((each for each in reversed(path) if isinstance(each, tree.Access)), None)
    if access is None:
        return None
    for step in access.steps:
        key = step.property_name
        if key is not None and quote(key) == cause.fields["key"]:
            return step
    return None


def _read(step: tree.Step, key: str) -> Fix:
    """The fix that makes a step read this key."""
    assert step.key is not None
    if step.operator == "." and not is_identifier(key):
        return replacement(step, f"[?{quote(key)}]" if step.safe else f"[{quote(key)}]")
    return replacement(step.key, key if step.operator == "." else quote(key))


def missing_declaration(finding: Finding, context: FixContext) -> Iterator[Fix]:
    """Declare an unknown name as a parameter, of the type that its place expects."""
    if finding.code != BCP057.id:
        return
    path = context.path_to(finding)
    if finding.phrase.wording == UNKNOWN_HIDDEN_NAME.wording:
        # A declaration would repeat what may be a secret.
        if len(path) > 1 and isinstance(path[-2], tree.Declaration | tree.Property):
            quotes = (Edit(finding.start, finding.start, "'"), Edit(finding.end, finding.end, "'"))
            yield Fix("Put it in single quotes", quotes)
        return
    node = path[-1]
    if not isinstance(node, tree.Name) or node.text in (*context.bindings.scope, *RESERVED_NAMES):
        return
    existing = list(_existing_resources(context, node, path))
    yield from existing
    if not _can_be_declared(context, path) or (existing and isinstance(path[-2], tree.Access)):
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
    yield Fix(title, (context.add_declaration(written, path[1].start),))


def _existing_resources(context: FixContext, node: tree.Name, path: list[Node]) -> Iterator[Fix]:
    """Declare a resource of each type whose id, or whose symbol, belongs at the name."""
    parent = path[-2]
    reads_id = isinstance(parent, tree.Access) and [e.name for e in parent.steps] == ["id"]
    expected = context.expectations.declared_at(path[:-1] if reads_id else path)
    # `dependsOn` takes any type, and waiting for an existing resource does nothing.
    parents = expected.symbols_of if len(expected.symbols_of) == 1 else ()
    for wanted in map(require_type, expected.ids_of or parents):
        if wanted.parent_name is None:
            declared = existing_declaration(context, wanted, node.text)
            edits = [context.add_declaration(declared, path[1].start)]
            if expected.ids_of and not reads_id:
                edits.append(Edit(node.end, node.end, ".id"))
            yield Fix(f"Declare it as an existing {wanted.noun}", tuple(edits))


def _can_be_declared(context: FixContext, path: list[Node]) -> bool:
    """Whether a parameter could stand here: not where a constant or a resource's symbol belongs."""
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
