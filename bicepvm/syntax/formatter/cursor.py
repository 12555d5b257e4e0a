"""The formatter's cursor: takes the words in order, and lays out lists with their comments."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bicepvm.syntax.formatter.documents import (
    BLANK,
    HARD,
    SOFT,
    Break,
    Concat,
    Document,
    Group,
    Indented,
    LineSuffix,
)
from bicepvm.syntax.formatter.words import Gap, Words
from bicepvm.syntax.tokens import CLOSER_OF

Item = TypeVar("Item")


class WordCursor:
    def __init__(self, words: Words) -> None:
        self.texts, self.gaps = words.texts, words.gaps
        self.index = 0
        # The gap whose whole lines were taken last: two constructs can begin at one gap.
        self._taken = -1

    @property
    def gap(self) -> Gap:
        """The gap before the next word."""
        return self.gaps[self.index]

    @property
    def gap_needs_break(self) -> bool:
        return self._taken != self.index and self.gap.needs_break

    def word(self) -> Document:
        text = self._word_without_suffix()
        return Concat(text, LineSuffix(self.gap.suffix)) if self.gap.suffix else text

    def words(self, count: int) -> Document:
        return Concat(*[self.word() for _ in range(count)])

    def _word_without_suffix(self) -> str:
        index = self.index
        self.index += 1
        text, before, after = self.texts[index], self.gaps[index].before, self.gaps[index + 1].after
        if after:
            text += after if text in CLOSER_OF else f" {after}"
        return f"{before} {text}" if before else text

    def own_lines(self) -> tuple[str, ...]:
        """The comments and blank lines before the next word, once."""
        lines = () if self._taken == self.index else self.gap.lines
        self._taken = self.index
        return lines

    def line(self, separator: Break) -> Document:
        """A place to break, with the comments that stand there and without its blank lines."""
        parts: list[Document] = [HARD if self.gap_needs_break else separator]
        for comment in filter(None, self.own_lines()):
            parts += (comment, HARD)
        return Concat(*parts)

    def rows(
        self, items: Sequence[Item], lay_out: Callable[[Item], Document], separator: Break
    ) -> list[Document]:
        """Items and the comments around them. A run of blank lines between two becomes one."""
        rows: list[tuple[Document, bool]] = []
        for item in items:
            rows += [(line, True) for line in self.own_lines()]
            rows.append((lay_out(item), False))
        rows += [(line, True) for line in self.own_lines()]
        parts: list[Document] = []
        upcoming = separator
        for row, is_own_line in rows:
            if row == "":
                upcoming = BLANK
                continue
            if parts:
                parts.append(upcoming)
            parts.append(Concat(row, forced=True) if is_own_line else row)
            upcoming = separator
        return parts

    def bracket(
        self,
        items: Sequence[Item],
        lay_out: Callable[[Item], Document],
        separator: Break,
        padding: Break = SOFT,
        *,
        keeps_break: bool = False,
    ) -> Concat:
        """A list in brackets as a group, and after it any comment that ends its last line.

        `keeps_break`: a line break that is written after the opener breaks the group.
        """
        opener = self.word()
        forced = self.gap.needs_break or (keeps_break and self.gap.has_break and bool(items))
        rows = self.rows(items, lay_out, separator)
        closer = self._word_without_suffix()
        if rows or forced:
            group = Group(opener, Indented(padding, *rows), padding, closer, forced=forced)
        else:
            group = Group(opener, closer)
        return Concat(group, LineSuffix(self.gap.suffix)) if self.gap.suffix else Concat(group)
