"""A file as its words and the gaps between them, in which every comment has its place.

A word is a token, or a whole interpolated string, which loses only the blanks after each `${`.
Line breaks, commas and pipes belong to the gaps: the layout puts back those that it needs.
"""

import re
from typing import NamedTuple

from bicepvm.syntax import tokens
from bicepvm.syntax.lexer import tokenize
from bicepvm.syntax.tokens import CLOSER_OF, CLOSERS
from bicepvm.text import line_ending

_GAP_ITEM = re.compile(r"/\*(?s:.*?)\*/|(?://|#)[^\r\n]*|\r\n?|[\n,|]")
_SEPARATORS = (",", "|")
_VALUE_ENDS = CLOSERS | {tokens.NAME, tokens.INTEGER, tokens.STRING, tokens.MULTILINE}
# Such a comment speaks of the line that it is on.
_OUR_DIRECTIVE = re.compile(r"//\s*bicepvm:")


class Gap(NamedTuple):
    """The comments and blank lines between two words. In `lines`, a blank one is empty.

    `previous /* after */ // suffix`, then whole `lines`, then `/* before */ next`
    """

    after: str = ""
    suffix: str = ""
    lines: tuple[str, ...] = ()
    before: str = ""
    has_break: bool = False

    @property
    def needs_break(self) -> bool:
        return bool(self.suffix) or any(self.lines)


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
    if previous in CLOSER_OF or previous == "=>":
        kept = 0
    else:
        kept = first.index(",") if in_parentheses and "," in first else len(first)
    after, moved = first[:kept], first[kept:]
    if after and after[-1].startswith("//"):
        suffix = after.pop()
    if suffix and _joined(moved):
        moved, suffix = [*moved, suffix], ""
    lines = [_joined(row) for row in middle]
    if _joined(moved):
        lines.insert(0, _joined(moved))
    before = _joined(last)
    if before and (following in CLOSERS or following == tokens.END):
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
