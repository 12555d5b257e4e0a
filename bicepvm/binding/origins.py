"""Finds the source text that produced a part of a value."""

from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource
from bicepvm.binding.written_keys import properties_named
from bicepvm.model.paths import Path
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

_MOST_HOPS = 200


class Origin(NamedTuple):
    """`is_exact`: the text spells out the whole path; else this is the nearest that it does."""

    key: Node
    value: Node
    is_exact: bool


def origin_in_body(bindings: Bindings, resource: Resource, path: Path) -> Origin:
    """`path` starts at the resource's body, with `name` or `properties`."""
    field = resource.fields.get(str(path[0]))
    if field is None:
        return Origin(resource.node, resource.node, is_exact=False)
    return _Search(bindings).follow(Origin(field.key, field.value, is_exact=True), path[1:])


def origin_in(bindings: Bindings, expression: Node, path: Path) -> Origin:
    return _Search(bindings).follow(Origin(expression, expression, is_exact=True), path)


class _Search:
    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._hops_left = _MOST_HOPS

    def follow(self, origin: Origin, path: Path) -> Origin:
        if not path:
            return origin
        found = [self.follow(each, path[1:]) for each in self._parts(origin.value, path[0])]
        exact = next((each for each in found if each.is_exact), None)
        return exact or (found[0] if found else origin._replace(is_exact=False))

    def _parts(self, node: Node, step: str | int) -> list[Origin]:
        """Where the text gives this key or item of the node's value, likeliest first."""
        self._hops_left -= 1
        if self._hops_left < 0:
            return []
        match node:
            case tree.ObjectLiteral() if isinstance(step, str):
                named = properties_named(self._bindings, node, step)
                return [Origin(each.key, each.value, is_exact=True) for each in named]
            case tree.ArrayLiteral() if isinstance(step, int):
                return [Origin(item, item, is_exact=True) for item in node.items[step : step + 1]]
            case tree.Loop() if isinstance(step, int):
                return [Origin(node.body, node.body, is_exact=True)]
            case tree.Call() if node.name.text == "map" and isinstance(step, int):
                convert = tree.ungrouped(node.arguments[-1]) if node.arguments else node
                if isinstance(convert, tree.Lambda):
                    return [Origin(convert.body, convert.body, is_exact=True)]
        sources = self._sources(node, step)[:_MOST_HOPS]
        return [part for each in sources for part in self._parts(each, step)]

    def _sources(self, node: Node, step: str | int) -> list[Node]:
        """The expressions whose value the node hands on, whole or merged."""
        match node:
            case tree.Group():
                return [node.inner]
            case tree.Ternary():
                return [node.if_true, node.if_false]
            case tree.Binary() if node.operators[0] == "??":
                return node.operands
            case tree.Call() if node.name.text in ("union", "any") and isinstance(step, str):
                return node.arguments[::-1]
            case tree.Access() if all(each.operator == "." for each in node.steps):
                base = Origin(node.base, node.base, is_exact=True)
                found = self.follow(base, tuple(each.name for each in node.steps))
                return [found.value] if found.is_exact else []
            case tree.Name():
                symbol = self._bindings.targets.get(node)
                if symbol is not None and symbol.kind == symbols.VARIABLE and symbol.value:
                    return [symbol.value]
        return []
