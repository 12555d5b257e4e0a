"""Writes values as Bicep text: exactly, for a file, or as a short preview, for a reader."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from bicepvm import limits
from bicepvm.model.strings import is_identifier, key_text, quote
from bicepvm.model.values import HIDDEN, HIDDEN_TEXT, Array, Object, Secret, Unknown, Value
from bicepvm.text import shorten


class Expression(NamedTuple):
    """Bicep text that stands among data, and is written as it is."""

    text: str


Data: TypeAlias = (
    Expression | bool | int | float | str | Sequence["Data"] | Mapping[str, "Data"] | None
)

# A ''' string has no escapes, so it cannot hold its delimiter, nor what Git or an editor would
# change or hide: CR, other control codes, and marks that reorder text.
_NEEDS_ESCAPES = r"'''|[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
# Values may nest deeper than source text may, so what lies below this goes through json().
_DEEPEST_LITERAL = limits.WRITTEN_NESTING - 16
_PREVIEW_ITEMS = 12
_PREVIEW_WIDTH = 72


def string_text(text: str) -> str:
    """The text as a Bicep string, on several lines if it has several and needs no escapes."""
    if "\n" in text.strip("\n") and not re.search(_NEEDS_ESCAPES, text):
        # The lexer drops a ''' string's first line break.
        return f"'''\n{text}'''"
    return quote(text)


def bicep_text(data: Data, indent: str | None = "", unit: str = "  ") -> str:
    """Bicep text that evaluates to exactly the data.

    `indent` is that of the line on which it starts, and each level adds a `unit`. With an indent
    of None, arrays and objects stay on one line.
    """
    if isinstance(data, Expression):
        return data.text
    if isinstance(data, str):
        return string_text(data)
    if isinstance(data, float):
        return f"json('{data!r}')"
    if data is None or isinstance(data, int):
        return json.dumps(data)
    if indent and indent.count(unit) >= _DEEPEST_LITERAL and not _holds_expression(data):
        return f"json({quote(json.dumps(data))})"
    inner = None if indent is None else indent + unit
    if isinstance(data, Mapping):
        return _enclose("{}", property_texts(data, inner, unit), indent, unit)
    return _enclose("[]", [bicep_text(item, inner, unit) for item in data], indent, unit)


def property_texts(properties: Mapping[str, Data], indent: str | None, unit: str) -> list[str]:
    """Each property as `key: value`."""
    return [f"{key_text(k)}: {bicep_text(v, indent, unit)}" for k, v in properties.items()]


def preview_text(value: Value, depth: int = 3, longest: int = 200) -> str:
    """The value cut short, with its secrets hidden.

    `depth` is how many levels are spelt out, and `longest` how much of a string.
    """
    if isinstance(value, Secret):
        return HIDDEN_TEXT
    if isinstance(value, Unknown):
        return HIDDEN_TEXT if value.marks & HIDDEN else "(not known yet)"
    if isinstance(value, str):
        return quote(shorten(value, longest))
    if isinstance(value, Array):
        if depth == 0 and value.items:
            return "[…]"
        items = [preview_text(each, depth - 1, 60) for each in value.items[:_PREVIEW_ITEMS]]
        return _enclose_preview("[]", items, len(value.items))
    if isinstance(value, Object):
        if depth == 0 and value.entries:
            return "{…}"
        entries = [
            f"{preview_key(key)}: {preview_text(item, depth - 1, 60)}"
            for key, item in islice(value.entries.items(), _PREVIEW_ITEMS)
        ]
        return _enclose_preview("{}", entries, len(value.entries))
    return json.dumps(value)


def preview_key(key: str) -> str:
    return key if is_identifier(key) else quote(shorten(key))


def _enclose(brackets: str, parts: list[str], indent: str | None, unit: str = "  ") -> str:
    """The parts between the two brackets: each on its own line, or all on one without `indent`."""
    opening, closing = brackets[0], brackets[1]
    if not parts:
        return brackets
    if indent is None:
        padding = " " if opening == "{" else ""
        return opening + padding + ", ".join(parts) + padding + closing
    lines = "".join(f"\n{indent}{unit}{each}" for each in parts)
    return f"{opening}{lines}\n{indent}{closing}"


def _enclose_preview(brackets: str, parts: list[str], total: int) -> str:
    """As many of the parts as there is room for, and how many of the `total` are left out."""
    shown, length = [], 0
    for part in parts:
        if length > _PREVIEW_WIDTH * _PREVIEW_ITEMS:
            break
        shown.append(part)
        length += len(part)
    if total > len(shown):
        shown.append(f"… {total - len(shown):,} more")
    line = _enclose(brackets, shown, None)
    if len(line) <= _PREVIEW_WIDTH and "\n" not in line:
        return line
    return _enclose(brackets, [each.replace("\n", "\n  ") for each in shown], "")


def _holds_expression(data: Data) -> bool:
    if isinstance(data, Mapping):
        return any(map(_holds_expression, data.values()))
    if isinstance(data, Sequence) and not isinstance(data, str):
        return any(map(_holds_expression, data))
    return isinstance(data, Expression)
