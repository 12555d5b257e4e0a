"""Text that is spliced together from users' files and our own words, and knows which is which."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Final

from bicepvm import limits
from bicepvm.diagnostics import build_codes as codes
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.source_map import CallSite, Likeness, Segment
from bicepvm.model.strings import quote
from bicepvm.text import Source, Span, Spanned

# What a text reads: a resource, or the position in its module's loop.
RESOURCE: Final = 1
POSITION: Final = 2

# Each inlined use is written anew, so the work is limited as well as the result.
_MOST_WORK = 5 * limits.TEMPLATE_BYTES
_WORK_PER_SEGMENT = 12
_ESCAPED = r"['\\\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]|\$(?=\{)"
_NOT_FOR_MULTILINE = r"'''|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]"


class BuildError(Exception):
    """The build cannot go on, for a `finding` in `source`."""

    def __init__(self, finding: Finding, source: Source) -> None:
        self.finding, self.source = finding, source


class Spliced:
    """A tree of segments, whose branches may be shared. `reads` has `RESOURCE` and `POSITION`."""

    __slots__ = ("parts", "reads", "size")

    def __init__(self, parts: list[Spliced | Segment], reads: int = 0) -> None:
        self.parts = parts
        self.size = 0
        for part in parts:
            if isinstance(part, Spliced):
                self.size += part.size
                reads |= part.reads
            else:
                self.size += len(part.text)
        self.reads: int = reads

    def segments(self) -> list[Segment]:
        """In order, with neighbouring copies of neighbouring text as one."""
        runs: list[list[Segment]] = []
        for each in self._leaves():
            if runs and _continues(runs[-1][-1], each):
                runs[-1].append(each)
            elif each.text:
                runs.append([each])
        return [
            run[0]._replace(
                text="".join(each.text for each in run),
                span=Span(run[0].span.start, run[-1].span.end),
            )
            for run in runs
        ]

    def _leaves(self) -> Iterator[Segment]:
        pending: list[Spliced | Segment] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Spliced):
                pending += reversed(part.parts)
            else:
                yield part


def _continues(before: Segment, after: Segment) -> bool:
    are_copies = before.likeness is after.likeness is Likeness.COPY
    is_same_use = before.source is after.source and before.site is after.site
    return are_copies and is_same_use and before.span.end == after.span.start


class Work:
    """The budget of a build: how many characters its pens may still write."""

    def __init__(self) -> None:
        self.left = _MOST_WORK


class Pen:
    """Writes text for one use of one file. Raises `BuildError` once there is too much."""

    def __init__(self, source: Source, site: CallSite | None, work: Work) -> None:
        self.source, self._site, self._work = source, site, work

    def _segment(self, text: str, likeness: Likeness, origin: Spanned) -> Segment:
        self._work.left -= len(text) + _WORK_PER_SEGMENT
        return Segment(text, likeness, self.source, Span(origin.start, origin.end), self._site)

    def _checked(self, text: Spliced, origin: Spanned) -> Spliced:
        if self._work.left < 0 or text.size > limits.TEMPLATE_BYTES:
            raise BuildError(codes.TOO_LARGE.at(origin, limit="1 MiB"), self.source)
        return text

    def copy(self, span: Spanned, reads: int = 0) -> Spliced:
        """The user's text as it stands, so that each character leads back to its place."""
        text = self.source.text[span.start : span.end]
        return Spliced([self._segment(text, Likeness.COPY, span)], reads)

    def reword(self, origin: Spanned, text: str, reads: int = 0) -> Spliced:
        """Other text with the meaning of that at `origin`, such as a symbol's new name."""
        return self._checked(
            Spliced([self._segment(text, Likeness.REWORDED, origin)], reads), origin
        )

    def add(self, origin: Spanned, *parts: str | Spliced, reads: int = 0) -> Spliced:
        """The parts in a row. Those that are strings are ours, and are there for `origin`."""
        joined = [
            self._segment(p, Likeness.ADDED, origin) if isinstance(p, str) else p for p in parts
        ]
        return self._checked(Spliced(list(joined), reads), origin)

    def listed(self, origin: Spanned, items: Iterable[str | Spliced], gap: str = ", ") -> Spliced:
        """The items with a `gap` between each two."""
        parts: list[str | Spliced] = []
        for each in items:
            parts += [gap, each] if parts else [each]
        return self.add(origin, *parts)

    def splice(self, span: Spanned, edits: Iterable[tuple[Spanned, Spliced]]) -> Spliced:
        """A copy of the span, with other text in the place of some parts of it."""
        parts, position = [], span.start
        for place, text in sorted(edits, key=lambda edit: (edit[0].start, edit[0].end)):
            parts += [self.copy(Span(position, place.start)), text]
            position = place.end
        return self.add(span, *parts, self.copy(Span(position, span.end)))

    def string(self, origin: Spanned, source: Source, span: Span, *, on_one_line: bool) -> Spliced:
        """A literal whose value is that text of a file, to which each character leads back.

        A carriage return is escaped, as Git or an editor may change the built file's line endings.
        """
        text, other = source.text[span.start : span.end], Pen(source, None, self._work)
        if source is self.source:
            other = self
        if "\n" in text and not on_one_line and not re.search(_NOT_FOR_MULTILINE, text):
            # The line break after the quotes is no part of the value.
            return self.add(origin, "'''\n", other.copy(span), "'''")
        edits = []
        for each in re.compile(_ESCAPED).finditer(source.text, *span):
            escape = "\\$" if each[0] == "$" else quote(each[0])[1:-1]
            edits.append((Span(*each.span()), other.reword(Span(*each.span()), escape)))
        return self.add(origin, "'", other.splice(span, edits), "'")
