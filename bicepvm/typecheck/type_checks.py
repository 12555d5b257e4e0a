"""Reports expressions whose types cannot fit where they stand.

Only a certain mismatch is reported: `string?` may be given where `string` is wanted.
"""

from collections.abc import Iterator, Mapping

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.reuse import arguments_for
from bicepvm.binding.symbols import Bindings, Module, Resource, Symbol
from bicepvm.diagnostics import build_codes, resource_codes, test_codes, type_codes
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget
from bicepvm.model.conformance import Mismatch, expectation
from bicepvm.model.paths import Path
from bicepvm.model.strings import quote
from bicepvm.model.type_text import type_text
from bicepvm.model.types import Type
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import count_of, shorten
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
        elif symbol.kind == symbols.ASSERTION and symbol.value is not None:
            if not (found := typing.of(symbol.value).kinds) & kinds.BOOL:
                yield test_codes.NOT_A_BOOL.at(symbol.value, found=kinds.describe(found))
        elif symbol.declared_type and symbol.value is not None and symbol not in constants:
            problem = _certain_mismatch(typing.of(symbol.value), symbol.declared_type, budget)
            if problem is not None:
                is_default = symbol.kind == symbols.PARAMETER
                message = type_codes.DEFAULT_MISFIT if is_default else type_codes.VALUE_MISFIT
                text = problem.text()
                if types.holds_secure(symbol.type):
                    text = own_words("it is of another type")
                place = (
                    symbol.value.body if isinstance(symbol.value, tree.Function) else symbol.value
                )
                yield message.at(place, name=symbol.name, problem=text)
    if bindings.needs_build:
        yield from _check_reuse(bindings, typing, budget)


def _check_reuse(bindings: Bindings, typing: Typing, budget: Budget) -> Iterator[Finding]:
    """The type errors of spreads, and of what is passed to modules and declared functions."""

    def misfit(node: Node, parameter: Symbol) -> Phrase | None:
        problem = _certain_mismatch(typing.of(node), parameter.type, budget)
        if problem is not None and types.holds_secure(parameter.type):
            return own_words("it is of another type")
        return problem.text() if problem else None

    for node in bindings.file.walk():
        if isinstance(node, tree.ArrayLiteral | tree.ObjectLiteral):
            yield from _check_spreads(node, typing)
        elif isinstance(node, tree.Call) and node.name in bindings.targets:
            function = symbols.function_of(bindings.targets[node.name])
            for argument, each in zip(
                node.arguments, function[1] if function else (), strict=False
            ):
                if text := misfit(argument, each):
                    yield build_codes.ARGUMENT_MISFIT.at(
                        argument, name=each.name, function=node.name.text, problem=text
                    )
    for module in (each for each in bindings.symbols if isinstance(each, Module)):
        given = module.field("params")
        if given is not None and not typing.of(given).kinds & kinds.OBJECT:
            found = kinds.describe(typing.of(given).kinds)
            yield resource_codes.BODY_KIND.at(
                given, key="params", expected="an object", found=found
            )
        # A test may expect a wrong value to be refused.
        declared = {} if module.kind == symbols.TEST else module.declared(symbols.PARAMETER)
        for name, each in declared.items():
            for argument, is_exact in arguments_for(bindings, module, name):
                takes_default = each.value is not None and typing.of(argument).kinds == kinds.NULL
                if is_exact and not takes_default and (text := misfit(argument, each)):
                    yield build_codes.PARAMETER_MISFIT.at(argument, name=name, problem=text)


def _check_spreads(
    node: tree.ArrayLiteral | tree.ObjectLiteral, typing: Typing
) -> Iterator[Finding]:
    is_array = isinstance(node, tree.ArrayLiteral)
    wanted = kinds.ARRAY if is_array else kinds.OBJECT
    for each in node.children():
        if isinstance(each, tree.Spread) and not typing.of(each).kinds & wanted:
            found = kinds.describe(typing.of(each).kinds)
            yield build_codes.SPREAD_KIND.at(each, expected=kinds.describe(wanted), found=found)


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


def _certain_mismatch(given: Type, wanted: Type, budget: Budget) -> Mismatch | None:
    """Why the given type can never fit. Once `budget` is used up, only the kinds are compared."""
    allowance = min(limits.TYPE_COMPARISONS // 8, budget.left)
    comparison = _Comparison(allowance)
    problem = comparison.check(given, wanted, ())
    budget.left -= allowance - comparison.left
    return problem


class _Comparison:
    """Compares two types, part by part, until its allowance is used up."""

    def __init__(self, comparisons: int) -> None:
        self.left = comparisons
        # Also holds the pairs being compared, which is what ends recursive types.
        self._fitting: set[tuple[Type, Type]] = set()

    def check(self, given: Type, wanted: Type, path: Path) -> Mismatch | None:
        if not given.kinds & wanted.kinds:
            return Mismatch(
                path, own_words(f"must be {expectation(wanted)}, not {kinds.describe(given.kinds)}")
            )
        if (given, wanted) in self._fitting or len(path) > limits.VALUE_DEPTH:
            return None
        self._fitting.add((given, wanted))
        found: list[Mismatch] = []
        for source in given.alternatives:
            for target in wanted.alternatives:
                self.left -= 1
                if self.left < 0:
                    return None
                if source.kinds & target.kinds:
                    problem = self._same_kind(source, target, path)
                    if problem is None:
                        return None
                    found.append(problem)
        self._fitting.discard((given, wanted))
        if len(found) == 1 and str(found[0].problem):
            return found[0]
        wording = "must be {wanted:public}, not {given}"
        return Mismatch(path, Phrase(wording, wanted=type_text(wanted), given=type_text(given)))

    def _same_kind(self, given: Type, wanted: Type, path: Path) -> Mismatch | None:
        if isinstance(given, types.LiteralType) and isinstance(wanted, types.LiteralType):
            return None if given.value == wanted.value else Mismatch(path, own_words(""))
        if isinstance(given, types.ObjectType) and isinstance(wanted, types.ObjectType):
            return self._object(given, wanted, path)
        if isinstance(given, types.TupleType) and isinstance(wanted, types.TupleType):
            if len(given.items) != len(wanted.items):
                return Mismatch(path, own_words(f"must have {count_of(len(wanted.items), 'item')}"))
        elif isinstance(given, types.ArrayType) and isinstance(wanted, types.ArrayType):
            # An empty array would fit, but Bicep refuses this too.
            return self.check(given.item, wanted.item, (*path, 0))
        if isinstance(given, types.TupleType) and wanted is not types.ARRAY:
            self.left -= len(given.items)
            for index, item in enumerate(given.items):
                if found := self.check(item, types.item_of(wanted, index), (*path, index)):
                    return found
        return None

    def _object(
        self, given: types.ObjectType, wanted: types.ObjectType, path: Path
    ) -> Mismatch | None:
        self.left -= (len(wanted.properties) + len(given.properties)) // 4
        for name, target in wanted.properties.items():
            source = given.listed(name)
            if source is None and given.others is None and not target.kinds & kinds.NULL:
                return Mismatch(path, own_words(f"lacks the property {quote(name)}"))
            if source is not None and (found := self.check(source, target, (*path, name))):
                return found
        if wanted.others is types.ANY:
            return None
        for name, source in given.properties.items():
            if wanted.listed(name) is not None or source.kinds & kinds.NULL:
                continue
            if wanted.others is None:
                return Mismatch(
                    path, Phrase("cannot have the property {key}", key=quote(shorten(name)))
                )
            if found := self.check(source, wanted.others, (*path, name)):
                return found
        return None
