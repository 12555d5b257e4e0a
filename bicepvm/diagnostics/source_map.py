"""A built template's text, with the way back from each part of it to the file that it came from."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from bicepvm.diagnostics.finding import Edit, Finding, Fix
from bicepvm.diagnostics.source_secrets import NO_SECRETS, SourceSecrets
from bicepvm.text import Source, Span, Spanned

# Every name that a build makes has this in it.
NAME_JOINT = "__"


class Likeness(Enum):
    """What a segment is to the text that it came from."""

    COPY = auto()
    # It says the same in other words, as a new name or an escape does.
    REWORDED = auto()
    # We added it, for the sake of that text.
    ADDED = auto()


class CallSite(NamedTuple):
    """One use of a module: the file that declares it, and each argument that it is given there."""

    source: Source
    arguments: Mapping[str, Span]
    outer: "CallSite | None"


class Segment(NamedTuple):
    """A part of the built text, and the `span` of the `source` that it came from.

    `site` is the use of a module that it was written for.
    """

    text: str
    likeness: Likeness
    source: Source
    span: Span
    site: CallSite | None = None

    def origin_of(self, start: int, end: int) -> Span:
        """Where a part of its text is from."""
        if self.likeness is Likeness.COPY:
            return Span(self.span.start + start, self.span.start + min(end, len(self.text)))
        return self.span


class BuiltSource(Source):
    """`secrets` has those that each file's own declarations show."""

    def __init__(
        self, segments: list[Segment], root: Source, secrets: Mapping[Source, SourceSecrets]
    ) -> None:
        super().__init__("".join(each.text for each in segments), root.path)
        self.root = root
        self._segments, self._own_secrets = segments, secrets
        self._starts = [0]
        for each in segments[:-1]:
            self._starts.append(self._starts[-1] + len(each.text))
        self._mapped: dict[SourceSecrets, dict[Source, SourceSecrets]] = {}

    def _index_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def segment_at(self, offset: int) -> Segment:
        return self._segments[self._index_at(offset)]

    def origin(self, span: Spanned) -> tuple[Source, Span]:
        """The text that a span came from. Of one with several origins, that of its start."""
        first, last = self._index_at(span.start), self._index_at(max(span.start, span.end - 1))
        head, tail = self._part(first, span), self._part(last, span)
        source = self._segments[first].source
        if (
            self._segments[last].source is source
            and head.start <= tail.start
            and head.end <= tail.end
        ):
            return source, Span(head.start, tail.end)
        return source, head

    def _part(self, index: int, span: Spanned) -> Span:
        start = self._starts[index]
        return self._segments[index].origin_of(max(span.start - start, 0), span.end - start)

    def traced(self, finding: Finding) -> tuple[Finding, Source]:
        """The finding in the file that the user wrote."""
        if finding.end == 0:
            return finding, self.root
        source, span = self.origin(finding)
        fix = finding.fix and self._traced_fix(finding.fix, source)
        return finding._replace(start=span.start, end=span.end, fix=fix), source

    def _traced_fix(self, fix: Fix, source: Source) -> Fix | None:
        """A fix survives if it edits only copied text of that file, and writes no name of ours."""
        edits = []
        for start, end, text in fix.edits:
            index = self._index_at(start)
            segment = self._segments[index]
            is_inside = end <= self._starts[index] + len(segment.text)
            is_copy = segment.likeness is Likeness.COPY and segment.source is source
            if not (is_inside and is_copy) or NAME_JOINT in text:
                return None
            edits.append(Edit(*self._part(index, Span(start, end)), text))
        return fix._replace(edits=tuple(edits))

    def secrets_in(self, source: Source, secrets: SourceSecrets) -> SourceSecrets:
        """What to mask in one of the files, given the `secrets` of the built text."""
        if secrets not in self._mapped:
            spans = defaultdict(list)
            for span in secrets.spans:
                for index in range(self._index_at(span.start), self._index_at(span.end - 1) + 1):
                    if self._segments[index].likeness is not Likeness.ADDED:
                        spans[self._segments[index].source].append(self._part(index, span))
            self._mapped[secrets] = {
                each: SourceSecrets(spans[each], secrets.strings)
                | self._own_secrets.get(each, NO_SECRETS)
                for each in {*spans, *self._own_secrets}
            }
        return self._mapped[secrets].get(source, NO_SECRETS)


def written_at(source: Source, span: Spanned) -> tuple[Source, Span]:
    """A span of a template, built or not, in the file that the user wrote."""
    if isinstance(source, BuiltSource):
        return source.origin(span)
    return source, Span(span.start, span.end)
