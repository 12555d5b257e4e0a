"""Functions on objects, and the set operations, which take arrays as well."""

from collections.abc import Hashable, Iterable, Sequence

from bicepvm.diagnostics.phrase import Phrase
from bicepvm.functions import result_types
from bicepvm.functions.calls import has_unknown
from bicepvm.functions.registry import Context, Parameter, structural_function
from bicepvm.functions.sequences import identity_of
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.choices import first_not_null, may_be_null
from bicepvm.model.strings import ordinal_key, quote, upper
from bicepvm.model.values import (
    HIDDEN,
    HIDDEN_TEXT,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    derived,
    describe_kind,
    kind_of,
    marks_of,
    reveal_all,
    unfold,
    unknown_from,
)
from bicepvm.text import shorten

_OBJECT = Parameter("object", kinds.OBJECT)
_SETS = (Parameter("first", kinds.CONTAINER), Parameter("others", kinds.CONTAINER, repeated=True))


def object_of(pairs: Sequence[tuple[Value, Value]], budget: Budget) -> Value:
    """An object whose keys are computed, and so may be unknown, secret or repeated."""
    entries: dict[str, Value] = {}
    folded: set[str] = set()
    has_secret_key = any(isinstance(key, Secret) for key, _ in pairs)
    for key, value in pairs:
        if not kind_of(key) & kinds.STRING:
            raise EvaluationError(f"A key must be a string, but this is {describe_kind(key)}.")
        text = reveal_all(key)
        if isinstance(text, str):
            budget.fold([text])
            if upper(text) in folded:
                # A plain key that clashes with a secret one would tell what that is.
                shown = HIDDEN_TEXT if has_secret_key else quote(shorten(text))
                raise EvaluationError(
                    Phrase("The key {key} is there twice (keys ignore case).", key=shown)
                )
            folded.add(upper(text))
            entries[text] = value
    if len(entries) < len(pairs):
        return unknown_from(types.OBJECT, [part for pair in pairs for part in pair], whole=False)
    if has_secret_key:
        return conceal(Object(entries), secure=False, sealed=True)
    return Object(entries)


@structural_function(
    "createObject",
    Parameter("keysAndValues", optional=True, repeated=True),
    summary="An object made of keys and values in turn.",
    example="createObject('port', 514) == { port: 514 }",
    returns=types.OBJECT,
)
def create_object(context: Context, *parts: Value) -> Value:
    if len(parts) % 2:
        raise EvaluationError("createObject() takes pairs, but its last key has no value.")
    return object_of(list(zip(parts[::2], parts[1::2], strict=True)), context.budget)


def _sorted_keys(source: Object, budget: Budget) -> list[str]:
    budget.spend(4 * len(source.entries))
    budget.fold(source.entries)
    return sorted(source.entries, key=lambda key: ordinal_key(upper(key)))


@structural_function(
    "items",
    _OBJECT,
    summary="An object's entries as { key, value }, in alphabetical order.",
    example="items({ port: 514 }) == [{ key: 'port', value: 514 }]",
    returns=result_types.entries,
)
def items(context: Context, source: Object) -> Array:
    keys = _sorted_keys(source, context.budget)
    return Array([Object({"key": key, "value": source.entries[key]}) for key in keys])


@structural_function(
    "objectKeys",
    _OBJECT,
    summary="An object's keys, in alphabetical order.",
    example="objectKeys({ udp: 514, tcp: 601 }) == ['tcp', 'udp']",
    returns=types.ArrayType(types.STRING),
    carries_text=False,
)
def object_keys(context: Context, source: Object) -> Array:
    return Array(_sorted_keys(source, context.budget))


def _arrays_or_objects(
    name: str, values: Sequence[Array | Object]
) -> tuple[list[Array], list[Object]]:
    arrays = [each for each in values if isinstance(each, Array)]
    objects = [each for each in values if isinstance(each, Object)]
    if arrays and objects:
        raise EvaluationError(f"{name}() takes either arrays or objects, not a mix of the two.")
    return arrays, objects


def distinct(values: Iterable[Value], budget: Budget) -> dict[Hashable, Value]:
    found: dict[Hashable, Value] = {}
    for value in values:
        key = identity_of(value, budget)
        kept = found.setdefault(key, value)
        if kept is not value and marks_of(value) & HIDDEN:
            # A plain twin would tell what the secret is.
            found[key] = conceal(kept, secure=False)
    return found


def _merge(earlier: Object, later: Object, budget: Budget) -> Object:
    budget.spend(len(earlier.entries) // 4 + 2 * len(later.entries) + 2)
    budget.fold(earlier.entries)
    budget.fold(later.entries)
    entries = dict(earlier.entries)
    for key, value in later.entries.items():
        spelling = earlier.spelling(key)
        if spelling is None:
            entries[key] = value
        elif value is not None:
            old = entries[key] if spelling == key else entries.pop(spelling)
            entries[key] = _overlay(old, value, budget)
    return Object(entries)


def _overlay(old: Value, new: Value, budget: Budget) -> Value:
    """The value of a key that both objects have: objects merge, and otherwise the new one wins."""
    if not kind_of(old) & kind_of(new) & kinds.OBJECT:
        return first_not_null((new, old)) if may_be_null(new) else new
    if isinstance(old, Unknown) or isinstance(new, Unknown):
        return unknown_from(types.of_kinds(kind_of(old) | kind_of(new)), (old, new), whole=False)
    first, second = unfold(old), unfold(new)
    if isinstance(first, Object) and isinstance(second, Object):
        return _merge(first, second, budget)
    merged = _overlay(reveal_all(old), reveal_all(new), budget)
    return derived(merged, marks_of(old) | marks_of(new))


def _with_certain_entries(unknown: Unknown, *values: Value) -> Value:
    """An unknown union, with the entries of its last object, which win over the rest."""
    last = values[-1]
    certain = last.certain if isinstance(last, Unknown) else last
    if not isinstance(certain, Object):
        return unknown
    return Unknown(unknown.type, unknown.cause, unknown.marks, certain=certain)


@structural_function(
    "union",
    *_SETS,
    summary="Merges objects at every depth, the later value winning, or joins arrays without "
    "repeats. An array inside an object is replaced whole.",
    example="union({ tls: { a: 1 } }, { tls: { b: 2 } }) == { tls: { a: 1, b: 2 } }",
    returns=result_types.union,
    refine_unknown=_with_certain_entries,
)
def union(context: Context, *values: Array | Object) -> Value:
    arrays, objects = _arrays_or_objects("union", values)
    if objects:
        merged = objects[0]
        for each in objects[1:]:
            merged = _merge(merged, each, context.budget)
        return merged
    if has_unknown(*arrays):
        return unknown_from(types.ARRAY, arrays, whole=False)
    every_item = (item for each in arrays for item in each.items)
    return Array(list(distinct(every_item, context.budget).values()))


@structural_function(
    "intersection",
    *_SETS,
    summary="The items that all the arrays have, or the entries that all the objects have.",
    example="intersection([514, 601], [601, 6514]) == [601]",
    returns=result_types.intersection,
)
def intersection(context: Context, *values: Array | Object) -> Value:
    arrays, objects = _arrays_or_objects("intersection", values)
    if has_unknown(*values):
        return unknown_from(types.ARRAY if arrays else types.OBJECT, values, whole=False)
    budget = context.budget

    def is_shared(key: str, value: Value) -> bool:
        wanted = identity_of(value, budget)
        budget.fold([key] * len(objects))
        return all(
            other.spelling(key) is not None and identity_of(other.get(key), budget) == wanted
            for other in objects[1:]
        )

    result: Value
    if arrays:
        kept, *others = (distinct(each.items, budget) for each in arrays)
        result = Array([item for key, item in kept.items() if all(key in o for o in others)])
    else:
        result = Object({k: item for k, item in objects[0].entries.items() if is_shared(k, item)})
    # A plain item that survives would tell what the secret beside it is.
    hidden = any(marks_of(each) & HIDDEN for each in values)
    return conceal(result, secure=False) if hidden else result
