"""Reports expressions whose types cannot fit where they stand."""

from collections.abc import Iterator, Mapping

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.diagnostics import resource_codes, type_codes
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.phrase import own_words
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.typecheck.assignability import certain_mismatch
from bicepvm.typecheck.inference import Typing

BODY_KINDS = {"name": kinds.STRING, "properties": kinds.OBJECT | kinds.NULL}


def check_types(
    bindings: Bindings, typing: Typing, constants: Mapping[Symbol, object]
) -> Iterator[Finding]:
    """The type errors of a file. A constant default is left to the check of its value."""
    budget = Budget(2 * limits.TYPE_COMPARISONS)
    for symbol in bindings.symbols:
        if isinstance(symbol, Resource):
            yield from _check_body(bindings, typing, symbol)
        elif symbol.declared_type and symbol.value is not None and symbol not in constants:
            problem = certain_mismatch(typing.of(symbol.value), symbol.declared_type, budget)
            if problem is not None:
                is_default = symbol.kind == symbols.PARAMETER
                message = type_codes.DEFAULT_MISFIT if is_default else type_codes.VALUE_MISFIT
                text = problem.text()
                if types.holds_secure(symbol.type):
                    text = own_words("it is of another type")
                yield message.at(symbol.value, name=symbol.name, problem=text)


def wrong_body_kind(key: str, node: Node, found: int) -> Finding:
    expected = kinds.describe(BODY_KINDS[key] & ~kinds.NULL)
    return resource_codes.BODY_KIND.at(
        node, key=key, expected=expected, found=kinds.describe(found)
    )


def _check_body(bindings: Bindings, typing: Typing, resource: Resource) -> Iterator[Finding]:
    for key, wanted in BODY_KINDS.items():
        node = resource.field(key)
        if node is not None and not typing.of(node).kinds & wanted:
            yield wrong_body_kind(key, node, typing.of(node).kinds)
    parent = resource.field("parent")
    takes_parent = resource.resource_type and resource.resource_type.parent_name
    is_unresolved = takes_parent and resource.parent is None and not resource.broken
    if parent is not None and is_unresolved and not _is_reported(bindings, parent):
        yield _not_a_resource("parent", "a resource's symbol", parent, typing)
    waits = resource.field("dependsOn")
    if waits is not None:
        yield from _check_depends_on(tree.ungrouped(waits), typing)


def _is_reported(bindings: Bindings, expression: Node) -> bool:
    """Whether a mistake in the expression has a finding already."""
    base = expression.base if isinstance(expression, tree.Access) else expression
    symbol = bindings.targets.get(base)
    if isinstance(base, tree.Name) and (symbol is None or symbol.broken):
        return True
    return any(isinstance(n, tree.Invalid) or n in bindings.invalid for n in expression.walk())


def _check_depends_on(node: Node, typing: Typing) -> Iterator[Finding]:
    expected = "an array of resources' symbols"
    if not typing.of(node).kinds & kinds.ARRAY:
        yield _not_a_resource("dependsOn", expected, node, typing)
    elif isinstance(node, tree.ArrayLiteral):
        for item in node.items:
            if not _may_be_resources(typing.of(item)):
                yield _not_a_resource("dependsOn", "resources' symbols", item, typing)
    elif not _may_be_resources(types.item_of(typing.of(node))):
        yield _not_a_resource("dependsOn", expected, node, typing)


def _may_be_resources(given: types.Type) -> bool:
    candidates = [*given.alternatives]
    if given.kinds & kinds.ARRAY:
        candidates += types.item_of(given).alternatives
    return any(
        each is types.ANY or isinstance(each, types.ResourceReference) for each in candidates
    )


def _not_a_resource(key: str, expected: str, node: Node, typing: Typing) -> Finding:
    given = typing.of(node)
    found = kinds.describe(given.kinds)
    if isinstance(given, types.ResourceReference):
        found = "a single resource" if key == "dependsOn" else "an expression that picks one"
    elif given.kinds == kinds.ARRAY:
        found = "an array of other values"
    return resource_codes.BODY_KIND.at(node, key=key, expected=expected, found=found)
