"""Writes to the terminal, a file or a pipe.

Everything goes through `printable`, so no user's text can send control codes to a terminal, and
reaches rich as `Text`, so none is read as markup. Rich is loaded only to show colour.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TextIO, TypeAlias

if TYPE_CHECKING:
    from rich.console import Console

# Plain text, or text and its rich style.
Segment: TypeAlias = str | tuple[str, str]
Line: TypeAlias = Sequence[Segment]

_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda m: f"\\u{{{ord(m[0]):X}}}", text.replace("\t", "    "))


def plain_text(line: Line) -> str:
    return "".join([each if isinstance(each, str) else each[0] for each in line])


class Output:
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_terminal = stream.isatty()
        self._has_colour = (
            self.is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        )
        self._console: Console | None = None

    @property
    def console(self) -> Console:
        if self._console is None:
            from rich.console import Console

            self._console = Console(file=self.stream, soft_wrap=True, highlight=False)
        return self._console

    def line(self, *segments: Segment) -> None:
        self.lines([segments])

    def lines(self, lines: Iterable[Line]) -> None:
        if self._has_colour:
            lines = styled = [
                [(each, "") if isinstance(each, str) else each for each in line] for line in lines
            ]
            if any(style for line in styled for _, style in line):
                self._print_styled(styled)
                return
        self.raw("".join([f"{printable(plain_text(line))}\n" for line in lines]))

    def _print_styled(self, lines: list[list[tuple[str, str]]]) -> None:
        from rich.text import Text

        text = Text()
        for line in lines:
            text.append_tokens([*((printable(t), style) for t, style in line), ("\n", "")])
        self.console.print(text, end="")

    def json(self, data: object) -> None:
        # ASCII, so that it is the same whatever the locale.
        self.raw(json.dumps(data, indent=2) + "\n")

    def raw(self, text: str) -> None:
        self.stream.write(text)
        self.stream.flush()
