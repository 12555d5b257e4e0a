"""A file as its words and the gaps between them, in which every comment has its place.

A word is a token, or a whole interpolated string, which loses only the blanks after each `${`.
Line breaks, commas and pipes belong to the gaps: the layout puts back those that it needs.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from bicepvm.syntax import tokens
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
    PinnedWord,
)
from bicepvm.syntax.lexer import DIRECTIVE, tokenize
from bicepvm.syntax.tokens import CLOSER_OF, CLOSERS
from bicepvm.text import line_ending

_GAP_ITEM = re.compile(rf"/\*(?s:.*?)\*/|//[^\r\n]*|{DIRECTIVE}|\r\n?|[\n,|]")
_SEPARATORS = (",", "|")
_VALUE_ENDS = CLOSERS | {tokens.NAME, tokens.INTEGER, tokens.STRING, tokens.MULTILINE}
# Such a comment speaks of the line that it is on.
_OUR_DIRECTIVE = re.compile(r"//\s*bicepvm:")
Item = TypeVar("Item")


class Gap(NamedTuple):
    """The comments and blank lines between two words. In `lines`, a blank one is empty.

    `previous /* after */ // suffix`, then whole `lines`, then `/* before */ next`

    `is_kept`: its line break stays, as it begins or ends a line that a suppression governs.
    """

    after: str = ""
    suffix: str = ""
    lines: tuple[str, ...] = ()
    before: str = ""
    has_break: bool = False
    is_kept: bool = False

    @property
    def ends_line(self) -> bool:
        """Whether the previous word must be the last on its line."""
        return bool(self.suffix) or self.is_kept

    @property
    def needs_break(self) -> bool:
        return self.ends_line or any(self.lines)


class Words:
    """A file's words. `gaps[i]` comes before `texts[i]`, and the last word is empty."""

    def __init__(self, text: str) -> None:
        self.texts: list[str] = []
        self.gaps: list[Gap] = []
        lexed = tokenize(text)
        known: dict[tuple[str, str, str, bool], Gap] = {}
        brackets = [""]
        pieces: list[str] = []
        previous, previous_end, start, rest, depth = "", 0, 0, 0, 0
        for kind, token_start, end in zip(lexed.kinds, lexed.starts, lexed.ends, strict=True):
            if not depth:
                start = rest = token_start
            depth += tokens.STRING_NESTING.get(kind, 0)
            if depth == 1 and kind in (tokens.HEAD, tokens.MIDDLE):
                pieces.append(text[rest:end].lstrip(" \t"))
                rest = end
            if depth or kind == tokens.NEWLINE or kind in _SEPARATORS:
                continue
            word = tokens.STRING if kind == tokens.TAIL else kind
            place = (text[previous_end:start], previous, word, brackets[-1] == "(")
            if place not in known:
                known[place] = _gap(*place)
            self.gaps.append(known[place])
            self.texts.append("".join(pieces) + text[rest:end].lstrip(" \t"))
            pieces.clear()
            if kind in CLOSER_OF:
                brackets.append(kind)
            elif kind in CLOSERS:
                brackets.pop()
            previous, previous_end = word, end
        # A multi-line string may have line ends of its own, so the first one outside decides.
        has_break = tokens.NEWLINE in lexed.kinds
        first = lexed.starts[lexed.kinds.index(tokens.NEWLINE)] if has_break else 0
        self.line_end = line_ending(text[first:])
        self.pinned: set[int] = set()
        if _OUR_DIRECTIVE.search(text):
            self._pin_suppressed_lines()

    def _pin_suppressed_lines(self) -> None:
        """Keep the lines that suppressions govern from being split, or joined to others."""
        last = len(self.gaps) - 1
        breaks = [0, *(index for index in range(1, last) if self.gaps[index].has_break), last]
        for start, end in pairwise(breaks):
            comments = (*self.gaps[start].lines, self.gaps[end].suffix)
            if any(_OUR_DIRECTIVE.match(each) for each in comments):
                self.pinned.update(range(start, end))
                for index in (start, end):
                    self.gaps[index] = self.gaps[index]._replace(is_kept=True)


def _gap(text: str, previous: str, following: str, in_parentheses: bool) -> Gap:
    """Place the comments in `text`, between words of the kinds `previous` and `following`."""
    rows: list[list[str]] = [[]] if previous else [[], []]
    for item in _GAP_ITEM.findall(text):
        if item[0] in "\r\n":
            rows.append([])
        else:
            rows[-1].append(item)
    if len(rows) == 1:
        return _gap_in_line(rows[0], previous, following)
    first, *middle, last = rows
    suffix = first.pop() if first and _OUR_DIRECTIVE.match(first[-1]) else ""
    # Bicep moves a comment down from behind an opener, an arrow or an argument's comma.
    if suffix:
        kept = len(first)
    elif previous in CLOSER_OF or previous == "=>":
        kept = 0
    else:
        kept = first.index(",") if in_parentheses and "," in first else len(first)
    after, moved = first[:kept], first[kept:]
    if after and after[-1].startswith("//"):
        suffix = after.pop()
    lines = [_joined(row) for row in middle]
    if _joined(moved):
        lines.insert(0, _joined(moved))
    before = _joined(last)
    is_suppressed = any(map(_OUR_DIRECTIVE.match, lines))
    if before and (following == tokens.END or (following in CLOSERS and not is_suppressed)):
        lines, before = [*lines, before], ""
    return Gap(_joined(after), suffix, tuple(lines), before, has_break=True)


def _gap_in_line(items: list[str], previous: str, following: str) -> Gap:
    if following == tokens.END and items and items[-1].startswith("//"):
        return Gap(_joined(items[:-1]), items[-1])
    if items and (previous, following) == ("{", "}"):
        return Gap(lines=(_joined(items),))
    if following in CLOSERS or following == tokens.END:
        split = len(items)
    elif previous in CLOSER_OF:
        split = 0
    else:
        separators = (index for index, item in enumerate(items) if item in _SEPARATORS)
        split = next(separators, len(items) if previous in _VALUE_ENDS else 0)
    return Gap(after=_joined(items[:split]), before=_joined(items[split:]))


def _joined(items: list[str]) -> str:
    return " ".join(item for item in items if item not in _SEPARATORS)


class WordCursor:
    """Takes the words in order, and lays out lists with their comments."""

    def __init__(self, words: Words) -> None:
        self.texts, self.gaps, self._pinned = words.texts, words.gaps, words.pinned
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
        return Concat(text, LineSuffix(self.gap.suffix)) if self.gap.ends_line else text

    def words(self, count: int) -> Document:
        return Concat(*[self.word() for _ in range(count)])

    def _word_without_suffix(self) -> str:
        index = self.index
        self.index += 1
        text, before, after = self.texts[index], self.gaps[index].before, self.gaps[index + 1].after
        if after:
            text += after if text in CLOSER_OF else f" {after}"
        if before:
            text = f"{before} {text}"
        if index not in self._pinned:
            return text
        word = PinnedWord(text)
        word.ends_line = self.gap.is_kept
        return word

    def own_lines(self) -> tuple[str, ...]:
        """The comments and blank lines before the next word, once."""
        lines = () if self._taken == self.index else self.gap.lines
        self._taken = self.index
        return lines

    def line(self, separator: Break) -> Document:
        """A place to break, with the comments that stand there and without its blank lines."""
        parts: list[Document] = [HARD if self.gap_needs_break else separator]
        follows_suppression = False
        for comment in self.own_lines():
            if comment:
                parts += (comment, HARD)
                follows_suppression |= bool(_OUR_DIRECTIVE.match(comment))
            elif follows_suppression:
                # Without the blank line, it would begin to suppress the next one.
                parts[-1] = BLANK
        return Concat(*parts)

    def rows(
        self, items: Sequence[Item], lay_out: Callable[[Item], Document], separator: Break
    ) -> list[Document]:
        """Items and the comments around them. A run of blank lines between two becomes one."""
        rows: list[tuple[Document, bool]] = []
        for item in items:
            rows += [(line, True) for line in self.own_lines()]
            rows.append((lay_out(item), False))
        last_lines = self.own_lines()
        rows += [(line, True) for line in last_lines]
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
        if (
            upcoming is BLANK
            and self.texts[self.index]
            and any(map(_OUR_DIRECTIVE.match, last_lines))
        ):
            # Without the blank line, it would begin to suppress the closer's line.
            parts.append(BLANK)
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
        inside = self.gaps[self.index + 1]
        if keeps_break and not items and inside.after and not inside.has_break:
            # A comment in an empty array gets a line of its own, as in an empty object.
            self.gaps[self.index + 1] = Gap(lines=(inside.after,))
        opener = self.word()
        forced = self.gap.needs_break or (keeps_break and self.gap.has_break and bool(items))
        rows = self.rows(items, lay_out, separator)
        closer = self._word_without_suffix()
        if rows or forced:
            group = Group(opener, Indented(padding, *rows), padding, closer, forced=forced)
        else:
            group = Group(opener, closer)
        return Concat(group, LineSuffix(self.gap.suffix)) if self.gap.ends_line else Concat(group)
