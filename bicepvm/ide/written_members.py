"""Finds where a property is written: in an object type, or in the object that a value is."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.binding.written_keys import properties_named
from bicepvm.model.strings import upper
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

Member = tree.Property | tree.TypeMember

_DEEPEST = 200
# Their results are made of their arguments' parts.
_MERGING = ("union", "concat", "coalesce", "intersection", "any")
_SELECTING = ("filter", "sort", "take", "skip", "reverse")


class _Form(NamedTuple):
    """A written object, array or structured type, under so many `[]`."""

    node: Node
    dimensions: int = 0


class WrittenMembers:
    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._known: dict[Node, list[_Form]] = {}
        self._depth = 0

    def read_by(self, access: tree.Access, step: tree.Step) -> list[Member]:
        before = access.steps[: access.steps.index(step)]
        return self._members(self._after(access.base, before), step.property_name or "")

    def declared_for(self, symbol: Symbol, path: list[Node]) -> list[Member]:
        """For a path from a value of the symbol's declared type down to one of its keys."""
        forms = self._forms(symbol.declaration.type if symbol.declaration else None)
        found: list[Member] = []
        for parent, child in pairwise(path):
            if isinstance(child, tree.Property):
                found = self._members(forms, child.name or "")
                forms = self._values(found)
            elif isinstance(parent, tree.ArrayLiteral) or (
                isinstance(parent, tree.Loop) and child is parent.body
            ):
                forms = self._items(forms)
            elif not isinstance(parent, tree.Property | tree.Group | tree.Ternary | tree.Invalid):
                return []
        return found

    def _forms(self, node: Node | None) -> list[_Form]:
        if node is None or self._depth > _DEEPEST:
            return []
        if node not in self._known:
            # Entered first, so that a cycle ends here.
            self._known[node] = []
            self._depth += 1
            self._known[node] = list(dict.fromkeys(self._find_forms(node)))
            self._depth -= 1
        return self._known[node]

    def _find_forms(self, node: Node) -> list[_Form]:
        match node:
            case tree.ObjectLiteral() | tree.ArrayLiteral() | tree.Loop() | tree.StructuredType():
                return [_Form(node)]
            case tree.Name():
                return self._named(self._bindings.targets.get(node))
            case tree.Access():
                return self._after(node.base, node.steps)
            case tree.SuffixedType():
                return self._suffixed(node)
            case tree.Ternary():
                return self._any_of([node.if_true, node.if_false])
            case tree.Group() | tree.UnionOfTypes() | tree.Invalid() | tree.Binary():
                return self._any_of(list(node.children()))
            case tree.Call() if node.arguments:
                return self._result(node.name.text, node.arguments)
        return []

    def _any_of(self, nodes: list[Node]) -> list[_Form]:
        return list(dict.fromkeys(form for each in nodes for form in self._forms(each)))

    def _named(self, symbol: Symbol | None) -> list[_Form]:
        if symbol is None:
            return []
        if symbol.kind == symbols.LOCAL:
            return self._items(self._forms(self._bindings.local_sources.get(symbol)))
        is_typed = symbol.declaration is not None and not isinstance(symbol, Resource)
        declared = self._forms(symbol.declaration.type) if symbol.declaration and is_typed else []
        return declared or self._forms(symbol.value)

    def _result(self, function: str, arguments: list[Node]) -> list[_Form]:
        last = tree.ungrouped(arguments[-1])
        if function == "map" and isinstance(last, tree.Lambda):
            return [_Form(node, count + 1) for node, count in self._forms(last.body)]
        if function in ("first", "last"):
            return self._items(self._forms(arguments[0]))
        if function in _SELECTING:
            return self._forms(arguments[0])
        return self._any_of(arguments) if function in _MERGING else []

    def _suffixed(self, node: tree.SuffixedType) -> list[_Form]:
        forms = self._forms(node.base)
        for suffix in node.suffixes:
            if suffix == "[]":
                forms = [_Form(each, count + 1) for each, count in forms]
            elif suffix.startswith("."):
                forms = self._values(self._members(forms, suffix[1:]))
        return forms

    def _after(self, base: Node, steps: list[tree.Step]) -> list[_Form]:
        forms = self._forms(base)
        for step in steps:
            if step.operator == "::":
                forms = self._forms(step.key)
            elif (name := step.property_name) is not None:
                forms = self._values(self._members(forms, name))
            elif step.operator == "[":
                index = step.key.value if isinstance(step.key, tree.Literal) else None
                forms = self._items(forms, index if isinstance(index, int) else None)
        return forms

    def _members(self, forms: list[_Form], name: str) -> list[Member]:
        found: list[Member] = []
        for node in (each.node for each in forms if not each.dimensions):
            if isinstance(node, tree.ObjectLiteral):
                found += properties_named(self._bindings, node, name)
            elif isinstance(node, tree.StructuredType):
                found += (m for m in node.members if m.name and upper(m.name) == upper(name))
        return found

    def _values(self, members: list[Member]) -> list[_Form]:
        return self._any_of([m.value if isinstance(m, tree.Property) else m.type for m in members])

    def _items(self, forms: list[_Form], index: int | None = None) -> list[_Form]:
        return list(dict.fromkeys(item for each in forms for item in self._items_of(each, index)))

    def _items_of(self, form: _Form, index: int | None) -> Iterator[_Form]:
        node, items = form.node, []
        if form.dimensions:
            yield _Form(node, form.dimensions - 1)
        elif isinstance(node, tree.Loop):
            yield from self._forms(node.body)
        elif isinstance(node, tree.ArrayLiteral):
            items = node.items
        elif isinstance(node, tree.StructuredType) and node.is_tuple:
            items = [each.type for each in node.members]
        yield from self._any_of(items if index is None else items[index : index + 1])
