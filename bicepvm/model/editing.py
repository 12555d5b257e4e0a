"""Copies of values with a part changed."""

from bicepvm.model.paths import Path
from bicepvm.model.values import Array, Object, Value


def replaced(value: Value, path: Path, part: Value) -> Value:
    """The value as it is, if it has nothing at the path."""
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
