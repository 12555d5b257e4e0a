"""Source text: decoding, spans, offsets as lines and columns, and the wording of lists."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import Final, NamedTuple, Protocol

# Binary data may decode without an error, and then has NULs this near its start.
_SAMPLED_CHARACTERS = 512
_LINE_END = r"\r\n?|\n"


class Spanned(Protocol):
    """Anything that covers `text[start:end]`."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class Span(NamedTuple):
    """The offsets of a part of a text, `end` excluded."""

    start: int
    end: int


def merged(spans: Iterable[Span]) -> list[Span]:
    """Return the spans sorted, with those that touch or overlap made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1].end:
            result[-1] = Span(result[-1].start, max(result[-1].end, end))
        else:
            result.append(Span(start, end))
    return result


class SpanIndex:
    """Tells quickly whether a span overlaps any of many."""

    def __init__(self, spans: Iterable[Spanned]) -> None:
        ordered = sorted((each.start, each.end) for each in spans)
        self._starts = [start for start, _ in ordered]
        # The furthest end of any span up to this one.
        self._reach = list(accumulate((end for _, end in ordered), max))

    def overlap(self, span: Spanned) -> bool:
        before = bisect_right(self._starts, span.end - 1)
        return before > 0 and self._reach[before - 1] > span.start


class Position(NamedTuple):
    """A line and a column, counted from 0. Characters are in UTF-16 units, as in LSP."""

    line: int
    character: int


class Range(NamedTuple):
    """A span as two positions."""

    start: Position
    end: Position


# For each encoding in which editors count columns: Python's codec, and the bytes in a code unit.
COLUMN_ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def code_units(text: str, encoding: str) -> int:
    """The length of the text in one of the `COLUMN_ENCODINGS`."""
    codec, unit_bytes = COLUMN_ENCODINGS[encoding]
    return len(text.encode(codec, "surrogatepass")) // unit_bytes


class NotTextError(ValueError):
    """The bytes are not text in an encoding that we read. The message says what they are."""


def decode(data: bytes) -> str:
    """Return the text of a file in UTF-8, UTF-16 or UTF-32, without its byte order mark."""
    try:
        # As `json.loads` reads bytes. No one codec honours every byte order mark.
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise NotTextError(
            f"line {line} is not valid {error.encoding.upper()} (it may be binary data, cut "
            "short, or in a code page such as Windows-1252)"
        ) from None
    if text.count("\0", 0, _SAMPLED_CHARACTERS) > 1:
        raise NotTextError("it is binary data")
    return text


def line_ending(text: str) -> str:
    """Return the line ending that new lines in this text should have: that of its first line."""
    found = re.search(_LINE_END, text)
    return found[0] if found else "\n"


def with_lf(text: str) -> str:
    """Return the text with every line ending as LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def lookalike_advice(text: str) -> str:
    """A sentence to append to a syntax error in this text, if a word processor has been at it."""
    if re.search("[\u2018\u2019\u201c\u201d]", text):
        return " Replace the curly quotes with straight ones."
    if re.search("[\xa0\u2007\u202f]", text):
        return " Replace the no-break space with an ordinary one."
    return ""


def advice_near(text: str, line: int, above: int = 0) -> str:
    """`lookalike_advice` for a line, counted from 0, and some lines above it."""
    return lookalike_advice("".join(text.split("\n")[max(line - above, 0) : line + 1]))


class Source:
    """A file's text. Lines end at LF, CRLF or CR, and nowhere else (not at U+2028)."""

    def __init__(self, text: str, path: str = "<template>") -> None:
        self.text: Final = text
        self.path: Final = path
        self._last_measured = ("", 0, 0, 0)

    def __repr__(self) -> str:
        return f"Source({self.path!r})"

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(m.end() for m in re.finditer(_LINE_END, self.text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def line_span(self, line: int) -> Span:
        """Return the span of a line, without its line ending."""
        starts = self.line_starts
        if line + 1 >= len(starts):
            return Span(starts[-1], len(self.text))
        end = starts[line + 1]
        return Span(starts[line], end - 2 if self.text.endswith("\r\n", 0, end) else end - 1)

    def position(self, offset: int, encoding: str = "utf-16") -> Position:
        """The line, and the column in code units of the encoding."""
        line = self.line_of(offset)
        start = self.line_starts[line]
        if self.text.isascii():
            return Position(line, offset - start)
        # Measure from the last position on this line, or a very long line would be quadratic.
        known_encoding, known_line, known_offset, units = self._last_measured
        if (known_encoding, known_line) != (encoding, line):
            known_offset, units = start, 0
        between = self.text[min(known_offset, offset) : max(known_offset, offset)]
        distance = code_units(between, encoding)
        units += distance if offset >= known_offset else -distance
        self._last_measured = (encoding, line, offset, units)
        return Position(line, units)

    def range(self, span: Spanned) -> Range:
        return Range(self.position(span.start), self.position(span.end))


class LoadedSource(Source):
    """A file that a template or a parameter file loads, and that is not Bicep."""


def listing(words: list[str], conjunction: str = "and") -> str:
    """Join words for a message: "a, b and c"."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def count_of(count: int, noun: str) -> str:
    """Return "1 item" or "1,000 items"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
