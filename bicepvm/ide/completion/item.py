"""The entries of a completion list, and their snippets' text."""

import re
from typing import Final, NamedTuple

from bicepvm.diagnostics.finding import Edit
from bicepvm.text import Span, line_ending

# Lower ranks sort first. Editors sort by text, so a rank has one digit.
BEST: Final = 0
FITTING: Final = 1
DECLARED: Final = 2
BUILT_IN: Final = 3

_PLACEHOLDER = r"\\([\\$}])|\$\d+|\$\{\d+:((?:[^\\}]|\\.)*)\}|\$\{\d+\|([^,|]*)[^}]*\}"


class CompletionItem(NamedTuple):
    """One entry of a completion list."""

    label: str
    # The name of an LSP completion kind.
    kind: str
    rank: int
    # What to insert, if not the label.
    snippet: str = ""
    detail: str = ""
    documentation: str = ""
    # Whether there is more to choose where the cursor lands.
    retrigger: bool = False
    # How many characters before the word it replaces as well.
    reaches_back: int = 0
    # The word that finds it first, if its label does not begin with that.
    lead: str = ""
    # What else it writes in the file.
    declares: Edit | None = None
    # Set by `placed`: what it replaces, its text for editors without snippets, and what typing
    # is matched against.
    span: Span = Span(0, 0)
    plain_text: str = ""
    filter_text: str = ""

    @property
    def text(self) -> str:
        return self.snippet or self.label


def escaped(text: str) -> str:
    """Text for a snippet, in which it must stay text."""
    return re.sub(r"[\\$}]", r"\\\g<0>", text)


def placed(item: CompletionItem, word: Span, text: str, indent: str) -> CompletionItem:
    """The item, made to replace a word of the text on a line with this indent."""
    span = Span(word.start - item.reaches_back, word.end)
    newline = line_ending(text)
    plain = _plain(item.snippet).replace("\t", "  ").replace("\n", newline + indent)
    is_quoted = text.startswith("'", word.start) and word.end > word.start
    bare = item.label if is_quoted else item.label.strip("'")
    filter_text = text[span.start : word.start] + f"{item.lead} {bare}".lstrip()
    return item._replace(span=span, plain_text=plain or item.label, filter_text=filter_text)


def _plain(snippet: str) -> str:
    """The snippet with each tab stop replaced by its default."""
    return re.sub(_PLACEHOLDER, lambda m: m[1] or _plain(m[2] or "") or m[3] or "", snippet)
