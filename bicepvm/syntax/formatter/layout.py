"""Bicep's layout of each construct. The tree says what comes next; the words supply its text."""

from collections.abc import Callable, Sequence

from bicepvm.syntax import tree
from bicepvm.syntax.formatter.documents import (
    COMMA,
    HARD,
    SOFT,
    SPACE,
    Concat,
    Document,
    Group,
    HuggedArguments,
    IfBroken,
    Indented,
)
from bicepvm.syntax.formatter.words import WordCursor
from bicepvm.syntax.tree import Node

_WORDS_OF_SUFFIX = {"?": 1, "!": 1, "[]": 2, ".": 2, ".*": 2, "[": 3, "[*]": 3}


class Layout(WordCursor):
    def file(self, file: tree.File) -> Document:
        return Concat(*self.rows(file.statements, self._node, HARD))

    def _node(self, node: Node) -> Document:
        match node:
            case tree.Literal() | tree.Interpolation():
                return self.words(2) if self.texts[self.index] == "-" else self.word()
            case tree.Name():
                return self.words(3) if "." in node.text else self.word()
            case tree.Property():
                return Concat(self.word(), self.word(), " ", self._node(node.value))
            case tree.ObjectLiteral():
                members, keeps_break = node.members(), bool(node.properties)
                return self.bracket(members, self._node, COMMA, SPACE, keeps_break=keeps_break)
            case tree.ArrayLiteral():
                return self.bracket(node.items, self._node, COMMA, keeps_break=True)
            case tree.Access():
                return Concat(self._node(node.base), *[self._step(step) for step in node.steps])
            case tree.Call():
                return self._call(node)
            case tree.Binary():
                parts = [self._node(node.operands[0])]
                for operand in node.operands[1:]:
                    parts += (" ", self.word(), " ", self._node(operand))
                return Concat(*parts)
            case tree.Unary() | tree.Spread():
                return Concat(self.word(), self._node(node.operand))
            case tree.Ternary():
                return self._ternary(node)
            case tree.Group():
                return self._parenthesized(lambda: self._node(node.inner))
            case tree.Lambda():
                return self._lambda(node)
            case tree.Loop():
                return self.bracket([node], self._loop, SOFT)
            case tree.Declaration():
                return self._declaration(node)
            case tree.TypedName():
                return Concat(self.word(), " ", self._type(node.type))
            case tree.Import():
                return self._import(node)
            case tree.ImportItem():
                return self._spaced(3) if node.alias else self.word()
        raise TypeError(type(node).__name__)

    def _spaced(self, count: int) -> Document:
        parts: list[Document] = [self.word()]
        for _ in range(count - 1):
            parts += (" ", self.word())
        return Concat(*parts)

    def _import(self, node: tree.Import) -> Document:
        keyword = self.word()
        if self.texts[self.index] == "*":
            items = self._spaced(3)
        else:
            items = self.bracket(node.items, self._node, COMMA, SPACE, keeps_break=True)
        return Concat(keyword, " ", items, " ", self._spaced(2))

    def _function(self, node: tree.Function) -> Document:
        signature = Concat(self._arguments(node.parameters)[0], " ", self._type(node.result))
        return self._arrow(signature, node.body)

    def _decorators(self, decorators: list[tree.Decorator]) -> Document:
        return Concat(
            *[Concat(self.word(), self._call(d.call), self.line(HARD)) for d in decorators]
        )

    def _declaration(self, node: tree.Declaration) -> Document:
        parts = [self._decorators(node.decorators), self.word()]
        if node.name:
            parts += (" ", self.word())
        if isinstance(node.value, tree.Function):
            return Concat(*parts, self._function(node.value))
        if node.keyword == "type":
            parts += (" ", self.word())
        if node.type:
            parts += (" ", self._type(node.type))
        if node.existing:
            parts += (" ", self.word())
        if node.value and node.keyword not in ("using", "extends"):
            parts += (" ", self.word())
        if node.value:
            parts += (" ", self._body(node.condition, node.value))
        return Concat(*parts)

    def _body(self, condition: Node | None, body: Node) -> Document:
        if condition is None:
            return self._node(body)
        return Concat(self.word(), " ", self._node(condition), " ", self._node(body))

    def _loop(self, node: tree.Loop) -> Document:
        head = Concat(self.word(), " ", self._variables(node.variables), " ", self.word(), " ")
        source = Concat(self._node(node.source), self.word(), " ")
        return Concat(head, source, self._body(node.condition, node.body))

    def _step(self, step: tree.Step) -> Document:
        operator = self.words(2 if step.safe else 1)
        if step.key is None:
            return operator
        return Concat(operator, self._node(step.key), self.word() if step.operator == "[" else "")

    def _ternary(self, node: tree.Ternary) -> Document:
        parts = [self._node(node.condition)]
        for branch in (node.if_true, node.if_false):
            parts += (self.line(SPACE), self.word(), " ", Indented(self._node(branch)))
        return Group(Indented(*parts))

    def _parenthesized(self, inner: Callable[[], Document]) -> Document:
        """Content in parentheses, which never break for width, only to hold a comment."""
        opener = self.word()
        is_broken = self.gap.needs_break
        above = self.line(SOFT) if is_broken else ""
        content = inner()
        if not (is_broken or self.gap.needs_break):
            return Concat(opener, content, self.word())
        below = self.line(HARD)
        return Concat(opener, Indented(HARD, above, content, below), HARD, self.word())

    def _variables(self, names: list[tree.Name]) -> Document:
        if self.texts[self.index] != "(":
            return self.word()
        if any(gap.needs_break for gap in self.gaps[self.index + 1 : self.index + len(names) + 2]):
            return self._arguments(names)[0]
        parts = [self.word()]
        for name in names:
            parts += (self.word(), "" if name is names[-1] else ", ")
        return Concat(*parts, self.word())

    def _lambda(self, node: tree.Lambda) -> Concat:
        return self._arrow(self._variables(node.variables), node.body)

    def _arrow(self, signature: Document, body: Node) -> Concat:
        head = Concat(signature, " ", self.word())
        if _is_collection(body) and not self.gap.needs_break:
            return Concat(head, " ", self._node(body))
        return Concat(head, Group(Indented(self.line(SPACE), self._node(body))))

    def _call(self, node: tree.Call) -> Document:
        name = self._node(node.namespace) if node.namespace else self.word()
        if node.namespace:
            name = Concat(name, self.words(3 if self.texts[self.index + 1] == "?" else 2))
        if len(node.arguments) == 1:
            return Concat(name, self._parenthesized(lambda: self._node(node.arguments[0])))
        return Concat(name, self._several_arguments(node.arguments))

    def _arguments(self, nodes: Sequence[Node]) -> tuple[Concat, list[Document], list[int]]:
        """The list in parentheses, each argument's document, and the index of the gap before it."""
        documents: list[Document] = []
        starts: list[int] = []

        def argument(node: Node) -> Document:
            starts.append(self.index)
            documents.append(self._node(node))
            return documents[-1] if node is nodes[-1] else Concat(documents[-1], ",")

        return self.bracket(nodes, argument, SPACE), documents, starts

    def _several_arguments(self, nodes: list[Node]) -> Document:
        whole, documents, starts = self._arguments(nodes)
        last = nodes[-1] if nodes else None
        collection = last.body if isinstance(last, tree.Lambda) else last
        if collection is None or not _is_collection(collection):
            return whole
        gaps = [self.gaps[index] for index in (*starts, self.index - 1)]
        if any(gap.needs_break for gap in gaps) or any(gap.lines for gap in gaps[1:-1]):
            return whole
        return _hug_last_argument(whole, documents, isinstance(last, tree.Lambda))

    def _type(self, node: Node, *, in_tuple: bool = False) -> Document:
        members = node.members if isinstance(node, tree.UnionOfTypes) else [node]
        if len(members) == 1 and not self.gap_needs_break:
            return self._single_type(node)
        # In a tuple, a pipe at the start of a line would join an item to the one before it.
        parts: list[Document] = [] if in_tuple else [self.line(SOFT), IfBroken("| ")]
        parts.append(self._single_type(members[0]))
        for member in members[1:]:
            parts += (self.line(SPACE), "| ", self._single_type(member))
        return Group(Indented(*parts))

    def _single_type(self, node: Node) -> Document:
        match node:
            case tree.Group():
                return self._parenthesized(lambda: self._type(node.inner))
            case tree.StructuredType():
                padding, keeps_break = (SOFT, False) if node.is_tuple else (SPACE, True)
                members = node.members
                return self.bracket(members, self._member, COMMA, padding, keeps_break=keeps_break)
            case tree.SuffixedType():
                parts = [self._single_type(node.base)]
                operators = [each.operator for each in node.suffixes]
                for previous, suffix in zip(["", *operators], operators, strict=False):
                    # Together they would be the operator `??`.
                    parts.append(" " if previous == suffix == "?" else "")
                    parts.append(self.words(_WORDS_OF_SUFFIX[suffix]))
                return Concat(*parts)
            case tree.Unary():
                return Concat(self.word(), self._single_type(node.operand))
        return self._node(node)

    def _member(self, member: tree.TypeMember) -> Document:
        decorators = self._decorators(member.decorators)
        if member.key is None and self.texts[self.index] != "*":
            return Concat(decorators, self._type(member.type, in_tuple=True))
        return Concat(decorators, self.words(2), " ", self._type(member.type))


def _is_collection(node: Node) -> bool:
    return isinstance(node, tree.ObjectLiteral | tree.ArrayLiteral)


def _hug_last_argument(whole: Concat, arguments: list[Document], ends_in_lambda: bool) -> Document:
    """Lets the last argument's brackets break alone, if nothing before them has to."""
    spread, *suffix = whole.parts
    last = arguments[-1]
    assert isinstance(spread, Group) and isinstance(last, Concat)
    *lambda_head, collection = last.parts if ends_in_lambda else (last,)
    opener, closer = spread.parts[0], spread.parts[-1]
    head = Concat(opener, *[Concat(each, ", ") for each in arguments[:-1]], *lambda_head)
    # A comment after the arrow has put the body on a line of its own.
    if head.forced or isinstance(collection, Group):
        return whole
    assert isinstance(collection, Concat)
    brackets = collection.parts[0]
    assert isinstance(brackets, Group)
    if not any(isinstance(part, Indented) for part in brackets.parts):
        return whole
    return Concat(
        HuggedArguments(spread, head, last, Concat(head, *brackets.parts, closer)), *suffix
    )
