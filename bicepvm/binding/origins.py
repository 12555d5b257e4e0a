"""Follows an expression to where its value, or a part of its value, is written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.model.paths import Path
from bicepvm.model.strings import upper
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

# Variables may refer to each other in a circle, or in a chain of any length.
MOST_HOPS = 200

# A property's name, an item's index, or None for every item.
Key = str | int | None


class Origin(NamedTuple):
    """Where a value is written: its expression, and its key if it is a property's.

    `is_exact`: the text spells out the whole path; else this is the nearest that it does.
    """

    key: Node
    value: Node
    is_exact: bool

    @property
    def nearest_key(self) -> Node:
        """The key if it is written out, else the expression that gives it."""
        return self.key if self.is_exact else self.value


def origin_in_body(bindings: Bindings, resource: Resource, path: Path) -> Origin:
    """Find the text of a part of a resource. `path` starts with `name` or `properties`."""
    field = resource.fields.get(str(path[0]))
    if field is None:
        return Origin(resource.node, resource.node, is_exact=False)
    return OriginWalker(bindings).follow(Origin(field.key, field.value, is_exact=True), path[1:])


def origin_in(bindings: Bindings, expression: Node, path: Path) -> Origin:
    """Find the text of a part of an expression's value."""
    return OriginWalker(bindings).follow(Origin(expression, expression, is_exact=True), path)


def properties_named(bindings: Bindings, node: tree.ObjectLiteral, key: str) -> list[tree.Property]:
    """Return the object's properties of this name, in any case: several if it is written twice."""
    # Indexed, as each key of a large object may be searched for.
    if node not in bindings.key_indexes:
        index: dict[str, list[tree.Property]] = {}
        for each in node.properties:
            if each.name is not None:
                index.setdefault(upper(each.name), []).append(each)
        bindings.key_indexes[node] = index
    return bindings.key_indexes[node].get(upper(key), [])


def parameters_in(bindings: Bindings, expression: tree.Node) -> Iterator[Symbol]:
    """The parameters that an expression reads, also through variables and loops."""
    pending, seen = [expression], set()
    while pending:
        for node in pending.pop().walk():
            symbol = bindings.targets.get(node)
            if symbol is None or symbol in seen:
                continue
            seen.add(symbol)
            if symbol.kind == symbols.PARAMETER:
                yield symbol
            elif symbol.kind == symbols.VARIABLE and symbol.value is not None:
                pending.append(symbol.value)
            elif symbol in bindings.local_sources:
                pending.append(bindings.local_sources[symbol])


def is_variable(symbol: Symbol) -> bool:
    return symbol.kind == symbols.VARIABLE


class OriginWalker:
    """Walks from an expression to the text behind it, without evaluating anything.

    `follows` chooses the names that stand for their declared value: variables, unless the caller
    also wants the defaults of parameters. After `most_lookups` keys, it finds no more parts.
    """

    def __init__(
        self,
        bindings: Bindings,
        follows: Callable[[Symbol], bool] = is_variable,
        most_lookups: int = MOST_HOPS,
    ) -> None:
        self.bindings = bindings
        self._follows = follows
        self._lookups_left = most_lookups
        self._depth = 0
        self._parts: dict[tuple[Node, Key], list[Node]] = {}

    # What an expression is for certain.

    def past_names(self, node: Node) -> Node:
        """Return the expression behind parentheses and variables."""
        for _ in range(MOST_HOPS):
            node = tree.ungrouped(node)
            declared = self._declared_value(node)
            if declared is None:
                break
            node = declared
        return node

    def definition(self, node: Node) -> Node:
        """Return the expression behind parentheses, variables and properties of written objects."""
        last_whole = node
        unread: list[str] = []
        for _ in range(MOST_HOPS):
            node = self.past_names(node)
            if not unread:
                last_whole = node
            if isinstance(node, tree.Access) and _reads_only_properties(node):
                unread += [step.name for step in reversed(node.steps)]
                node = node.base
            elif unread and (value := self.property_value(node, unread.pop())):
                node = value
            else:
                break
        return last_whole

    def property_value(self, node: Node, name: str) -> Node | None:
        """Return a property's expression, if the node is or names a written object that has it."""
        node = self.past_names(node)
        if not isinstance(node, tree.ObjectLiteral):
            return None
        named = properties_named(self.bindings, node, name)
        return named[0].value if named else None

    # What an expression may be.

    def sources(self, node: Node) -> list[Node]:
        """Take one step: return the expressions of which one gives the node its value."""
        if isinstance(node, tree.Group):
            return [node.inner]
        if isinstance(node, tree.Access) and _reads_only_properties(node):
            return self.values_at([node.base], [step.name for step in node.steps])
        if declared := self._declared_value(node):
            return [declared]
        return branches_of(node)

    def follow(self, origin: Origin, path: Path) -> Origin:
        """Return the likeliest place of the value at this path."""
        if not path:
            return origin
        found = []
        for part in self.parts([origin.value], path[0]):
            key = part.key if isinstance(part, tree.Property) else part
            found.append(self.follow(Origin(key, value_of(part), is_exact=True), path[1:]))
            if found[-1].is_exact:
                return found[-1]
        return found[0] if found else origin._replace(is_exact=False)

    def values_at(self, nodes: list[Node], path: Sequence[Key]) -> list[Node]:
        """Return every expression that may give the value at this path."""
        for key in path:
            nodes = [value_of(part) for part in self.parts(nodes, key)]
        return nodes

    def parts(self, nodes: Iterable[Node], key: Key) -> list[Node]:
        """Return the properties or items that may give this key its value, likeliest first."""
        found: list[Node] = []
        for node in nodes:
            self._lookups_left -= 1
            if self._lookups_left < 0 or self._depth >= MOST_HOPS:
                break
            if (node, key) not in self._parts:
                # Entered first, so that a circle ends here.
                self._parts[node, key] = []
                self._depth += 1
                self._parts[node, key] = self.find_parts(node, key)
                self._depth -= 1
            found += self._parts[node, key]
        return list(dict.fromkeys(found))

    def find_parts(self, node: Node, key: Key) -> list[Node]:
        """Do the work of `parts` for one node. A subclass extends it to see through more."""
        if isinstance(key, str):
            if isinstance(node, tree.ObjectLiteral):
                return list(properties_named(self.bindings, node, key))
            if isinstance(node, tree.Call) and node.name.text in ("union", "any"):
                return self.parts(reversed(node.arguments), key)
        elif isinstance(node, tree.ArrayLiteral):
            return node.items if key is None else node.items[key : key + 1]
        elif isinstance(node, tree.Loop):
            return [node.body]
        elif isinstance(node, tree.Call) and node.name.text == "map" and node.arguments:
            convert = tree.ungrouped(node.arguments[-1])
            if isinstance(convert, tree.Lambda):
                return [convert.body]
        return self.parts(self.sources(node), key)

    def _declared_value(self, node: Node) -> Node | None:
        symbol = self.bindings.targets.get(node)
        return symbol.value if symbol is not None and self._follows(symbol) else None


def branches_of(node: Node) -> list[Node]:
    """Return the operands between which `? :` or `??` chooses; nothing for another node."""
    if isinstance(node, tree.Ternary):
        return [node.if_true, node.if_false]
    if isinstance(node, tree.Binary) and node.operators[0] == "??":
        return node.operands
    return []


def value_of(part: Node) -> Node:
    """Return a property's expression, a type member's type, or an item itself."""
    if isinstance(part, tree.Property):
        return part.value
    if isinstance(part, tree.TypeMember):
        return part.type
    return part


def _reads_only_properties(access: tree.Access) -> bool:
    return all(step.operator == "." for step in access.steps)
