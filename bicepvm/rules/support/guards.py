"""What must hold for an expression to be evaluated, and whether that settles a condition."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple, TypeAlias

from bicepvm import graphs
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

_MOST_ATOMS = 8
_MOST_PARTS = 64

_Formula: TypeAlias = Callable[[Mapping[str, bool]], bool]


class Guard(NamedTuple):
    """A condition that must be true, or false, for an expression to be evaluated.

    `holds` is None where the expression only has a say, as a loop's array does.
    """

    expression: Node
    holds: bool | None


Guards: TypeAlias = tuple[Guard, ...]


def conditions_of(resource: Resource) -> Guards:
    """Return the conditions of a resource and of its ancestors."""
    found: list[Guard] = []
    current: Resource | None = resource
    while current is not None:
        if current.condition is not None:
            found.append(Guard(current.condition, holds=True))
        current = current.parent
    return tuple(found)


def mentions_in(symbol: Symbol) -> Iterator[tuple[Node, Guards]]:
    """Find each name and access chain that the declaration evaluates, with its guards."""
    pending: list[tuple[Node | None, Guards]] = [(symbol.value, ())]
    if isinstance(symbol, Resource):
        outer = conditions_of(symbol.parent) if symbol.parent else ()
        inner = conditions_of(symbol)
        if symbol.loop is not None:
            array = Guard(symbol.loop.source, None)
            outer, inner = (*outer, array), (*inner, array)
        pending = [(symbol.condition, outer)]
        pending += [(symbol.field(key), inner) for key in ("name", "properties")]
    while pending:
        node, guards = pending.pop()
        if isinstance(node, tree.Name | tree.Access):
            yield node, guards
        if node is not None and node.parts:
            pending += _guarded_children(node, guards)


def _guarded_children(node: Node, guards: Guards) -> list[tuple[Node | None, Guards]]:
    match node:
        case tree.Ternary():
            return [
                (node.condition, guards),
                (node.if_true, (*guards, Guard(node.condition, holds=True))),
                (node.if_false, (*guards, Guard(node.condition, holds=False))),
            ]
        case tree.Binary() if node.operators[0] in ("&&", "||", "??"):
            holds = {"&&": True, "||": False}.get(node.operators[0])
            before = [Guard(each, holds) for each in node.operands[:_MOST_PARTS]]
            return [
                (each, (*guards, *before[:at]))
                for at, each in enumerate(node.operands[:_MOST_PARTS])
            ]
        case tree.Loop():
            within = (*guards, Guard(node.source, None))
            kept = (*within, Guard(node.condition, holds=True)) if node.condition else within
            return [(node.source, guards), (node.condition, within), (node.body, kept)]
        case tree.Call() if node.arguments:
            within = (*guards, Guard(node.arguments[0], None))
            return [
                (each, within if isinstance(tree.ungrouped(each), tree.Lambda) else guards)
                for each in node.arguments
            ]
    return [(child, guards) for child in node.children()]


def reached_from(starts: Iterable[Symbol]) -> set[Symbol]:
    """These symbols and all that they refer to, at any distance."""
    return set(graphs.reachable(starts, lambda each: each.uses))


def symbols_in(bindings: Bindings, expression: Node) -> set[Symbol]:
    return {found for each in expression.walk() if (found := bindings.targets.get(each))}


def leave_open(bindings: Bindings, guards: Guards, conditions: Guards) -> bool:
    """Whether the guards can surely hold while one of the conditions does not."""
    logic = _Logic(bindings)
    needed = [logic.formula(each.expression) for each in conditions]
    wanted = dict(logic.atoms)
    given = [(logic.formula(node), holds) for node, holds in guards if holds is not None]
    if len(logic.atoms) > _MOST_ATOMS:
        return False
    others = [node for text, node in logic.atoms.items() if text not in wanted]
    others += [node for node, holds in guards if holds is None]
    # Tests of one input, such as `n > 2` and `n > 1`, may follow from each other.
    if guards and wanted:
        inputs = [logic.inputs(each) for each in wanted.values()]
        inputs.append(set().union(*map(logic.inputs, others)))
        if sum(map(len, inputs)) > len(set().union(*inputs)):
            return False
    for row in product((False, True), repeat=len(logic.atoms)):
        truths = dict(zip(logic.atoms, row, strict=True))
        if all(f(truths) is holds for f, holds in given) and not all(f(truths) for f in needed):
            return True
    return False


class _Logic:
    """Reads conditions as formulas over `atoms`, the tests that it cannot take apart."""

    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._parts_left = _MOST_PARTS
        self.atoms: dict[str, Node] = {}

    def inputs(self, node: Node) -> set[Symbol]:
        reached = reached_from(symbols_in(self._bindings, node))
        return {
            each for each in reached if each.kind == symbols.PARAMETER or each.reads_environment
        }

    def formula(self, node: Node) -> _Formula:
        node = tree.ungrouped(node)
        self._parts_left -= 1
        symbol = self._bindings.targets.get(node)
        if self._parts_left < 0:
            return self._atom(node, [node])
        if symbol is not None and symbol.kind == symbols.VARIABLE and symbol.value:
            return self.formula(symbol.value)
        match node:
            case tree.Literal():
                constant = node.value is True
                return lambda _: constant
            case tree.Unary(operator="!"):
                return _negated(self.formula(node.operand))
            case tree.Binary() if node.operators[0] in ("&&", "||"):
                parts = [self.formula(each) for each in node.operands]
                join = all if node.operators[0] == "&&" else any
                return lambda truths: join(each(truths) for each in parts)
            case tree.Binary(operators=["=="]):
                return self._atom(node, node.operands)
            case tree.Binary(operators=["!="]):
                return _negated(self._atom(node, node.operands))
        return self._atom(node, [node])

    def _atom(self, node: Node, sides: list[Node]) -> _Formula:
        text = self._bindings.file.source.text
        key = " == ".join(sorted(text[each.start : each.end] for each in sides))
        self.atoms.setdefault(key, node)
        return lambda truths: truths[key]


def _negated(formula: _Formula) -> _Formula:
    return lambda truths: not formula(truths)
