"""Writes to the terminal, a file or a pipe.

Everything goes through `printable`, so no user's text can send control codes to a terminal, and
reaches rich as `Text`, so none is read as markup. Rich is loaded only to show colour.
"""

import errno
import json
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TextIO, TypeAlias

from bicepvm.cli.streams import is_terminal

if TYPE_CHECKING:
    from rich.console import Console

# Plain text, or text and its rich style.
Segment: TypeAlias = str | tuple[str, str]
Line: TypeAlias = Sequence[Segment]

_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """The text with its control characters written as escapes."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda m: f"\\u{{{ord(m[0]):X}}}", text.replace("\t", "    "))


def plain_text(line: Line) -> str:
    return "".join([each if isinstance(each, str) else each[0] for each in line])


def wrapped(line: Line, width: int) -> list[Line]:
    """The line, or if it is too wide its text on several, each indented below the first."""
    text = printable(plain_text(line))
    if len(text) <= width:
        return [line]
    indent = " " * (len(text) - len(text.lstrip()) + 2)
    parts = textwrap.wrap(text, width, subsequent_indent=indent, break_on_hyphens=False)
    return [(each,) for each in parts]


class Output:
    """One stream, to which lines are written in colour if it is a terminal that takes it."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_terminal = is_terminal(stream)
        self._has_colour = (
            self.is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        )

    @cached_property
    def console(self) -> "Console":
        from rich.console import Console

        return Console(file=self.stream, soft_wrap=True, highlight=False)

    @cached_property
    def errors(self) -> "Output":
        """Standard error, for what must stay out of a command's result."""
        return Output(sys.stderr)

    def line(self, *segments: Segment) -> None:
        self.lines([segments])

    def lines(self, lines: Iterable[Line]) -> None:
        lines = list(lines)
        has_style = any(isinstance(segment, tuple) for line in lines for segment in line)
        if not (self._has_colour and has_style):
            self.raw("".join(f"{printable(plain_text(line))}\n" for line in lines))
            return
        from rich.text import Text

        text = Text()
        for line in lines:
            for segment in line:
                words, style = (segment, "") if isinstance(segment, str) else segment
                text.append(printable(words), style)
            text.append("\n")
        self.console.print(text, end="")

    def error(self, message: str, code: str = "") -> None:
        self.line((f"error {code}: " if code else "error: ", "bold red"), message)

    def json(self, data: object) -> None:
        # ASCII, so that it is the same whatever the locale.
        self.raw(json.dumps(data, indent=2) + "\n")

    def raw(self, text: str) -> None:
        with _closed_pipe_named():
            self.stream.write(text)
            self.stream.flush()

    def encoded(self, data: bytes) -> None:
        """Write a file's bytes as they are."""
        with _closed_pipe_named():
            self.stream.buffer.write(data)
            self.stream.buffer.flush()


@contextmanager
def _closed_pipe_named() -> Iterator[None]:
    """Windows reports a pipe whose reader has gone as an invalid argument."""
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError from None
        raise


def table_lines(headings: list[str], rows: list[list[str]]) -> list[Line]:
    """Rows in aligned columns, without borders, so that they can be searched and cut."""
    # Escapes take room, so they are written before the columns are measured.
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]

    def text(row: list[str]) -> str:
        return "  ".join(map(str.ljust, row, widths)).rstrip()

    return [((text(headings), "bold"),), *((text(row),) for row in rows)]
