"""Orders declarations by what they refer to, and reports cycles."""

from collections.abc import Callable, Mapping

from bicepvm import graphs
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.diagnostics import name_codes as codes
from bicepvm.syntax.tree import Node

_LONGEST_SHOWN = 12
# What a symbol refers to, each with its first mention.
_Edges = Callable[[Symbol], Mapping[Symbol, Node]]


def in_order(bindings: Bindings, members: list[Symbol], edges: _Edges) -> list[Symbol]:
    """Return the symbols, each after all it refers to. Report cycles, and mark them broken."""
    ordered = []
    for component in graphs.components(members, edges):
        ordered += component
        only = component[0]
        if len(component) > 1:
            _report_cycle(bindings, component, edges)
        elif only in edges(only):
            if not only.broken:
                bindings.report(codes.SELF_REFERENCE.at(edges(only)[only], name=only.name))
            only.broken = True
    return ordered


def _report_cycle(bindings: Bindings, component: list[Symbol], edges: _Edges) -> None:
    within = set(component)
    for symbol in component:
        successor = next(each for each in edges(symbol) if each in within and each is not symbol)
        if len(component) <= _LONGEST_SHOWN:
            rest = [each.name for each in graphs.shortest_path(successor, symbol, edges, within)]
        else:
            rest = [successor.name, "…", symbol.name]
        cycle = " → ".join([symbol.name, *rest])
        mention = edges(symbol)[successor]
        # A nested resource waits for its parent without mentioning it.
        if mention is not symbol.node:
            bindings.report(codes.CYCLE.at(mention, cycle=cycle))
        symbol.broken = True
