"""The functions and methods of conditions: expr's plainest, and those in the product's docs."""

from collections.abc import Callable
from typing import Any, TypeVar

from bicepvm.simulation.state import is_same

Kind = TypeVar("Kind")


class WrongKindError(Exception):
    """An operand is of a kind that expr refuses."""


def require(value: Any, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise WrongKindError
    return value


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def upper(text: str) -> str:
    """As Go, which changes each letter into one: ß stays."""
    return text.upper() if text.isascii() else "".join(_one(c, c.upper()) for c in text)


def lower(text: str) -> str:
    return text.lower() if text.isascii() else "".join(c.lower()[0] for c in text)


def _one(character: str, changed: str) -> str:
    return changed if len(changed) == 1 else character


def contains(holder: Any, wanted: Any) -> bool:
    if isinstance(holder, list):
        return any(is_same(each, wanted) for each in holder)
    if not isinstance(holder, str | dict):
        raise WrongKindError
    return require(wanted, str) in holder


def _length(value: Any) -> int:
    if not isinstance(value, str | list | dict):
        raise WrongKindError
    return len(value)


def _has_field(holder: Any, path: Any) -> bool:
    for part in require(path, str).split("."):
        if not isinstance(holder, dict) or part not in holder:
            return False
        holder = holder[part]
    return True


def _of_texts(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: function(*(require(each, str) for each in values))


# By name and number of arguments. A method's first is its object.
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("len", 1): _length,
    ("lower", 1): _of_texts(lower),
    ("upper", 1): _of_texts(upper),
    ("trim", 1): _of_texts(str.strip),
    ("hasPrefix", 2): _of_texts(str.startswith),
    ("hasSuffix", 2): _of_texts(str.endswith),
    ("hasField", 2): _has_field,
}
METHODS: dict[tuple[str, int], Callable[..., Any]] = {
    ("contains", 2): contains,
    ("notcontains", 2): lambda holder, wanted: not contains(holder, wanted),
    ("containsKey", 2): lambda holder, key: contains(require(holder, dict), key),
    ("length", 1): _length,
    ("toLowerCase", 1): _of_texts(lower),
    ("startsWith", 2): _of_texts(str.startswith),
}
