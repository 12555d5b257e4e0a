"""Reads JSON as Azure does, and the parts of it that must have a certain shape."""

from collections.abc import Iterable, Iterator, Sequence

from bicepvm import limits
from bicepvm.arm.errors import InvalidTemplateError
from bicepvm.functions.json_text import parse_json
from bicepvm.model.budget import Budget, BudgetExhaustedError, EvaluationError
from bicepvm.model.paths import Path
from bicepvm.model.values import EMPTY_OBJECT, Array, Object, Value, describe_kind
from bicepvm.text import NotTextError, decode

_STEPS = 2 * limits.WORK_STEPS


def read_object(content: bytes | str) -> Object:
    """The JSON object in a file or a request, which may have comments and line breaks in strings.

    Raises `EvaluationError`, which never quotes the content.
    """
    try:
        value = parse_json(
            decode(content) if isinstance(content, bytes) else content, Budget(_STEPS)
        )
    except NotTextError as error:
        raise EvaluationError(f"It cannot be read as text: {error}.") from None
    except BudgetExhaustedError:
        raise EvaluationError("It has too many items to read.") from None
    if not isinstance(value, Object):
        raise EvaluationError(f"It holds {describe_kind(value)}, not a JSON object.")
    return value


def _wrong(value: Value, wanted: str, place: Path) -> InvalidTemplateError:
    return InvalidTemplateError(f"This must be {wanted}, not {describe_kind(value)}.", place)


def required(holder: Object, key: str, place: Path) -> Value:
    if holder.spelling(key) is None:
        raise InvalidTemplateError(f"'{key}' is missing. Add it.", place)
    return holder.get(key)


def as_object(value: Value, place: Path) -> Object:
    if not isinstance(value, Object):
        raise _wrong(value, "an object", place)
    return value


def text_at(holder: Object, key: str, place: Path) -> str:
    value = required(holder, key, place)
    if not isinstance(value, str):
        raise _wrong(value, "a string", (*place, key))
    return value


def object_at(holder: Object, key: str, place: Path) -> Object:
    """The object under a key, or an empty one if the key is missing."""
    value = holder.get(key)
    return EMPTY_OBJECT if value is None else as_object(value, (*place, key))


def items_at(holder: Object, key: str, place: Path) -> Sequence[Value]:
    """The items of the array under a key, or none if the key is missing."""
    value = holder.get(key)
    if value is not None and not isinstance(value, Array):
        raise _wrong(value, "an array", (*place, key))
    return value.items if value else ()


def objects_in(holder: Object, key: str, place: Path) -> Iterator[tuple[Object, Path]]:
    for index, item in enumerate(items_at(holder, key, place)):
        yield as_object(item, (*place, key, index)), (*place, key, index)


def members_of(holder: Object, key: str, place: Path) -> Iterator[tuple[str, Object, Path]]:
    for name, item in object_at(holder, key, place).entries.items():
        yield name, as_object(item, (*place, key, name)), (*place, key, name)


def without(holder: Object, keys: Iterable[str]) -> Object:
    dropped = set(map(holder.spelling, keys))
    return Object({key: item for key, item in holder.entries.items() if key not in dropped})


def updated(holder: Object, changes: dict[str, Value]) -> Object:
    """A copy with these entries, each under the spelling that its key has already."""
    return Object(holder.entries | {holder.spelling(k) or k: v for k, v in changes.items()})


def with_properties(document: Object, changes: dict[str, Value]) -> Object:
    """A copy with these entries in its `properties`, unless those are no object."""
    properties = document.get("properties") or EMPTY_OBJECT
    if not isinstance(properties, Object):
        return document
    return updated(document, {"properties": updated(properties, changes)})
