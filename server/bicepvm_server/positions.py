"""Offsets as the client's lines and columns, and back."""

from collections.abc import Iterable
from typing import Any

from bicepvm.text import Source, Span, Spanned

Json = dict[str, Any]

# For each position encoding, Python's codec and the bytes in a unit.
ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    """Offsets index `text`, which lacks a byte order mark, even if the client counts one."""

    def __init__(self, client_text: str, encoding: str) -> None:
        self.text = client_text.removeprefix("\ufeff")
        self._source = Source(client_text)
        self._mark = len(client_text) - len(self.text)
        self._encoding = encoding
        self._codec, self._unit = ENCODINGS[encoding]
        self._last_measured = (0, 0, 0)

    def position(self, offset: int) -> Json:
        source = self._source
        offset = min(offset + self._mark, len(source.text))
        line = source.line_of(offset)
        # Measure from the last position on this line, or a very long line would be quadratic.
        known_line, known_offset, units = self._last_measured
        if known_line != line:
            known_offset, units = source.line_starts[line], 0
        distance = self._units(source.text[min(known_offset, offset) : max(known_offset, offset)])
        units += distance if offset >= known_offset else -distance
        self._last_measured = (line, offset, units)
        return {"line": line, "character": units}

    def range(self, span: Spanned) -> Json:
        return {"start": self.position(span.start), "end": self.position(span.end)}

    def offset(self, position: Json) -> int:
        """Past a line's end means its end, and inside a character means before it."""
        return max(0, self._client_offset(position) - self._mark)

    def span(self, range_: Json) -> Span:
        return Span(*sorted((self.offset(range_["start"]), self.offset(range_["end"]))))

    def changed(self, changes: Iterable[Json]) -> "Positions":
        """After each change in turn."""
        text = self._source.text
        index, intact_lines = self, len(self._source.line_starts)
        for change in changes:
            range_ = change.get("range")
            if range_ is None:
                text, intact_lines = change["text"], 0
                continue
            ends = range_["start"], range_["end"]
            # Editors send a batch from the bottom up, so that one index serves for all of it.
            if max(each["line"] for each in ends) >= intact_lines:
                index = Positions(text, self._encoding)
            start, end = sorted(map(index._client_offset, ends))
            text = text[:start] + change["text"] + text[end:]
            intact_lines = index._source.line_of(start)
        return Positions(text, self._encoding)

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def _client_offset(self, position: Json) -> int:
        source, line, units = self._source, position["line"], max(0, position["character"])
        if line < 0:
            return 0
        if line >= len(source.line_starts):
            return len(source.text)
        start, end = source.line_span(line)
        head = source.text[start : min(end, start + units)]
        count, excess = len(head), self._units(head) - units
        while excess > 0:
            count -= 1
            excess -= self._units(head[count])
        return start + count
