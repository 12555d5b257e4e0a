"""One thing that completion offers."""

import re
from dataclasses import dataclass
from typing import Final

from bicepvm.text import Span

# Lower ranks sort first.
BEST: Final = 0
FITTING: Final = 1
DECLARED: Final = 2
BUILT_IN: Final = 3

_PLACEHOLDER = r"\\([\\$}])|\$\d+|\$\{\d+:((?:[^\\}]|\\.)*)\}|\$\{\d+\|([^,|]*)[^}]*\}"


@dataclass(frozen=True, slots=True)
class Offer:
    """`kind` names an LSP completion kind. `snippet` is what to insert, if not the label."""

    label: str
    kind: str
    rank: int
    snippet: str = ""
    detail: str = ""
    documentation: str = ""
    # Whether there is more to choose where the cursor lands.
    retrigger: bool = False
    # How many characters before the word it replaces as well.
    reaches_back: int = 0


@dataclass(frozen=True, slots=True)
class Completion:
    """`text` replaces `span`; `plain_text` does where snippets are not understood."""

    label: str
    kind: str
    span: Span
    text: str
    is_snippet: bool
    plain_text: str
    detail: str
    documentation: str
    filter_text: str
    rank: int
    retrigger: bool


def escaped(text: str) -> str:
    """Text for a snippet, in which it must stay text."""
    return re.sub(r"[\\$}]", r"\\\g<0>", text)


def placed(offer: Offer, word: Span, text: str, indent: str) -> Completion:
    span = Span(word.start - offer.reaches_back, word.end)
    newline = "\r\n" if text.endswith("\r", 0, max(text.find("\n"), 0)) else "\n"
    plain = _plain(offer.snippet).replace("\t", "  ").replace("\n", newline + indent)
    is_quoted = text.startswith("'", word.start) and word.end > word.start
    bare = offer.label if is_quoted else offer.label.strip("'")
    return Completion(
        label=offer.label,
        kind=offer.kind,
        span=span,
        text=offer.snippet or offer.label,
        is_snippet=bool(offer.snippet),
        plain_text=plain or offer.label,
        detail=offer.detail,
        documentation=offer.documentation,
        filter_text=text[span.start : word.start] + bare,
        rank=offer.rank,
        retrigger=offer.retrigger,
    )


def _plain(snippet: str) -> str:
    return re.sub(_PLACEHOLDER, lambda m: m[1] or _plain(m[2] or "") or m[3] or "", snippet)
