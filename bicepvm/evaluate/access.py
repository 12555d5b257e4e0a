"""Reading a property or an item."""

from typing import Final, NoReturn

from bicepvm.diagnostics.evaluation_codes import NO_PROPERTY, NOT_READABLE
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.choices import MOST_OPTIONS, one_of
from bicepvm.model.conformance import brief
from bicepvm.model.values import (
    HIDDEN,
    Array,
    Object,
    Secret,
    Unknown,
    UnknownOf,
    Value,
    conceal,
    describe_kind,
    kind_of,
    type_of,
    unknown_from,
)
from bicepvm.text import count_of

_MOST_KEYS_SEARCHED: Final = 100
_STEPS_PER_KEY_SEARCHED: Final = 40


def read(base: Value, key: Value, *, safe: bool, quiet: bool = False) -> Value:
    """`base[key]`. `quiet`: one of them was secret, so an error may describe neither."""
    if isinstance(base, Object) and isinstance(key, str):
        spelling = base.spelling(key)
        if spelling is not None:
            return base.entries[spelling]
        return None if safe else _no_property(base, key, quiet)
    if isinstance(base, Array) and type(key) is int:
        if 0 <= key < len(base.items):
            return base.items[key]
        return None if safe else _no_item(base, key, quiet)
    if isinstance(base, Secret):
        return base.part(read(base.reveal(), key, safe=safe, quiet=True))
    if isinstance(key, Secret):
        return conceal(read(base, key.reveal(), safe=safe, quiet=True), secure=False)
    if safe and base is None:
        return None
    readable = 0
    if kind_of(key) & kinds.STRING:
        readable |= kinds.OBJECT
    if kind_of(key) & kinds.INT:
        readable |= kinds.ARRAY
    if kind_of(base) & readable or (safe and kind_of(base) & kinds.NULL):
        return _read_unknown(base, key, safe)
    if safe and readable:
        return None
    if not readable or kind_of(base) & kinds.CONTAINER:
        raise EvaluationError(
            f"An object is read by a string and an array by an int, not {describe_kind(base)} "
            f"by {describe_kind(key)}."
        )
    part = own_words("an item")
    if isinstance(key, str) and not quiet:
        part = Phrase("the property {key}", key=brief(key))
    hint = " Use .? or [? where it may be null." if base is None else ""
    raise EvaluationError(Phrase(NOT_READABLE, part=part, kind=describe_kind(base), hint=hint))


def _no_property(base: Object, key: str, quiet: bool) -> NoReturn:
    if quiet:
        raise EvaluationError("The object has no such property (a secret is involved).")
    searched = base.entries if len(base.entries) <= _MOST_KEYS_SEARCHED else {}
    hint = did_you_mean(close_matches(key, searched))
    advice = hint or own_words(" Use .? where it may be missing.")
    error = EvaluationError(Phrase(NO_PROPERTY, key=brief(key), hint=advice))
    error.steps += _STEPS_PER_KEY_SEARCHED * len(searched)
    raise error


def _no_item(base: Array, index: int, quiet: bool) -> NoReturn:
    if quiet:
        raise EvaluationError("The index is out of range (a secret is involved).")
    raise EvaluationError(
        f"The index {index:d} is out of range: the array has {count_of(len(base.items), 'item')}."
    )


def _candidates(base: Value, key: Value, safe: bool) -> list[Value]:
    """All that the access can answer, where that is a few values; otherwise none."""
    if isinstance(base, Array | Object):
        parts = base.items if isinstance(base, Array) else base.entries.values()
        if not 0 < len(parts) <= MOST_OPTIONS:
            return []
        return [*parts, None] if safe else list(parts)
    if not isinstance(base, Unknown) or not base.options or type(key) not in (str, int):
        return []
    # Safely, as a condition may rule out the options on which the access would fail.
    found = [read(option, key, safe=True) for option in base.options]
    return found if safe or any(each is not None for each in found) else []


def _read_unknown(base: Value, key: Value, safe: bool) -> Value:
    """Return as much as is known of `base[key]` where one of the two is unknown."""
    if isinstance(base, UnknownOf) and not base.is_id and key == "id":
        id_type = types.nullable(types.STRING) if safe else types.STRING
        return UnknownOf(id_type, base.cause, base.owner, is_id=True)
    if isinstance(base, Unknown) and not base.marks & HIDDEN:
        if base.sample is not None and not safe:
            return base.sample
        certain = base.certain.get(key) if base.certain and isinstance(key, str) else None
        if certain is not None and not kind_of(certain) & kinds.OBJECT:
            return certain
    if candidates := _candidates(base, key, safe):
        if safe and all(each is None for each in candidates):
            return None
        choosers = [each for each in (base, key) if isinstance(each, Unknown)]
        return one_of(unknown_from(types.BOOL, choosers), candidates)
    base_type = type_of(base)
    if isinstance(key, str):
        result = types.member_of(base_type, key)
    elif kind_of(key) == kinds.INT:
        result = types.item_of(base_type, key if isinstance(key, int) else None)
    else:
        result = types.any_member_of(base_type) if kind_of(key) == kinds.STRING else types.ANY
    found = unknown_from(types.nullable(result) if safe else result, (base, key), whole=False)
    return conceal(found) if types.is_secure(result) else found
