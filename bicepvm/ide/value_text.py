"""Values written as a template would write them, cut short, with secrets hidden."""

from itertools import islice

from bicepvm.model.strings import is_identifier, quote
from bicepvm.model.values import HIDDEN, HIDDEN_TEXT, Array, Object, Secret, Unknown, Value
from bicepvm.text import shorten

_MOST_PARTS = 12
_WIDEST_LINE = 72


def value_text(value: Value, depth: int = 3, longest: int = 200) -> str:
    """`depth` is how many levels are spelt out, and `longest` how much of a string."""
    if isinstance(value, Secret):
        return HIDDEN_TEXT
    if isinstance(value, Unknown):
        return HIDDEN_TEXT if value.marks & HIDDEN else "(not known yet)"
    if isinstance(value, str):
        return quote(shorten(value, longest))
    if isinstance(value, Array):
        if depth == 0:
            return "[…]" if value.items else "[]"
        items = [value_text(each, depth - 1, 60) for each in value.items[:_MOST_PARTS]]
        return _bracketed("[", items, len(value.items), "]")
    if isinstance(value, Object):
        if depth == 0 or not value.entries:
            return "{…}" if value.entries else "{}"
        entries = [
            f"{key if is_identifier(key) else quote(shorten(key))}: {value_text(v, depth - 1, 60)}"
            for key, v in islice(value.entries.items(), _MOST_PARTS)
        ]
        return _bracketed("{ ", entries, len(value.entries), " }")
    return "null" if value is None else str(value).lower()


def _bracketed(opener: str, parts: list[str], count: int, closer: str) -> str:
    shown, length = [], 0
    for part in parts:
        if length > _WIDEST_LINE * _MOST_PARTS:
            break
        shown.append(part)
        length += len(part)
    if count > len(shown):
        shown.append(f"… {count - len(shown):,} more")
    line = opener + ", ".join(shown) + closer
    if len(line) <= _WIDEST_LINE and "\n" not in line:
        return line
    body = "\n".join(shown).replace("\n", "\n  ")
    return f"{opener.strip()}\n  {body}\n{closer.strip()}"
