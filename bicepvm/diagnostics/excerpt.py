"""The one way to quote source text. It masks literal secrets."""

import re
from typing import NamedTuple

from bicepvm.text import Source, Span, Spanned

_MASK = "***"
_WIDEST = 160

# Catches what analysis cannot: secrets on lines that do not parse, or in comments.
_LIKELY_SECRET = r"""(?ix)
    (?:passw(?:or)?d|passphrase|pwd|secret|token|credentials?|community|session
      |connection_?string|(?:api|access|shared|private|account|secret)_?key)
    \w{0,20} ['"]? (?:[ \t]+(?:secure)?string\??)? [ \t]* (?:[:=][ \t]*|[ \t])
    (?: '(?P<single>(?:[^'\\]|\\.)+) | "(?P<double>(?:[^"\\]|\\.)+) | [‘“](?P<curly>[^’”]+) )
"""


class Excerpt(NamedTuple):
    """The first line of a span, in three parts."""

    line: int
    before: str
    marked: str
    after: str


def excerpt(source: Source, span: Spanned) -> Excerpt:
    line = source.line_of(span.start)
    whole = source.line_span(line)
    start = min(span.start, whole.end)
    end = min(span.end, whole.end, start + _WIDEST)
    shown = Span(max(whole.start, start - _WIDEST // 2), min(whole.end, end + _WIDEST // 2))
    masks = _masks(source, whole, shown)
    for mask in masks:
        # A mask is never split, which would give away where in the secret the span lies.
        start = mask.start if mask.start < start < mask.end else start
        end = mask.end if mask.start < end < mask.end else end
    before, marked, after = (
        _masked(source.text, Span(*part), masks)
        for part in ((shown.start, start), (start, end), (end, shown.end))
    )
    return Excerpt(
        line,
        f"…{before}" if shown.start > whole.start else before,
        marked,
        f"{after}…" if shown.end < whole.end else after,
    )


def masked_text(source: Source) -> str:
    whole = Span(0, len(source.text))
    return _masked(source.text, whole, _masks(source, whole, whole))


def _masks(source: Source, line: Span, shown: Span) -> list[Span]:
    """Sorted, apart from each other, and within `shown`."""
    spans = list(source.secret_spans)
    search_from = max(line.start, shown.start - 16 * _WIDEST)
    for match in re.compile(_LIKELY_SECRET).finditer(source.text, search_from, shown.end):
        value = match[match.lastgroup or 0]
        if not re.fullmatch(r"\$\{[\w.]+\}|VirtualMetric/[\w/@.-]+", value):
            spans.append(Span(*match.span(match.lastgroup or 0)))
    merged: list[Span] = []
    for start, end in sorted(s for s in spans if s.start < shown.end and s.end > shown.start):
        if merged and start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, min(end, shown.end)))
        else:
            merged.append(Span(max(start, shown.start), min(end, shown.end)))
    return merged


def _masked(text: str, part: Span, masks: list[Span]) -> str:
    pieces, position = [], part.start
    for mask in masks:
        if part.start <= mask.start < mask.end <= part.end:
            pieces += [text[position : mask.start], _MASK]
            position = mask.end
    return "".join(pieces) + text[position : part.end]
