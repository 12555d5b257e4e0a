"""Values to and from plain Python data, the form that JSON and the public API use."""

import math
from collections.abc import Mapping
from typing import TypeAlias

from bicepvm import limits
from bicepvm.model.budget import EvaluationError, within_string_limit
from bicepvm.model.strings import upper, well_formed
from bicepvm.model.values import HIDDEN_TEXT, UNKNOWN_TEXT, Array, Object, Secret, Unknown, Value

Plain: TypeAlias = bool | int | float | str | list["Plain"] | dict[str, "Plain"] | None


def to_plain(value: Value) -> Plain:
    """The value as data that is safe to show: secrets and unknowns become placeholders."""
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, Object):
        return {well_formed(key): to_plain(item) for key, item in value.entries.items()}
    if isinstance(value, Array):
        return [to_plain(item) for item in value.items]
    if isinstance(value, Secret):
        return HIDDEN_TEXT
    return UNKNOWN_TEXT if isinstance(value, Unknown) else value


def from_plain(data: object, depth: int = 0) -> Value:
    """The data as a value. If no template can hold it, an `EvaluationError` that quotes none."""
    if data is None or isinstance(data, bool):
        return data
    if isinstance(data, str):
        return within_string_limit(str(data))
    if isinstance(data, int):
        if not limits.INT_MIN <= data <= limits.INT_MAX:
            raise EvaluationError("A number does not fit in a 64-bit integer.")
        return int(data)
    if isinstance(data, float) and math.isfinite(data):
        return data
    if depth >= limits.VALUE_DEPTH:
        raise EvaluationError(f"The value nests more than {limits.VALUE_DEPTH} levels deep.")
    if isinstance(data, list | tuple):
        return Array([from_plain(item, depth + 1) for item in data])
    if isinstance(data, Mapping) and all(isinstance(key, str) for key in data):
        if len({upper(key) for key in data}) < len(data):
            raise EvaluationError("An object has two keys that differ only in case.")
        return Object({key: from_plain(item, depth + 1) for key, item in data.items()})
    raise EvaluationError(f"This Python {type(data).__name__} is not a JSON value.")
