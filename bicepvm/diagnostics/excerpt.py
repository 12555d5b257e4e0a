"""The one way to quote source text. It masks literal secrets."""

import re
from functools import lru_cache
from typing import NamedTuple

from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.text import Source, Span, Spanned, merged

_MASK = "***"
_WIDEST = 160
_BLOCK = 16 * _WIDEST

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


def excerpt(source: Source, secrets: SourceSecrets, span: Spanned) -> Excerpt:
    """Return the line on which the span starts, masked, and cut short if it is very long."""
    line = source.line_of(span.start)
    whole = source.line_span(line)
    start = min(span.start, whole.end)
    end = min(span.end, whole.end, start + _WIDEST)
    shown = Span(max(whole.start, start - _WIDEST // 2), min(whole.end, end + _WIDEST // 2))
    masks = _masks(source, secrets, whole, shown)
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


def masked_text(source: Source, secrets: SourceSecrets) -> str:
    """Return the whole text, masked."""
    whole = Span(0, len(source.text))
    return _masked(source.text, whole, _masks(source, secrets, whole, whole))


def _masks(source: Source, secrets: SourceSecrets, line: Span, shown: Span) -> list[Span]:
    """The spans to mask: sorted, apart from each other, and within `shown`."""
    # Whole blocks, so that the many findings of one long line share a search.
    start = max(line.start, (shown.start // _BLOCK - 1) * _BLOCK)
    end = min(line.end, (shown.end // _BLOCK + 1) * _BLOCK)
    likely = _likely_secrets(source.text[start:end], start)
    return merged(likely.within(shown) + secrets.within(shown))


@lru_cache(maxsize=2)
def _likely_secrets(text: str, offset: int) -> SourceSecrets:
    """What looks like a secret in the part of a file that starts at `offset`."""
    spans = []
    for match in re.finditer(_LIKELY_SECRET, text):
        start, end = match.span(match.lastgroup or 0)
        if not re.fullmatch(r"\$\{[\w.]+\}|VirtualMetric/[\w/@.-]+", text[start:end]):
            spans.append(Span(offset + start, offset + end))
    return SourceSecrets(spans)


def _masked(text: str, part: Span, masks: list[Span]) -> str:
    pieces, position = [], part.start
    for mask in masks:
        if part.start <= mask.start < mask.end <= part.end:
            pieces += [text[position : mask.start], _MASK]
            position = mask.end
    return "".join(pieces) + text[position : part.end]
