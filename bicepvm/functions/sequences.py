"""Functions on arrays, most of which take strings as well."""

from collections.abc import Hashable

from bicepvm.functions import result_types
from bicepvm.functions.calls import has_unknown
from bicepvm.functions.conversion import text_of
from bicepvm.functions.registry import Context, Parameter, structural_function
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.choices import first_not_null
from bicepvm.model.equality import equal, identity
from bicepvm.model.strings import utf16_length, utf16_slice
from bicepvm.model.values import (
    HIDDEN,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    describe_kind,
    kind_of,
    marks_of,
    reveal_all,
    unfold,
    unknown_from,
)

_SEQUENCE = Parameter("value", kinds.STRING | kinds.ARRAY)
_COUNT = Parameter("count", kinds.INT)
_SIZED = kinds.STRING | kinds.CONTAINER


def joined(arrays: list[Array], budget: Budget) -> Array:
    budget.spend(sum(len(each.items) for each in arrays) // 4)
    return Array([item for each in arrays for item in each.items])


def identity_of(item: Value, budget: Budget) -> Hashable:
    """A key that equal items share, whether or not they are secret."""
    budget.spend(1 + (item.size if isinstance(item, Array | Object | Secret) else 0))
    return identity(reveal_all(item), budget)


@structural_function(
    "concat",
    Parameter("values", kinds.STRING | kinds.INT | kinds.BOOL | kinds.ARRAY, repeated=True),
    summary="Joins strings into one string, or arrays into one array.",
    example="concat([514], [1514]) == [514, 1514]",
    returns=result_types.concatenation,
)
def concat(context: Context, *values: Value) -> Value:
    arrays = [each for each in values if isinstance(each, Array)]
    if not arrays:
        return context.budget.join([text_of(each, context.budget) for each in values])
    if len(arrays) < len(values):
        raise EvaluationError("concat() joins either arrays or text, not a mix of the two.")
    return joined(arrays, context.budget)


@structural_function(
    "length",
    Parameter("value", _SIZED),
    summary="The number of an array's items, an object's keys or a string's UTF-16 units.",
    example="length('syslog') == 6",
    returns=types.INT,
    carries_text=False,
)
def length(context: Context, value: str | Array | Object) -> int:
    if isinstance(value, str):
        context.budget.read(value)
        return utf16_length(value)
    return len(value.items if isinstance(value, Array) else value.entries)


@structural_function(
    "empty",
    Parameter("value", _SIZED | kinds.NULL),
    summary="Whether a string, an array or an object has nothing in it. Null is empty too.",
    example="empty([])",
    returns=types.BOOL,
)
def empty(context: Context, value: str | Array | Object | None) -> bool:
    if isinstance(value, Array | Object):
        return length(context, value) == 0
    return not value


@structural_function(
    "contains",
    Parameter("container", _SIZED),
    Parameter("wanted"),
    summary="Whether a string has this text, an array this item, or an object this key. "
    "Only keys ignore case.",
    example="contains(['udp', 'tcp'], 'tcp')",
    returns=types.BOOL,
)
def contains(context: Context, container: str | Array | Object, wanted: Value) -> Value:
    if not isinstance(container, Array) and not kind_of(wanted) & kinds.STRING:
        raise EvaluationError(
            f"contains() looks for a string in {describe_kind(container)}, "
            f"not for {describe_kind(wanted)}."
        )
    # An object's values play no part.
    read = (wanted,) if isinstance(container, Object) else (container, wanted)
    if has_unknown(*read):
        return unknown_from(types.BOOL, read)
    hidden = any(marks_of(each) & HIDDEN for each in read)
    if hidden:
        context.budget.spend(sum(each.size for each in read if isinstance(each, Array | Object)))
    found = _holds(context.budget, container, reveal_all(wanted))
    return conceal(found, secure=False) if hidden else found


def _holds(budget: Budget, container: str | Array | Object, wanted: Value) -> bool:
    if isinstance(container, Array):
        budget.spend(len(container.items))
        return any(equal(reveal_all(item), wanted, budget) for item in container.items)
    assert isinstance(wanted, str)
    if isinstance(container, str):
        budget.read(container)
        return wanted in container
    budget.fold([wanted])
    return container.spelling(wanted) is not None


@structural_function(
    "array",
    Parameter("value"),
    summary="An array as it is; anything else as the only item of an array.",
    example="array('udp') == ['udp']",
    returns=types.ARRAY,
)
def array(context: Context, value: Value) -> Value:
    if not kind_of(value) & kinds.ARRAY:
        return Array([value])
    return unknown_from(types.ARRAY, [value]) if isinstance(value, Unknown) else value


def _slice(budget: Budget, value: str | Array, start: int, end: int | None) -> Value:
    if isinstance(value, str):
        budget.read(value)
        return utf16_slice(value, start, end)
    items = value.items[start:end]
    budget.spend(len(items) // 4)
    return Array(items)


@structural_function(
    "first",
    _SEQUENCE,
    summary="An array's first item (null if it has none), or a string's first character.",
    example="first([514, 1514]) == 514",
    returns=result_types.one_item,
)
def first(context: Context, value: str | Array) -> Value:
    if isinstance(value, str):
        return utf16_slice(value[:1], 0, 1)
    return value.items[0] if value.items else None


@structural_function(
    "last",
    _SEQUENCE,
    summary="An array's last item (null if it has none), or a string's last character.",
    example="last([514, 1514]) == 1514",
    returns=result_types.one_item,
)
def last(context: Context, value: str | Array) -> Value:
    if isinstance(value, str):
        return utf16_slice(value[-1:], -1)
    return value.items[-1] if value.items else None


@structural_function(
    "take",
    _SEQUENCE,
    _COUNT,
    summary="The first items of an array, or characters of a string: as many as there are.",
    example="take('firewall', 4) == 'fire'",
    returns=result_types.part,
)
def take(context: Context, value: str | Array, count: int) -> Value:
    return _slice(context.budget, value, 0, max(count, 0))


@structural_function(
    "skip",
    _SEQUENCE,
    _COUNT,
    summary="An array or a string without its first items or characters.",
    example="skip('firewall', 4) == 'wall'",
    returns=result_types.part,
)
def skip(context: Context, value: str | Array, count: int) -> Value:
    return _slice(context.budget, value, max(count, 0), None)


@structural_function(
    "flatten",
    Parameter("arrays", kinds.ARRAY),
    summary="Joins an array of arrays into one array.",
    example="flatten([[514], [1514]]) == [514, 1514]",
    returns=result_types.flattened,
)
def flatten(context: Context, arrays: Array) -> Value:
    context.budget.spend(len(arrays.items))
    for each in arrays.items:
        if not kind_of(each) & kinds.ARRAY:
            raise EvaluationError(f"flatten() takes arrays, but an item is {describe_kind(each)}.")
        if isinstance(each, Secret):
            context.budget.spend(each.size)
    known = [each for each in map(unfold, arrays.items) if isinstance(each, Array)]
    if len(known) < len(arrays.items):
        return unknown_from(types.ARRAY, [arrays], whole=False)
    return joined(known, context.budget)


@structural_function(
    "coalesce",
    Parameter("values", repeated=True),
    summary="The first value that is not null.",
    example="coalesce(null, 514) == 514",
    returns=result_types.first_not_null,
)
def coalesce(context: Context, *values: Value) -> Value:
    return first_not_null(values)


@structural_function(
    "any",
    Parameter("value"),
    summary="The value as it is, with its type unchecked.",
    example="any(514) == 514",
)
def any_(context: Context, value: Value) -> Value:
    return value
