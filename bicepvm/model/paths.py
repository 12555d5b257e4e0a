"""Paths: the keys and indices that lead from a value to one of its parts."""

from typing import TypeAlias

from bicepvm.diagnostics.phrase import Phrase
from bicepvm.model.strings import is_identifier, quote
from bicepvm.model.values import Array, Object, Value

Path: TypeAlias = tuple[str | int, ...]


def step_text(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if is_identifier(step) else f"[{quote(step)}]"


def path_text(path: Path) -> str:
    """As a template would write it: `properties.ports[0]['a.b']`."""
    return "".join(map(step_text, path)).removeprefix(".")


def replaced(value: Value, path: Path, part: Value) -> Value:
    """A copy of the value with `part` at the path, or the value if it has nothing there."""
    if not path:
        return part
    step = path[0]
    if isinstance(value, Object) and isinstance(step, str) and step in value.entries:
        return Object({**value.entries, step: replaced(value.entries[step], path[1:], part)})
    if isinstance(value, Array) and isinstance(step, int) and step < len(value.items):
        items = list(value.items)
        items[step] = replaced(items[step], path[1:], part)
        return Array(items)
    return value


def path_phrase(path: Path) -> Phrase:
    """The path for a message. Each key is a field, as it may have been computed from a secret."""
    wording, keys = "", {}
    for index, step in enumerate(path):
        name = f"key{index}"
        if isinstance(step, int):
            wording += step_text(step)
        elif is_identifier(step):
            wording += ".{" + name + "}"
            keys[name] = step
        else:
            wording += "[{" + name + "}]"
            keys[name] = quote(step)
    return Phrase(wording.removeprefix("."), **keys)
