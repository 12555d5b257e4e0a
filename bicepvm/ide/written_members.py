"""Finds where a property is written: in an object type, or in the object that a value is."""

from itertools import pairwise

from bicepvm.binding import symbols
from bicepvm.binding.origins import Key, OriginWalker, value_of
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.model.strings import upper
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

Member = tree.Property | tree.TypeMember

# Renaming a property must find every place, however large the file.
_MOST_LOOKUPS = 10_000_000
# Their results are made of their arguments' parts.
_MERGING = ("union", "concat", "coalesce", "intersection", "any")
_SELECTING = ("filter", "sort", "take", "skip", "reverse")


class WrittenMembers(OriginWalker):
    """An origin walker that also sees through types, indexes, loop variables and array functions.

    That is too vague to place a finding, but right for navigation, which shows every candidate.
    """

    def __init__(self, bindings: Bindings) -> None:
        super().__init__(bindings, most_lookups=_MOST_LOOKUPS)

    def read_by(self, access: tree.Access, step: tree.Step) -> list[Member]:
        """Return the members that one step of an access chain may read."""
        before = access.steps[: access.steps.index(step)]
        return self._members(self._after(access.base, before), step.property_name or "")

    def declared_for(self, symbol: Symbol, path: list[Node]) -> list[Member]:
        """Return the type's members for a key. `path` leads from a value of the symbol to it."""
        if symbol.declaration is None or symbol.declaration.type is None:
            return []
        holders = [symbol.declaration.type]
        found: list[Member] = []
        for parent, child in pairwise(path):
            is_loop_body = isinstance(parent, tree.Loop) and child is parent.body
            if isinstance(child, tree.Property):
                found = self._members(holders, child.name or "")
                holders = [value_of(each) for each in found]
            elif isinstance(parent, tree.ArrayLiteral) or is_loop_body:
                holders = self.values_at(holders, [None])
            elif not isinstance(parent, tree.Property | tree.Group | tree.Ternary | tree.Invalid):
                return []
        return found

    def find_parts(self, node: Node, key: Key) -> list[Node]:
        match node:
            case tree.StructuredType() if isinstance(key, str):
                return [m for m in node.members if m.name and upper(m.name) == upper(key)]
            case tree.StructuredType() if node.is_tuple and not isinstance(key, str):
                return list(node.members if key is None else node.members[key : key + 1])
            case tree.SuffixedType() if node.suffixes[-1].operator == "[]":
                return [] if isinstance(key, str) else [_without_last_suffix(node)]
            case tree.Name() if symbol := self.bindings.targets.get(node):
                return self._parts_of_symbol(symbol, key)
            case tree.Call() if node.name.text in _MERGING:
                return self.parts(node.arguments, key)
        return super().find_parts(node, key)

    def sources(self, node: Node) -> list[Node]:
        match node:
            case tree.Access():
                return self._after(node.base, node.steps)
            case tree.SuffixedType() if node.suffixes[-1].operator in (".", "[", "[*]"):
                return self.values_at([_without_last_suffix(node)], [node.suffixes[-1].key])
            case tree.SuffixedType():
                return [_without_last_suffix(node)]
            case tree.UnionOfTypes() | tree.Invalid():
                return list(node.children())
            case tree.Call() if node.name.text in ("first", "last"):
                return self.values_at(node.arguments[:1], [None])
            case tree.Call() if node.name.text in _SELECTING:
                return node.arguments[:1]
        return super().sources(node)

    def _parts_of_symbol(self, symbol: Symbol, key: Key) -> list[Node]:
        """Look in its declared type first, and else in its value."""
        if symbol.kind == symbols.LOCAL:
            array = self.bindings.local_sources.get(symbol)
            return self.parts(self.values_at([array], [None]), key) if array else []
        declaration = symbol.declaration
        if declaration and declaration.type and not isinstance(symbol, Resource):
            declared = self.parts([declaration.type], key)
            if declared:
                return declared
        return self.parts([symbol.value], key) if symbol.value else []

    def _after(self, base: Node, steps: list[tree.Step]) -> list[Node]:
        """Return the expressions and types that these steps may lead to."""
        nodes = [base]
        for step in steps:
            if step.operator == "::":
                nodes = [step.key] if step.key else []
            elif step.property_name is not None:
                nodes = self.values_at(nodes, [step.property_name])
            elif step.operator == "[":
                index = step.key.value if isinstance(step.key, tree.Literal) else None
                nodes = self.values_at(nodes, [index if isinstance(index, int) else None])
        return nodes

    def _members(self, holders: list[Node], name: str) -> list[Member]:
        return [each for each in self.parts(holders, name) if isinstance(each, Member)]


def _without_last_suffix(node: tree.SuffixedType) -> Node:
    if len(node.suffixes) == 1:
        return node.base
    return tree.SuffixedType(node.end, node.base, node.suffixes[:-1])
