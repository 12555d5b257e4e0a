"""The syntax tree. A node covers `text[start:end]`; comments are kept beside the tree.

Chains of operators and of accesses are flat, so the tree is never deeper than the text nests.
The classes are written out because importing dataclasses would add a quarter to start-up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from bicepvm.diagnostics.finding import Finding
from bicepvm.text import Source, Span


class Node:
    __slots__ = ("end", "start")

    # The attributes that hold nodes or lists of nodes, in the order of the text.
    parts: ClassVar[tuple[str, ...]] = ()
    start: int
    end: int

    def children(self) -> Iterator[Node]:
        for part in self.parts:
            held = getattr(self, part)
            if isinstance(held, list):
                yield from held
            elif held is not None:
                yield held

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.parts:
                pending.extend(reversed(list(node.children())))


class Invalid(Node):
    """Stands for an expression or a type with a reported mistake. Keeps what did parse."""

    __slots__ = parts = ("salvaged",)

    def __init__(self, start: int, end: int, salvaged: list[Node]) -> None:
        self.start, self.end, self.salvaged = start, end, salvaged


class Name(Node):
    """An identifier: a reference, or the name in a declaration, a key or an access."""

    __slots__ = ("text",)

    def __init__(self, start: int, end: int, text: str) -> None:
        self.start, self.end, self.text = start, end, text


class Literal(Node):
    __slots__ = ("value",)

    def __init__(self, start: int, end: int, value: str | int | bool | None) -> None:
        self.start, self.end, self.value = start, end, value


class Interpolation(Node):
    """A string with `${…}` holes. There is one more text than there are holes.

    A `$'''` string has no escapes, and `text_ends` says where each of its texts ends.
    """

    __slots__ = ("holes", "text_ends", "texts")
    parts = ("holes",)

    def __init__(self, start: int, end: int, texts: list[str], holes: list[Node]) -> None:
        self.start, self.end, self.texts, self.holes = start, end, texts, holes
        self.text_ends: list[int] = []


class ArrayLiteral(Node):
    """An array. `incomplete`, here and in other nodes: a mistake made the parser skip a part."""

    __slots__ = ("incomplete", "items")
    parts = ("items",)

    def __init__(self, start: int, end: int, items: list[Node], incomplete: bool) -> None:
        self.start, self.end, self.items, self.incomplete = start, end, items, incomplete


class Spread(Node):
    """`...operand`: an array's item, or one of an object's `extras`."""

    __slots__ = parts = ("operand",)

    def __init__(self, start: int, operand: Node) -> None:
        self.start, self.end, self.operand = start, operand.end, operand


class Property(Node):
    """An object's `key: value`. `name` is None when the key is interpolated."""

    __slots__ = ("key", "name", "value")
    parts = ("key", "value")

    def __init__(self, key: Node, name: str | None, value: Node) -> None:
        self.start, self.end = key.start, value.end
        self.key, self.name, self.value = key, name, value


class ObjectLiteral(Node):
    """An object. `extras` are spreads, nested resources, and what was salvaged of anything else."""

    __slots__ = ("extras", "incomplete", "properties")
    parts = ("properties", "extras")

    def __init__(
        self, start: int, end: int, properties: list[Property], extras: list[Node], incomplete: bool
    ) -> None:
        self.start, self.end = start, end
        self.properties, self.extras, self.incomplete = properties, extras, incomplete

    def members(self) -> list[Node]:
        """The properties and the extras, in the order of the text."""
        return sorted(self.children(), key=lambda each: each.start)


class Loop(Node):
    """`[for (item, index) in source: if (condition) body]`"""

    __slots__ = parts = ("variables", "source", "condition", "body")

    def __init__(
        self,
        span: Span,
        variables: list[Name],
        source: Node,
        condition: Node | None,
        body: Node,
    ) -> None:
        self.start, self.end = span
        self.variables, self.source, self.condition, self.body = variables, source, condition, body


class Group(Node):
    """Parentheses, around an expression or a type."""

    __slots__ = parts = ("inner",)

    def __init__(self, start: int, end: int, inner: Node) -> None:
        self.start, self.end, self.inner = start, end, inner


class Unary(Node):
    __slots__ = ("operand", "operator")
    parts = ("operand",)

    def __init__(self, start: int, operator: str, operand: Node) -> None:
        self.start, self.end, self.operator, self.operand = start, operand.end, operator, operand


class Binary(Node):
    """Operands joined by operators of one precedence, applied from the left."""

    __slots__ = ("operands", "operators")
    parts = ("operands",)

    def __init__(self, operands: list[Node], operators: list[str]) -> None:
        self.start, self.end = operands[0].start, operands[-1].end
        self.operands, self.operators = operands, operators


class Ternary(Node):
    __slots__ = parts = ("condition", "if_true", "if_false")

    def __init__(self, condition: Node, if_true: Node, if_false: Node) -> None:
        self.start, self.end = condition.start, if_false.end
        self.condition, self.if_true, self.if_false = condition, if_true, if_false


class Step(Node):
    """One access. `operator` is `.`, `[`, `::` or `!`; `key` is a `Name` after `.` and `::`."""

    __slots__ = ("key", "operator", "safe")
    parts = ("key",)

    def __init__(self, start: int, end: int, operator: str, key: Node | None, safe: bool) -> None:
        self.start, self.end, self.operator, self.key, self.safe = start, end, operator, key, safe

    @property
    def name(self) -> str:
        """The name after `.` or `::`. Empty where it is still to be typed."""
        return self.key.text if isinstance(self.key, Name) else ""

    @property
    def property_name(self) -> str | None:
        """The name in `.name` or `['name']`. None for any other step."""
        if self.operator == ".":
            return self.name
        value = self.key.value if isinstance(self.key, Literal) else None
        return value if isinstance(value, str) else None


class Access(Node):
    __slots__ = parts = ("base", "steps")

    def __init__(self, base: Node, steps: list[Step]) -> None:
        self.start, self.end, self.base, self.steps = base.start, steps[-1].end, base, steps


class Call(Node):
    """`namespace.name(arguments)`; `opening` is the offset of the parenthesis."""

    __slots__ = ("arguments", "incomplete", "name", "namespace", "opening")
    parts = ("namespace", "name", "arguments")

    def __init__(
        self,
        namespace: Node | None,
        name: Name,
        parentheses: Span,
        arguments: list[Node],
        incomplete: bool,
    ) -> None:
        self.start = (namespace or name).start
        self.opening, self.end = parentheses
        self.namespace, self.name = namespace, name
        self.arguments, self.incomplete = arguments, incomplete


class Lambda(Node):
    __slots__ = parts = ("variables", "body")

    def __init__(self, start: int, variables: list[Name], body: Node) -> None:
        self.start, self.end, self.variables, self.body = start, body.end, variables, body


class Decorator(Node):
    __slots__ = parts = ("call",)

    def __init__(self, start: int, call: Call) -> None:
        self.start, self.end, self.call = start, call.end, call


# Types are a Name, a Literal, a Group, a Unary, an Invalid, or one of these.


class TypeSuffix(NamedTuple):
    """`[]`, `?`, `!`, `[*]`, `.*`, or with a key: `.` for `.name`, `[` for `[0]` and `['name']`."""

    operator: str
    key: str | int | None = None

    def __str__(self) -> str:
        if self.operator == "[":
            return f"[{self.key!r}]"
        return f".{self.key}" if self.operator == "." else self.operator


class SuffixedType(Node):
    """A type and what follows it."""

    __slots__ = ("base", "names", "suffixes")
    parts = ("base", "names")

    def __init__(
        self, end: int, base: Node, suffixes: list[TypeSuffix], names: Sequence[Name] = ()
    ) -> None:
        self.start, self.end, self.base, self.suffixes = base.start, end, base, suffixes
        # The keys after dots, as they are written.
        self.names = list(names)


class UnionOfTypes(Node):
    __slots__ = parts = ("members",)

    def __init__(self, start: int, members: list[Node]) -> None:
        self.start, self.end, self.members = start, members[-1].end, members


class TypeMember(Node):
    """A property of an object type (`name` is None for `*`) or an item of a tuple type."""

    __slots__ = ("decorators", "key", "name", "type")
    parts = ("decorators", "key", "type")

    def __init__(
        self,
        start: int,
        decorators: list[Decorator],
        key: Node | None,
        name: str | None,
        member_type: Node,
    ) -> None:
        self.start, self.end = start, member_type.end
        self.decorators, self.key, self.name, self.type = decorators, key, name, member_type


class StructuredType(Node):
    """An object type or a tuple type."""

    __slots__ = ("incomplete", "is_tuple", "members")
    parts = ("members",)

    def __init__(
        self, span: Span, members: list[TypeMember], is_tuple: bool, incomplete: bool
    ) -> None:
        self.start, self.end = span
        self.members, self.is_tuple, self.incomplete = members, is_tuple, incomplete


class TypedName(Node):
    """A function's parameter."""

    __slots__ = parts = ("name", "type")

    def __init__(self, name: Name, declared: Node) -> None:
        self.start, self.end, self.name, self.type = name.start, declared.end, name, declared


class Function(Node):
    """The value of a `func` declaration: `(parameters) result => body`."""

    __slots__ = parts = ("parameters", "result", "body")

    def __init__(self, start: int, parameters: list[TypedName], result: Node, body: Node) -> None:
        self.start, self.end = start, body.end
        self.parameters, self.result, self.body = parameters, result, body


class ImportItem(Node):
    """`name`, `name as alias` or, with no name, `* as alias`."""

    __slots__ = parts = ("name", "alias")

    def __init__(self, span: Span, name: Name | None, alias: Name | None) -> None:
        self.start, self.end = span
        self.name, self.alias = name, alias


class Import(Node):
    """`import items from path`. The path is None while it is missing."""

    __slots__ = parts = ("items", "path")

    def __init__(self, span: Span, items: list[ImportItem], path: Literal | None) -> None:
        self.start, self.end = span
        self.items, self.path = items, path


class Declaration(Node):
    """`keyword name type existing = if (condition) value`, each part where the keyword has it.

    A resource's `type` is its type string and its `value` its body or a `Loop` around it.
    A module is like a resource, with its path for a type.
    """

    __slots__ = (
        "condition",
        "decorators",
        "existing",
        "keyword",
        "keyword_start",
        "name",
        "type",
        "value",
    )
    parts = ("decorators", "name", "type", "condition", "value")

    def __init__(self, keyword: str, start: int, decorators: list[Decorator]) -> None:
        self.start = decorators[0].start if decorators else start
        self.end = start + len(keyword)
        self.keyword = keyword
        self.keyword_start = start
        self.decorators = decorators
        self.name: Name | None = None
        self.type: Node | None = None
        self.existing = False
        self.condition: Node | None = None
        self.value: Node | None = None


class Skipped(Node):
    """A top-level construct that is reported and skipped. Its names count as declared."""

    __slots__ = parts = ("names",)

    def __init__(self, start: int, end: int, names: list[Name]) -> None:
        self.start, self.end, self.names = start, end, names


class File(Node):
    """A parsed file. `garbled` is text that a syntax error may have made the parser misread.

    `is_extended`: it was read with the syntax that a build compiles away, and
    `needs_build`: it has a spread or a `$'''` string.
    """

    __slots__ = (
        "comments",
        "findings",
        "garbled",
        "is_extended",
        "needs_build",
        "source",
        "statements",
    )
    parts = ("statements",)

    def __init__(
        self, source: Source, statements: list[Node], comments: list[Span], findings: list[Finding]
    ) -> None:
        self.start, self.end = 0, len(source.text)
        self.source, self.statements = source, statements
        self.comments, self.findings = comments, findings
        self.garbled: list[Span] = []
        self.is_extended = self.needs_build = False


def ungrouped(node: Node) -> Node:
    while isinstance(node, Group):
        node = node.inner
    return node
