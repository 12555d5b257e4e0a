"""Documents, as in Wadler's printer: text with places where it may break, and their printer.

A document knows its width on one line from the start, so printing takes one pass. As in Bicep, a
group is measured alone: what follows it on its line does not count.
"""

from __future__ import annotations

from typing import Final, TypeAlias

WIDTH: Final = 120
INDENT: Final = 2


class Break:
    """A line break in a broken group, and `flat` in one that stays on its line."""

    def __init__(self, flat: str = "", *, forced: bool = False) -> None:
        self.flat, self.width, self.forced, self.broken = flat, len(flat), forced, forced


class LineSuffix:
    """A comment, maybe empty, that waits for the end of its line. It forces that end."""

    width = 0
    forced = True
    broken = False

    def __init__(self, text: str) -> None:
        self.text = text


class PinnedWord(str):
    """A word on a line that must stay whole. Unless it `ends_line`, the next stays beside it."""

    ends_line = False


class Concat:
    """Parts in a row. `forced`: a line ends in them, so no group around them stays on one.

    `broken`: it ends before their last text, and not just with a comment after that.
    """

    broken: bool
    forced: bool
    width: int

    def __init__(self, *parts: Document, forced: bool = False) -> None:
        width, broken = 0, forced
        for part in parts:
            if isinstance(part, str):
                broken = forced if part else broken
                width += width_of(part)
            else:
                width += part.width
                broken = forced or part.broken
                forced = forced or part.forced
        self.parts, self.width, self.forced, self.broken = parts, width, forced, broken


class Indented(Concat):
    """Parts whose breaks begin their lines one level further in."""


class IfBroken(Concat):
    """Text that is left out of a group that stays on its line."""

    def __init__(self, text: str) -> None:
        self.parts, self.width, self.forced, self.broken = (text,), 0, False, False


class Group(Concat):
    """Parts whose own breaks are all taken, or none is."""


class HuggedArguments(Concat):
    """Arguments that end in an object or an array, which can break while they do not.

    `head` is what then stays on the first line, and `last` the last argument.
    """

    def __init__(self, spread: Group, head: Concat, last: Concat, hugged: Concat) -> None:
        super().__init__(spread)
        self.head, self.last, self.hugged = head, last, hugged

    def choice(self, column: int, margin: int) -> Document:
        # Bicep hugs only an argument that was written broken, and so hugs on its second run what
        # it broke on its first. Hugging that at once gives the layout on which it settles.
        stays_flat = column + self.width <= WIDTH or margin + INDENT + self.last.width <= WIDTH
        hugs = (self.last.forced or not stays_flat) and column + self.head.width <= WIDTH
        return self.hugged if hugs else self.parts[0]


Document: TypeAlias = str | Break | LineSuffix | Concat

SOFT: Final = Break()
SPACE: Final = Break(" ")
COMMA: Final = Break(", ")
HARD: Final = Break(forced=True)
BLANK: Final = Break(forced=True)


def width_of(text: str) -> int:
    """The width in UTF-16 units, as Bicep counts, and the same whatever the line ends."""
    if text.isascii() and "\r" not in text:
        return len(text)
    return len(text.encode("utf-16-le", "surrogatepass")) // 2 - text.count("\r\n")


def render(document: Document, line_end: str) -> str:
    lines: list[str] = []
    line: list[str] = []
    suffix = ""
    column = line_margin = 0
    is_pinned = False
    pending: list[tuple[Document, int, bool]] = [(Concat(document, HARD), 0, False)]
    while pending:
        part, margin, flat = pending.pop()
        if isinstance(part, str):
            if part:
                line.append(part)
                column += width_of(part)
            if isinstance(part, PinnedWord):
                is_pinned = not part.ends_line
        elif isinstance(part, Concat):
            parts = part.parts
            if flat or (is_pinned and isinstance(part, IfBroken)):
                parts = () if isinstance(part, IfBroken) else parts
            elif isinstance(part, Indented):
                margin += INDENT
            elif isinstance(part, Group):
                flat = not part.broken and column + part.width <= WIDTH
            elif isinstance(part, HuggedArguments):
                parts = (part.choice(column, margin),)
            pending.extend([(each, margin, flat) for each in reversed(parts)])
        elif isinstance(part, LineSuffix):
            suffix = f" {part.text}" if part.text else ""
        elif flat or is_pinned:
            pending.append((part.flat, margin, flat))
        else:
            if line:
                if line[-1] == " ":
                    line.pop()
                lines.append(" " * line_margin + "".join(line) + suffix)
            if part is BLANK:
                lines.append("")
            line, suffix = [], ""
            column = line_margin = margin
    return "".join(each + line_end for each in lines)
