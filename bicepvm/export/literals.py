"""Writes plain data as Bicep text that evaluates to exactly that data."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bicepvm import limits
from bicepvm.model.strings import key_text, quote


@dataclass(frozen=True)
class Expression:
    """Bicep text that stands among data, and is written as it is."""

    text: str


Data: TypeAlias = (
    Expression | bool | int | float | str | Sequence["Data"] | Mapping[str, "Data"] | None
)

# A ''' string has no escapes, so it cannot hold its delimiter, nor what Git or an editor would
# change or hide: CR, other control codes, and marks that reorder text.
_NEEDS_ESCAPES = re.compile(
    r"'''|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
# Values may nest deeper than source text may, so what lies below this goes through json().
_DEEPEST_LITERAL = limits.WRITTEN_NESTING - 16


def string_text(text: str) -> str:
    if "\n" in text.strip("\n") and not _NEEDS_ESCAPES.search(text):
        # The lexer drops a ''' string's first line break.
        return f"'''\n{text}'''"
    return quote(text)


def data_text(data: Data, depth: int = 0) -> str:
    """`depth` is how far the line on which it starts is indented."""
    if isinstance(data, Expression):
        return data.text
    if isinstance(data, str):
        return string_text(data)
    if isinstance(data, float):
        return f"json('{data!r}')"
    if data is None or isinstance(data, int):
        return json.dumps(data)
    if depth >= _DEEPEST_LITERAL and not _holds_expression(data):
        return f"json({quote(json.dumps(data))})"
    if isinstance(data, Mapping):
        opening, closing = "{", "}"
        items = [f"{key_text(key)}: {data_text(item, depth + 1)}" for key, item in data.items()]
    else:
        opening, closing = "[", "]"
        items = [data_text(item, depth + 1) for item in data]
    if not items:
        return opening + closing
    indent = "  " * depth
    return "".join([opening, *(f"\n{indent}  {each}" for each in items), f"\n{indent}{closing}"])


def _holds_expression(data: Data) -> bool:
    if isinstance(data, Mapping):
        return any(map(_holds_expression, data.values()))
    if isinstance(data, Sequence) and not isinstance(data, str):
        return any(map(_holds_expression, data))
    return isinstance(data, Expression)
