"""A YAML document as nodes that know their place in its text."""

import re
from typing import Final, NamedTuple

from bicepvm.catalog.setting_fit import PLACEHOLDER_STARTS
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.text import Span, lookalike_advice

# The kinds of node.
PLAIN: Final = "plain"
QUOTED: Final = "quoted"  # Block scalars too: whatever is text for certain.
MAP: Final = "map"
LIST: Final = "list"
OPAQUE: Final = "opaque"  # An alias, which is not expanded, or a tagged scalar.

NULL_WORDS: Final = ("", "~", "null", "Null", "NULL")
# Stands in the text for a value that is unknown or secret.
STAND_IN: Final = "__unknown__"
# What a template is to replace, by custom.
PLACEHOLDER: Final = r"(?<![A-Za-z0-9])__[A-Z][A-Z0-9_]{0,60}__"
_FILLED_IN_LATER = re.compile("|".join(map(re.escape, (*PLACEHOLDER_STARTS, STAND_IN))))


class YamlNode:
    """A scalar, list, map or alias, written at `start:end`.

    `parts` are a list's items, or a map's keys and values in turn. `style` is a scalar's quote or
    block mark. `anchored` is the node that an alias names.
    """

    __slots__ = ("anchored", "end", "kind", "parts", "start", "style", "tag", "text")

    def __init__(self, kind: str, start: int, end: int, tag: str | None = None) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.tag = tag
        self.text = ""
        self.style = ""
        self.parts: list[YamlNode] = []
        self.anchored: YamlNode | None = None

    @property
    def is_collection(self) -> bool:
        return self.kind in (MAP, LIST)

    @property
    def is_null(self) -> bool:
        return self.kind == PLAIN and self.text in NULL_WORDS

    @property
    def is_fixed(self) -> bool:
        """Whether it is a scalar that is not filled in later, by the template or the product."""
        is_scalar = self.kind in (PLAIN, QUOTED)
        return is_scalar and not _FILLED_IN_LATER.search(self.text)

    @property
    def highlight(self) -> Span:
        """What a finding underlines: a scalar, or the first character of a collection."""
        return Span(self.start, self.start + 1 if self.is_collection else self.end)

    def as_list(self) -> list["YamlNode"]:
        """Return a list's items, or else the node alone."""
        return self.parts if self.kind == LIST else [self]

    def entries(self) -> list[tuple["YamlNode", "YamlNode"]]:
        """Return a map's keys with their values, repeated keys too."""
        if self.kind != MAP:
            return []
        return list(zip(self.parts[::2], self.parts[1::2], strict=True))

    def get(self, key: str) -> "YamlNode | None":
        if self.kind == MAP:
            for at in range(0, len(self.parts), 2):
                if self.parts[at].text == key:
                    return self.parts[at + 1]
        return None


class YamlIssue(NamedTuple):
    """Something wrong at a span of the YAML's text, under the code of the rule that reports it.

    `replacement` is what to write there instead. One that is not `is_likely` is only a note.
    There is none if the template declares a grok pattern of the name `unless_declared`.
    """

    rule: str
    message: Phrase
    span: Span
    replacement: str = ""
    is_likely: bool = True
    unless_declared: str = ""


def misread_plain_scalar(text: str) -> str:
    """Return a message if the value is valid only as a look-alike character counts as text."""
    if text.isascii() or not re.match("[\u2018\u201c].*[\u2019\u201d]$|\xa0|[\\w.-]+:\xa0", text):
        return ""
    odd = text[0] if not text[0].isascii() else "\xa0"
    return f"YAML reads a look-alike character here as part of the text.{lookalike_advice(odd)}"
