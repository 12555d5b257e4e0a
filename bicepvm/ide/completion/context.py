"""Works out what stands at the cursor, however broken the text around it is.

The word at the cursor is replaced by a marker, and its declaration is parsed and typed again,
with only the declarations that it needs. The marker's place in that small tree is the context.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from bicepvm import graphs
from bicepvm.binding.symbols import Bindings, DeclaredFunction, Resource, Symbol
from bicepvm.ide.document import Document, declared_by
from bicepvm.syntax import tokens, tree
from bicepvm.syntax.lexer import tokenize
from bicepvm.syntax.lookup import nodes_at
from bicepvm.syntax.tree import Node
from bicepvm.text import Span
from bicepvm.typecheck.expectations import Expectations
from bicepvm.typecheck.inference import Typing

MARKER = "__cursor__"
_TEXT_KINDS = (tokens.MULTILINE, tokens.HEAD, tokens.MIDDLE, tokens.TAIL)


@dataclass
class CompletionContext:
    """The cursor's surroundings.

    `word` lies in the document; `path` and `bindings` belong to the small tree.
    """

    document: Document
    word: Span
    in_string: bool
    line_before: str
    line_after: str
    bindings: Bindings
    typing: Typing
    path: list[Node]

    @property
    def marker(self) -> Node | None:
        """The node that stands for the cursor. None if the parser had to skip it."""
        node = self.path[-1]
        text = node.text if isinstance(node, tree.Name) else getattr(node, "value", None)
        return node if text == MARKER else None

    @property
    def expectations(self) -> Expectations:
        return self.document.expectations(self.bindings, self.typing)

    @property
    def declaration(self) -> tree.Declaration | None:
        """The innermost declaration that holds the cursor."""
        return next((n for n in reversed(self.path) if isinstance(n, tree.Declaration)), None)

    @property
    def keyword(self) -> str:
        """The keyword of that declaration. Empty outside any."""
        return self.declaration.keyword if self.declaration else ""

    @property
    def in_decorator(self) -> bool:
        return any(isinstance(each, tree.Decorator) for each in self.path)

    @property
    def resources(self) -> list[Resource]:
        """The resources whose declarations hold the cursor, outermost first."""
        found = (declared_by(self.bindings, each) for each in self.path)
        return [each for each in found if isinstance(each, Resource)]

    @property
    def resource(self) -> Resource | None:
        """The innermost resource whose declaration holds the cursor."""
        return self.resources[-1] if self.resources else None

    @property
    def locals(self) -> list[Symbol]:
        """The loop and lambda variables in scope, innermost last."""
        names = [
            variable
            for node, child in pairwise(self.path)
            if isinstance(node, tree.Lambda)
            or (isinstance(node, tree.Loop) and child is not node.source)
            for variable in node.variables
        ]
        found = [self.bindings.targets[each] for each in names if each in self.bindings.targets]
        owner = declared_by(self.bindings, self.declaration)
        return [*owner.parameters, *found] if isinstance(owner, DeclaredFunction) else found


def context_at(document: Document, offset: int) -> CompletionContext | None:
    """The context of an offset. None in a comment, a number, or text that takes no completion."""
    text, statements = document.source.text, document.file.statements
    index = bisect_right(statements, offset, key=lambda each: each.start) - 1
    start = statements[index].start if index >= 0 else 0
    if text.endswith(("@", "@sys."), 0, offset) and (index < 0 or statements[index].end < offset):
        # A decorator without a name is not yet part of the declaration below it.
        index = min(index + 1, len(statements) - 1)
        start = text.rfind("@", 0, offset)
    end = statements[index + 1].start if index + 1 < len(statements) else len(text)
    found = _word(text, Span(start, end), offset) if len(text) == document.file.end else None
    if found is None:
        return None
    word, in_string = found
    needed = _needed(document, text[start:end], statements[index] if index >= 0 else None)
    before = (
        "".join(f"{text[each.start : each.end]}\n" for each in needed) + text[start : word.start]
    )
    marked = f"'{MARKER}'" if in_string else MARKER
    bindings = document.bind(before + marked + text[word.end : end])
    line = document.source.line_span(document.source.line_of(offset))
    return CompletionContext(
        document,
        word,
        in_string,
        text[line.start : word.start],
        text[word.end : line.end],
        bindings,
        Typing(bindings),
        nodes_at(bindings.file, len(before) + 2),
    )


def _word(text: str, region: Span, offset: int) -> tuple[Span, bool] | None:
    """What a completion replaces, and whether that is a string."""
    lexed = tokenize(text[region.start : region.end])
    at = offset - region.start
    for start, end in lexed.comments:
        is_line_comment = text.startswith("//", region.start + start)
        if start < at < end or (is_line_comment and at == end):
            return None
    for kind, start, end in zip(lexed.kinds, lexed.starts, lexed.ends, strict=True):
        whole = Span(region.start + start, region.start + end)
        if kind == tokens.NAME and start <= at <= end:
            return whole, False
        if kind in (tokens.INTEGER, tokens.DECIMAL) and start < at <= end:
            return None
        if kind == tokens.UNCLOSED and start < at <= end:
            is_plain = re.match(r"'(?!'')", text[whole.start : whole.start + 3])
            return (Span(whole.start, offset), True) if is_plain else None
        if start < at < end and kind in (tokens.STRING, *_TEXT_KINDS):
            return (whole, True) if kind == tokens.STRING else None
    return Span(offset, offset), False


def _needed(document: Document, statement_text: str, statement: Node | None) -> list[Node]:
    """The other top-level declarations that the types in this one depend on."""
    scope, text = document.bindings.scope, document.source.text

    def mentioned(source: str) -> list[tree.Declaration]:
        found = (scope.get(word) for word in set(re.findall(r"[A-Za-z_]\w*", source)))
        return [each.declaration for each in found if each is not None and each.declaration]

    def draws_on(declaration: tree.Declaration) -> list[tree.Declaration]:
        # Only a variable's type depends on its value.
        part = declaration.type or declaration.value
        return mentioned(text[part.start : part.end]) if part else []

    reached = graphs.reachable(mentioned(statement_text), draws_on)
    imports = [each for each in document.file.statements if isinstance(each, tree.Import)]
    return [each for each in (*imports, *reached) if each is not statement]
