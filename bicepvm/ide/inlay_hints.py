"""What a resource declaration comes to: how many resources, and under which names."""

from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.binding.symbols import Resource
from bicepvm.ide.document import Document
from bicepvm.ide.known_values import KnownValues
from bicepvm.model.bicep_text import preview_text
from bicepvm.model.values import Array
from bicepvm.syntax import tree
from bicepvm.text import Span, count_of

_MOST_NAMES = 3
_LONGEST_NAME = 50


class InlayHint(NamedTuple):
    offset: int
    label: str


def inlay_hints(document: Document, span: Span) -> list[InlayHint]:
    values = KnownValues(document)
    return sorted(
        hint
        for symbol in document.bindings.symbols
        if isinstance(symbol, Resource) and symbol.declaration is not None
        if symbol.declaration.start <= span.end and span.start <= symbol.declaration.end
        for hint in _hints(symbol, values)
        if span.start <= hint.offset <= span.end
    )


def _hints(resource: Resource, values: KnownValues) -> Iterator[InlayHint]:
    """A loop's count after its symbol, and the first names after a computed name."""
    written = resource.field("name")
    computed = None if isinstance(written, tree.Literal) else written
    if resource.loop is None and computed is None:
        return
    known = values.names_of(resource)
    names = known.value
    if computed and not resource.loop and not isinstance(names, Array):
        # Its name may be known though its condition is not.
        known = values.of(computed)
        names = Array([known.value])
    if not isinstance(names, Array):
        return
    note = " (with defaults)" if known.rests_on_defaults else ""
    note = f" (in {known.environment})" if known.environment else note
    if resource.loop is not None:
        yield InlayHint(resource.node.end, count_of(len(names.items), "resource") + note)
    first = names.items[:_MOST_NAMES]
    if computed and first and all(isinstance(each, str) for each in first):
        shown = [preview_text(each, longest=_LONGEST_NAME) for each in first]
        more = ", …" if len(names.items) > len(first) else ""
        yield InlayHint(computed.end, f"= {', '.join(shown)}{more}{note}")
