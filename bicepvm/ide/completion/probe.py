"""Works out what stands at the cursor, however broken the text around it is.

The word at the cursor is replaced by a marker, and its declaration is parsed and typed again,
with only the declarations that it needs. The marker's place in that small tree is the context.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass

from bicepvm import graphs
from bicepvm.binding.binder import bind_template
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.evaluate.bicepparam import load_parameter_file
from bicepvm.ide.document import Document, ParameterDocument
from bicepvm.syntax import tokens, tree
from bicepvm.syntax.lexer import tokenize
from bicepvm.syntax.lookup import nodes_at
from bicepvm.syntax.parser import parse_template
from bicepvm.syntax.tree import Node
from bicepvm.text import Source, Span
from bicepvm.typecheck.expectations import Expectations
from bicepvm.typecheck.inference import Typing

MARKER = "__cursor__"
_TEXT_KINDS = (tokens.MULTILINE, tokens.HEAD, tokens.MIDDLE, tokens.TAIL)


@dataclass
class Probe:
    """`word` lies in the document; `path` and `bindings` belong to the small tree."""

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
        """None if the parser had to skip it."""
        node = self.path[-1]
        text = node.text if isinstance(node, tree.Name) else getattr(node, "value", None)
        return node if text == MARKER else None

    @property
    def expectations(self) -> Expectations:
        return self.document.expectations(self.bindings, self.typing)

    @property
    def declaration(self) -> tree.Declaration | None:
        """The innermost."""
        return next((n for n in reversed(self.path) if isinstance(n, tree.Declaration)), None)

    @property
    def resources(self) -> list[Resource]:
        """Those whose declarations hold the cursor, outermost first."""
        named = (n.name for n in self.path if isinstance(n, tree.Declaration) and n.name)
        found = (self.bindings.targets.get(name) for name in named)
        return [each for each in found if isinstance(each, Resource)]

    @property
    def locals(self) -> list[Symbol]:
        """The loop and lambda variables in scope, innermost last."""
        names = [
            variable
            for node, child in zip(self.path, self.path[1:], strict=False)
            if isinstance(node, tree.Lambda)
            or (isinstance(node, tree.Loop) and child is not node.source)
            for variable in node.variables
        ]
        return [self.bindings.targets[each] for each in names if each in self.bindings.targets]


def probe(document: Document, offset: int) -> Probe | None:
    """None inside a comment, a number, or text that takes no completion."""
    text, statements = document.source.text, document.file.statements
    index = bisect_right(statements, offset, key=lambda each: each.start) - 1
    start = statements[index].start if index >= 0 else 0
    if text.endswith(("@", "@sys."), 0, offset) and (index < 0 or statements[index].end < offset):
        # A decorator without a name is not yet part of the declaration below it.
        index += index + 1 < len(statements)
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
    source = Source(before + marked + text[word.end : end], document.path)
    if isinstance(document, ParameterDocument):
        bindings = load_parameter_file(source).bindings
    else:
        bindings = bind_template(parse_template(source))
    line = document.source.line_span(document.source.line_of(offset))
    return Probe(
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
        is_open_ended = not text.startswith("/*", region.start + start)
        if start < at < end + is_open_ended:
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
    return [each for each in reached if each is not statement]
