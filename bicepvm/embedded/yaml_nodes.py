"""A YAML document as nodes that know their place in its text."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from bicepvm.catalog.setting_fit import PLACEHOLDER_STARTS
from bicepvm.text import lookalike_advice

PLAIN: Final = "plain"
QUOTED: Final = "quoted"  # Block scalars too: whatever is text for certain.
MAP: Final = "map"
LIST: Final = "list"
OPAQUE: Final = "opaque"  # An alias, which is never expanded, or a tagged scalar.

DEEPEST: Final = 100
# Stands in the text for a value that is unknown or secret.
STAND_IN: Final = "__unknown__"


class Yaml:
    """A map's `parts` are its keys and values in turn. A collection's span is where it starts."""

    __slots__ = ("end", "kind", "parts", "start", "text")

    def __init__(
        self, kind: str, start: int, end: int, text: str = "", parts: Sequence["Yaml"] = ()
    ) -> None:
        self.kind, self.start, self.end, self.text, self.parts = kind, start, end, text, parts

    @property
    def is_null(self) -> bool:
        return self.kind == PLAIN and self.text in ("", "~", "null", "Null", "NULL")

    @property
    def is_fixed(self) -> bool:
        """Whether it is a scalar that is not filled in later, by the template or the product."""
        marks = (*PLACEHOLDER_STARTS, STAND_IN)
        return self.kind in (PLAIN, QUOTED) and not any(each in self.text for each in marks)

    def entries(self) -> Iterator[tuple["Yaml", "Yaml"]]:
        parts = self.parts if self.kind == MAP else ()
        in_turn = iter(parts)
        return zip(in_turn, in_turn)  # noqa: B905 (a keyword triples the cost of the call)

    def get(self, key: str) -> "Yaml | None":
        for each, value in self.entries():
            if each.text == key:
                return value
        return None


class YamlIssue(NamedTuple):
    """Something wrong at `text[start:end]`. `better` is what to write there instead."""

    rule: str
    message: str
    start: int
    end: int
    better: str = ""
    is_likely: bool = True


def misread_plain_scalar(text: str) -> str:
    """What to say of a value that is valid YAML only because a look-alike counts as text."""
    if text.isascii() or not re.match("[\u2018\u201c].*[\u2019\u201d]$|\xa0|[\\w.-]+:\xa0", text):
        return ""
    odd = text[0] if not text[0].isascii() else "\xa0"
    return f"YAML reads a look-alike character here as part of the text.{lookalike_advice(odd)}"
