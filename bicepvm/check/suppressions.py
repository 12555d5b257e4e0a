"""Reads the `// bicepvm: ignore[a, b]` comments of a file, and writes new ones."""

import re
from bisect import bisect_right
from typing import NamedTuple

from bicepvm.diagnostics.finding import Edit, Finding, Fix, Severity
from bicepvm.syntax import tokens
from bicepvm.syntax.lexer import tokenize
from bicepvm.text import Source, Span

_OPENING = r"//[ \t]*bicepvm[ \t]*:[ \t]*ignore\b[ \t]*(?:\[(?P<names>[^\]]*)\])?"


class Suppression(NamedTuple):
    """`line` is the one that it excuses. A malformed comment has no `names`."""

    comment: Span
    line: int
    names: list[tuple[str, Span]]


class Suppressions:
    def __init__(self, source: Source) -> None:
        self.source = source
        lexed = tokenize(source.text)
        self._comments = lexed.comments
        self._strings = [
            Span(start, end)
            for kind, start, end in zip(lexed.kinds, lexed.starts, lexed.ends, strict=False)
            if kind == tokens.MULTILINE
        ]
        self.all: list[Suppression] = []
        # Other comments may stand between an excuse and its line.
        leads_to: dict[int, int] = {}
        for comment in reversed(lexed.comments):
            line = source.line_of(comment.start)
            if self._stands_alone(comment):
                below = source.line_of(comment.end) + 1
                leads_to[line] = leads_to.get(below, below)
            if found := re.compile(_OPENING).match(source.text, *comment):
                words = re.compile(r"[^\s,]+").finditer(source.text, *found.span("names"))
                names = [(each[0], Span(*each.span())) for each in words]
                self.all.append(Suppression(comment, leads_to.get(line, line), names))
        self._excused = {(each.line, name) for each in self.all for name, _ in each.names}

    def _stands_alone(self, comment: Span) -> bool:
        source = self.source
        start = source.line_starts[source.line_of(comment.start)]
        end = source.line_span(source.line_of(comment.end)).end
        blank = re.compile(r"[ \t]*").fullmatch
        return bool(
            blank(source.text, start, comment.start) and blank(source.text, comment.end, end)
        )

    def line_of(self, finding: Finding) -> int:
        """No comment can stand in a multi-line string, so it counts as its first line."""
        string = _around(self._strings, finding.start)
        return self.source.line_of(string.start if string else finding.start)

    def names(self, line: int, code: str) -> bool:
        return (line, code) in self._excused

    def cover(self, finding: Finding) -> bool:
        can_be_excused = finding.severity is not Severity.ERROR and finding.end > 0
        return can_be_excused and self.names(self.line_of(finding), finding.code)

    def addition(self, finding: Finding, newline: str) -> Fix | None:
        """None where the line has no room for a comment, above it or at its end."""
        line, title = self.line_of(finding), f"Ignore {finding.code} on this line"
        if present := next((e for e in self.all if e.line == line and e.names), None):
            end = present.names[-1][1].end
            return Fix(title, (Edit(end, end, f", {finding.code}"),))
        start, end = self.source.line_span(line)
        comment = f"// bicepvm: ignore[{finding.code}]"
        if not (_around(self._strings, start) or _around(self._comments, start)):
            text = self.source.text[start:end]
            indent = text[: len(text) - len(text.lstrip(" \t"))]
            return Fix(title, (Edit(start, start, indent + comment + newline),))
        if _around(self._strings, end) or _around(self._comments, end - 1):
            return None
        return Fix(title, (Edit(end, end, f" {comment}"),))

    def removal(self, excuse: Suppression, index: int) -> Edit:
        """Of one name, or of the whole comment with its last."""
        first = max(index - 1, 0)
        spans = [span for _, span in excuse.names[first : first + 2]]
        if index > 0:
            return Edit(spans[0].end, spans[1].end, "")
        if len(spans) > 1:
            return Edit(spans[0].start, spans[1].start, "")
        source, (start, end) = self.source, excuse.comment
        line = source.line_of(start)
        line_start = source.line_starts[line]
        if self._stands_alone(excuse.comment) and line + 1 < len(source.line_starts):
            return Edit(line_start, source.line_starts[line + 1], "")
        return Edit(line_start + len(source.text[line_start:start].rstrip(" \t")), end, "")


def _around(spans: list[Span], offset: int) -> Span | None:
    before = bisect_right(spans, (offset, 0))
    return spans[before - 1] if before and offset < spans[before - 1].end else None
