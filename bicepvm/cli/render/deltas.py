"""A resource's changed properties: before and after, and a line diff for long text."""

import json
import re
from collections.abc import Iterator

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.cli.output import Line, Segment
from bicepvm.cli.render.line_diff import LineMatcher
from bicepvm.deploy.reports import Delta, DeltaKind
from bicepvm.model.plain import Plain
from bicepvm.model.strings import key_text, quote
from bicepvm.model.values import HIDDEN_TEXT, UNKNOWN_TEXT

_SIGNS = {
    DeltaKind.ADD: ("+", "green"),
    DeltaKind.REMOVE: ("-", "red"),
    DeltaKind.CHANGE: ("~", "yellow"),
}
_INDENT = " " * 6
_WIDEST_PATH = 44
_WIDEST_VALUE = 72
CONTEXT_LINES = 2


def label_of(path: str, type_name: str) -> str:
    """A path without the `properties.` that all have, where no other property is then meant."""
    resource_type = RESOURCE_TYPES.get(type_name)
    if resource_type is None:
        return path
    label = path.removeprefix("properties.")
    setting = label.removeprefix("properties.")
    return label if resource_type.find(re.split(r"[.\[]", setting)[0]) else setting


def delta_lines(
    deltas: list[Delta], type_name: str, context: int = CONTEXT_LINES
) -> Iterator[Line]:
    """`context` is how many unchanged lines stand around each change of a long text."""
    labels = [each.wording.label or label_of(each.path, type_name) for each in deltas]
    width = max((len(each) for each in labels if len(each) <= _WIDEST_PATH), default=0)
    for delta, path in zip(deltas, labels, strict=True):
        _, before, after, source = delta.wording
        origin = (f" {source}" if source else "", "dim")
        sign, colour = _SIGNS[delta.kind]
        head: list[Segment] = [_INDENT, (f"{sign} ", colour), f"{path}: ".ljust(width + 2)]
        if before and after:
            yield *head, (before, "red"), (" -> ", "dim"), (after, "green")
        elif before or after:
            yield *head, (before or after, colour)
        elif (_has_lines(delta.before) or _has_lines(delta.after)) and _is_text(delta):
            yield *head[:2], f"{path}:"
            yield from _text_diff(str(delta.before or ""), str(delta.after or ""), context)
        elif delta.kind is DeltaKind.CHANGE:
            old, new = _value(delta.before, "red"), _value(delta.after, "green")
            yield *head, old, (" -> ", "dim"), new, origin
        else:
            value = delta.after if delta.kind is DeltaKind.ADD else delta.before
            first, *rest = _folded(value)
            yield *head, (first, colour) if rest else _value(value, colour), origin
            yield from ((_INDENT, "  ", (each, colour)) for each in rest)


def _has_lines(value: Plain) -> bool:
    return isinstance(value, str) and "\n" in value.rstrip("\r\n")


def _is_text(delta: Delta) -> bool:
    sides = [each for each in (delta.before, delta.after) if each is not None]
    return all(isinstance(each, str) and each not in (HIDDEN_TEXT, UNKNOWN_TEXT) for each in sides)


def _value(value: Plain, colour: str) -> Segment:
    return value_text(value), "italic cyan" if value in (HIDDEN_TEXT, UNKNOWN_TEXT) else colour


def value_text(value: Plain) -> str:
    """A value on one line, as a template would write it."""
    if isinstance(value, str):
        return value if value in (HIDDEN_TEXT, UNKNOWN_TEXT) else quote(value)
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, dict):
        entries = ", ".join(f"{key_text(key)}: {value_text(item)}" for key, item in value.items())
        return f"{{ {entries} }}" if value else "{}"
    return str(value) if type(value) is int else json.dumps(value)


def _folded(value: Plain, prefix: str = "") -> list[str]:
    """A value's lines: one if it fits, or else one for each item."""
    text = value_text(value)
    if len(text) <= _WIDEST_VALUE or not isinstance(value, list | dict):
        return [prefix + text]
    if isinstance(value, list):
        inner = [line for item in value for line in _folded(item)]
    else:
        inner = [
            line for key, item in value.items() for line in _folded(item, f"{key_text(key)}: ")
        ]
    return [prefix + text[0], *(f"  {line}" for line in inner), text[-1]]


def _lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _text_diff(before: str, after: str, context: int) -> Iterator[Line]:
    """A line diff. The bar keeps a YAML list's dash from being read as a removal."""
    old, new = _lines_of(before), _lines_of(after)

    def row(sign: str, text: str, style: str) -> Line:
        return _INDENT, "  ", (f"{sign} | {text}", style)

    if old == new:
        what = "a secret differs" if before == after else "the line breaks differ"
        yield row(" ", f"(only {what})", "dim")
        return
    shown = 0
    for group in LineMatcher(old, new).get_grouped_opcodes(context):
        if group[0][1] > shown:
            yield row(" ", "...", "dim")
        for tag, old_start, shown, new_start, new_end in group:
            if tag == "equal":
                yield from (row(" ", each, "dim") for each in old[old_start:shown])
            else:
                yield from (row("-", each, "red") for each in old[old_start:shown])
                yield from (row("+", each, "green") for each in new[new_start:new_end])
    if shown < len(old):
        yield row(" ", "...", "dim")
