"""Suppressions, the `// bicepvm: ignore[a, b]` comments: reading, applying and writing them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bicepvm.check.codes import CodeRegistry
from bicepvm.diagnostics import ignore_codes as codes
from bicepvm.diagnostics.finding import Edit, Finding, Fix, Severity
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import Speller
from bicepvm.project.config import Config
from bicepvm.syntax import tokens
from bicepvm.syntax.lexer import tokenize
from bicepvm.text import LoadedSource, Source, Span

_OPENING = r"(?://|#)[ \t]*bicepvm[ \t]*:[ \t]*ignore\b[ \t]*(?:\[(?P<names>[^\]]*)\])?"
_PIECES = (tokens.HEAD, tokens.MIDDLE, tokens.TAIL)

# Whether a warning, by its code, could arise in another run although it did not in this one.
MayArise = Callable[[str], bool]


class Suppression(NamedTuple):
    """One comment. `line` is the line that it applies to. A malformed one has no `names`."""

    comment: Span
    line: int
    names: list[tuple[str, Span]]
    has_reason: bool


class Suppressions:
    """The suppressions of one file."""

    def __init__(self, source: Source) -> None:
        self.source = source
        lexed = (
            _comments_of_yaml(source.text)
            if isinstance(source, LoadedSource)
            else tokenize(source.text)
        )
        self._comments = lexed.comments
        self._strings = [
            Span(start, end)
            for kind, start, end in zip(lexed.kinds, lexed.starts, lexed.ends, strict=False)
            if kind == tokens.MULTILINE or (kind in _PIECES and "\n" in source.text[start:end])
        ]
        self.all: list[Suppression] = []
        # Other comments may stand between a suppression and its line.
        leads_to: dict[int, int] = {}
        for comment in reversed(lexed.comments):
            line = source.line_of(comment.start)
            if self._stands_alone(comment):
                below = source.line_of(comment.end) + 1
                leads_to[line] = leads_to.get(below, below)
            if found := re.compile(_OPENING).match(source.text, *comment):
                words = re.compile(r"[^\s,]+").finditer(source.text, *found.span("names"))
                names = [(each[0], Span(*each.span())) for each in words]
                has_reason = any(map(str.isalnum, source.text[found.end() : comment.end]))
                self.all.append(Suppression(comment, leads_to.get(line, line), names, has_reason))
        self._suppressed = {(each.line, name) for each in self.all for name, _ in each.names}
        self._lines = {each.line for each in self.all}

    def _stands_alone(self, comment: Span) -> bool:
        source = self.source
        start = source.line_starts[source.line_of(comment.start)]
        end = source.line_span(source.line_of(comment.end)).end
        blank = re.compile(r"[ \t]*").fullmatch
        return bool(
            blank(source.text, start, comment.start) and blank(source.text, comment.end, end)
        )

    def line_of(self, finding: Finding) -> int:
        """A finding's line. No comment can stand in a multi-line string, so that is its first."""
        string = _around(self._strings, finding.start)
        return self.source.line_of(string.start if string else finding.start)

    def names(self, line: int, code: str) -> bool:
        """Whether a comment names the code for this line."""
        return (line, code) in self._suppressed

    def cover(self, finding: Finding) -> bool:
        """Whether a comment suppresses the finding."""
        can_be_suppressed = finding.severity is not Severity.ERROR and finding.end > 0
        return can_be_suppressed and self.names(self.line_of(finding), finding.code)

    def lacks_reason(self, finding: Finding) -> bool:
        """Whether no comment that names the finding says why."""
        return not any(
            each.has_reason and any(name == finding.code for name, _ in each.names)
            for each in self.all
            if each.line == self.line_of(finding)
        )

    def would_shift(self, fix: Fix) -> bool:
        """Whether a fix joins or empties a suppressed line, which changes what is suppressed."""
        source = self.source
        for start, end, text in fix.edits:
            first, last = source.line_of(start), source.line_of(max(start, end - 1))
            if self._lines.isdisjoint(range(first, last + 1)):
                continue
            begins_line = not source.text[source.line_starts[first] : start].strip()
            if source.line_of(end) > first or (begins_line and not text):
                return True
        return False

    def addition(self, finding: Finding, newline: str) -> Fix | None:
        """The fix that suppresses a finding, or None if its line has no room for a comment."""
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

    def removal(self, suppression: Suppression, index: int) -> Edit:
        """The edit that removes one name, or the whole comment if that is its only one."""
        first = max(index - 1, 0)
        spans = [span for _, span in suppression.names[first : first + 2]]
        if index > 0:
            return Edit(spans[0].end, spans[1].end, "")
        if len(spans) > 1:
            return Edit(spans[0].start, spans[1].start, "")
        source, (start, end) = self.source, suppression.comment
        line = source.line_of(start)
        line_start = source.line_starts[line]
        if self._stands_alone(suppression.comment) and line + 1 < len(source.line_starts):
            return Edit(line_start, source.line_starts[line + 1], "")
        return Edit(line_start + len(source.text[line_start:start].rstrip(" \t")), end, "")


def _comments_of_yaml(text: str) -> tokens.Tokens:
    comments = [Span(*each.span()) for each in re.finditer(r"(?<!\S)#[^\r\n]*", text)]
    return tokens.Tokens([], [], [], [], comments, [])


def visible(
    findings: list[Finding], source: Source, config: Config, may_arise: MayArise | None = None
) -> list[Finding]:
    """The findings that a file's suppressions, and then the project's levels, leave to be shown.

    With `may_arise`, the suppressions that are unused are reported too.
    """
    registry = CodeRegistry(config)
    # Most files have none, and are spared a second pass of the lexer.
    if "bicepvm" in source.text and "ignore" in source.text:
        suppressions = Suppressions(source)
        unused = list(_unused(suppressions, findings, registry, may_arise)) if may_arise else []
        unexplained = [
            each._replace(text=Phrase(codes.NEEDS_REASON, problem=each.text))
            for each in findings
            if each.code in registry.policies and suppressions.cover(each)
            if suppressions.lacks_reason(each)
        ]
        findings = [e for e in findings if not suppressions.cover(e)] + unexplained + unused
    return registry.apply_levels(findings)


def _unused(
    suppressions: Suppressions, findings: list[Finding], registry: CodeRegistry, may_arise: MayArise
) -> Iterator[Finding]:
    """A warning for each comment, or name in one, that suppresses none of the file's findings."""
    used = {(suppressions.line_of(each), each.code) for each in findings}
    speller = Speller()
    for each in suppressions.all:
        if suppressions.names(each.line, codes.UNUSED_IGNORE.id):
            continue
        if not each.names:
            yield codes.MALFORMED.at(each.comment)
        for index, (name, span) in enumerate(each.names):
            # One that slipped off its line should be moved, so removal is not `safe`.
            removal = Fix("Remove it", (suppressions.removal(each, index),))
            if name in registry.warnings:
                if (each.line, name) not in used and not may_arise(name):
                    yield codes.UNUSED.at(span, line=each.line + 1, name=name, fix=removal)
            elif error := registry.find_error(name):
                yield codes.IS_ERROR.at(span, name=error.id, fix=removal)
            else:
                hint, fix = speller.suggest(name, span, registry.warnings)
                yield codes.UNKNOWN.at(span, hint=hint, fix=fix or removal)


def _around(spans: list[Span], offset: int) -> Span | None:
    """The one of the sorted spans that has the offset inside it."""
    before = bisect_right(spans, (offset, 0))
    return spans[before - 1] if before and offset < spans[before - 1].end else None
