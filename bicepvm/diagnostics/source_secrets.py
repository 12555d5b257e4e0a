"""Where a file's text holds secrets: a result of its analysis, which every quotation needs."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from bicepvm.text import Source, Span, Spanned, merged


class SourceSecrets:
    """The `spans` of one file that no quotation may show. It never changes: join two with `|`.

    `strings` are the values of the string literals among them, which a message may repeat.
    `outside_documents` are those that are not only credentials in a pipeline's text.
    """

    def __init__(
        self,
        spans: Iterable[Span] = (),
        strings: Iterable[str] = (),
        in_documents: Iterable[Span] = (),
    ) -> None:
        self.outside_documents = frozenset(spans)
        self.spans = self.outside_documents.union(in_documents)
        self.strings = frozenset(strings)
        self._merged = merged(self.spans)

    def __or__(self, other: SourceSecrets) -> SourceSecrets:
        if other.spans <= self.spans and other.outside_documents <= self.outside_documents:
            return self
        outside = self.outside_documents | other.outside_documents
        return SourceSecrets(outside, self.strings | other.strings, self.spans | other.spans)

    def within(self, span: Spanned) -> list[Span]:
        """Return the parts of the span that are secret, in order."""
        first = bisect_right(self._merged, span.start, key=lambda each: each.end)
        last = bisect_left(self._merged, span.end, key=lambda each: each.start)
        return [Span(max(a, span.start), min(b, span.end)) for a, b in self._merged[first:last]]

    def texts(self, source: Source) -> set[str]:
        """Return the secrets as they are written in the file."""
        return {source.text[start:end] for start, end in self.spans}


NO_SECRETS = SourceSecrets()


def all_secret(source: Source) -> SourceSecrets:
    """For a file whose analysis is not at hand, so that a secret may be anywhere in it."""
    return SourceSecrets([Span(0, len(source.text))])
