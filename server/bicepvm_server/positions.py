"""Offsets as the editor's lines and columns, and back."""

from collections.abc import Iterable

from lsprotocol import types

from bicepvm.text import Source, Span, Spanned, code_units


class Positions:
    """One version of a text. Offsets index `text`, which lacks the editor's byte order mark."""

    def __init__(self, client_text: str, encoding: str) -> None:
        self.text = client_text.removeprefix("\ufeff")
        self._source = Source(client_text)
        self._mark_length = len(client_text) - len(self.text)
        self._encoding = encoding

    def position(self, offset: int) -> types.Position:
        client_offset = min(offset, len(self.text)) + self._mark_length
        return types.Position(*self._source.position(client_offset, self._encoding))

    def range(self, span: Spanned) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def offset(self, position: types.Position) -> int:
        """The offset at a position, or the nearest before it if there is no such position."""
        return max(0, self._client_offset(position) - self._mark_length)

    def span(self, range_: types.Range) -> Span:
        start, end = sorted((self.offset(range_.start), self.offset(range_.end)))
        return Span(start, end)

    def changed(self, changes: Iterable[types.TextDocumentContentChangeEvent]) -> "Positions":
        """The version after each of the changes in turn."""
        text = self._source.text
        index, intact_lines = self, len(self._source.line_starts)
        for change in changes:
            if isinstance(change, types.TextDocumentContentChangeWholeDocument):
                text, intact_lines = change.text, 0
                continue
            first, last = sorted((change.range.start, change.range.end))
            # Editors send a batch from the bottom up, so that one index serves for all of it.
            if last.line >= intact_lines:
                index = Positions(text, self._encoding)
            start, end = index._client_offset(first), index._client_offset(last)
            text = text[:start] + change.text + text[end:]
            intact_lines = index._source.line_of(start)
        return Positions(text, self._encoding)

    def _client_offset(self, position: types.Position) -> int:
        source = self._source
        if position.line >= len(source.line_starts):
            return len(source.text)
        start, end = source.line_span(position.line)
        # A character takes at least one unit, so begin that far in, and step back.
        offset = min(end, start + position.character)
        excess = code_units(source.text[start:offset], self._encoding) - position.character
        while excess > 0:
            offset -= 1
            excess -= code_units(source.text[offset], self._encoding)
        return offset
