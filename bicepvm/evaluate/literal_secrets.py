"""Finds the literals in a file that are, or make up, a secret, so that quotations mask them."""

from collections.abc import Iterable, Iterator

from bicepvm.binding import symbols
from bicepvm.binding.origins import OriginWalker
from bicepvm.binding.symbols import Bindings
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Span

# Their first argument says where a secret is kept, not what it is.
_READERS = (
    "readEnvironmentVariable",
    "loadTextContent",
    "loadJsonContent",
    "loadYamlContent",
    "loadFileAsBase64",
)


def find_literal_secrets(bindings: Bindings, expressions: Iterable[Node]) -> SourceSecrets:
    """Find the literals in these expressions and in the declarations that they draw on."""

    def sources(node: Node) -> Iterator[Node]:
        if isinstance(node, tree.Access):
            yield from _accessed(bindings, node)
        elif isinstance(node, tree.Property):
            yield node.value
        elif isinstance(node, tree.Call) and node in bindings.calls and node.name.text in _READERS:
            yield from node.arguments[1:]
        elif isinstance(node, tree.Name):
            symbol = bindings.targets.get(node)
            if symbol is None or isinstance(symbol, symbols.Resource):
                return
            if definition := symbol.value or bindings.local_sources.get(symbol):
                yield definition
        else:
            yield from node.children()

    # Many secrets may draw on one large variable, which is walked only once.
    walked: set[Node] = set()
    pending = list(expressions)
    while pending:
        node = pending.pop()
        if node not in walked:
            walked.add(node)
            pending += sources(node)
    text = bindings.file.source.text
    spans = [span for node in walked for span in _spans(node, text) if span.start < span.end]
    literals = [node.value for node in walked if isinstance(node, tree.Literal)]
    return SourceSecrets(spans, [each for each in literals if isinstance(each, str)])


def _accessed(bindings: Bindings, node: tree.Access) -> Iterator[Node]:
    """Only the property that is read, where the text shows which that is."""
    walker = OriginWalker(bindings, follows=lambda symbol: not isinstance(symbol, symbols.Resource))
    current = node.base
    for step in node.steps:
        value = walker.property_value(current, step.name) if step.operator == "." else None
        if value is None:
            break
        current = value
    yield current


def _spans(node: Node, text: str) -> Iterator[Span]:
    if isinstance(node, tree.Literal) and isinstance(node.value, str):
        start = max(text.find("'", node.start, node.end), node.start)
        quotes = 3 if text.startswith("'''", start) and node.end - start >= 6 else 1
        yield Span(start + quotes, node.end - quotes)
    elif isinstance(node, tree.Literal) and type(node.value) is int:
        yield Span(node.start, node.end)
    elif isinstance(node, tree.Interpolation):
        start = node.start + 1
        for hole in node.holes:
            yield Span(start, text.rfind("${", start, hole.start))
            start = text.find("}", hole.end) + 1
        yield Span(start, node.end - 1)
    elif isinstance(node, tree.Invalid):
        # It did not parse, so the secret may be anywhere up to the end of the line.
        line_end = text.find("\n", node.end)
        yield Span(node.start, len(text) if line_end < 0 else line_end)
