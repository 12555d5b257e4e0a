"""The functions that depend only on their arguments, or on the time.

Most are the ones that DataStream templates call. The others are declared here.
"""

import math
import re
from collections.abc import Hashable

from bicepvm.arm.language.stand_ins import read_part
from bicepvm.functions import FUNCTIONS, calls
from bicepvm.functions.objects import distinct, object_of
from bicepvm.functions.registry import Closure, Context, FunctionTable, LambdaShape, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.strings import upper
from bicepvm.model.values import (
    UNKNOWN,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    derived,
    describe_kind,
    marks_of,
    reveal_all,
    unfold,
    unknown_from,
)

# `any` is Bicep's own, and the other two answer for a DataStream tenant.
PURE = FunctionTable(
    {name: each for name, each in FUNCTIONS.items() if name not in ("any", "deployment", "tenant")}
)
function = PURE.declare

_TEXT = Parameter("text", kinds.STRING)
_ARRAY = Parameter("array", kinds.ARRAY)
_INDEX = Parameter("index", kinds.INT)
NUMBER = kinds.INT | kinds.DECIMAL
_DECIMAL = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"


def _shared(name: str, context: Context, *arguments: Value) -> Value:
    return calls.call(FUNCTIONS[name], context, list(arguments))


@function(
    "float",
    Parameter("value", kinds.STRING | NUMBER),
    summary="A decimal number.",
    example="equals(float('0.5'), json('0.5'))",
    returns=types.DECIMAL,
)
def _float(context: Context, value: str | float) -> float:
    if isinstance(value, str):
        context.budget.read(value)
        if not re.fullmatch(_DECIMAL, value.strip()) or not math.isfinite(float(value)):
            raise EvaluationError("float() takes the text of a number, such as '0.5'.")
    return float(value)


@function(
    "like",
    _TEXT,
    Parameter("pattern", kinds.STRING),
    summary="Whether the text matches, ignoring case. `*` stands for any text.",
    example="like('Syslog-01', 'sys*-*')",
    returns=types.BOOL,
)
def _like(context: Context, text: str, pattern: str) -> bool:
    context.budget.fold((text, pattern))
    context.budget.spend(pattern.count("*"))
    text = upper(text)
    head, *pieces = upper(pattern).split("*")
    if not pieces or not text.startswith(head):
        return text == head
    position = len(head)
    for piece in pieces[:-1]:
        if (found := text.find(piece, position)) < 0:
            return False
        position = found + len(piece)
    return text.endswith(pieces[-1], position)


@function(
    "base64ToJson",
    _TEXT,
    summary="The value of the JSON that Base64 encodes.",
    example="equals(base64ToJson('WzFd'), createArray(1))",
)
def _base64_to_json(context: Context, text: str) -> Value:
    return _shared("json", context, _shared("base64ToString", context, text))


@function(
    "dataUri",
    Parameter("value", kinds.ANY & ~kinds.NULL),
    summary="A data URI that holds the value as `string` writes it.",
    example="equals(dataUri('log'), 'data:text/plain;charset=utf-8;base64,bG9n')",
    returns=types.STRING,
)
def _data_uri(context: Context, value: Value) -> str:
    media_type = "text/plain" if isinstance(value, str) else "application/json"
    encoded = str(_shared("base64", context, _shared("string", context, value)))
    return context.budget.join([f"data:{media_type};charset=utf-8;base64,", encoded])


@function(
    "dataUriToString",
    Parameter("uri", kinds.STRING),
    summary="The text that a data URI holds.",
    example="equals(dataUriToString('data:;base64,bG9n'), 'log')",
    returns=types.STRING,
)
def _data_uri_to_string(context: Context, uri: str) -> Value:
    context.budget.read(uri)
    head, comma, data = uri.partition(",")
    if not comma or not head.lower().startswith("data:"):
        raise EvaluationError("A data URI is 'data:', its media type, a comma and its content.")
    if re.search(r"(?i);charset=(?!utf-?8(?:;|$))", head):
        raise EvaluationError("The charset of a data URI can only be utf-8.")
    if head.lower().endswith(";base64"):
        return _shared("base64ToString", context, data)
    return _shared("uriComponentToString", context, data)


@function(
    "createArray",
    Parameter("items", optional=True, repeated=True),
    summary="An array of the arguments.",
    example="equals(length(createArray(514, 'udp')), 2)",
    structural=True,
)
def _create_array(context: Context, *items: Value) -> Array:
    return Array(items)


@function(
    "distinct",
    _ARRAY,
    summary="The items without their repeats.",
    example="equals(distinct(createArray(2, 1, 2)), createArray(2, 1))",
    returns=types.ARRAY,
    structural=True,
)
def _distinct(context: Context, source: Array) -> Value:
    if source.marks & UNKNOWN:
        return unknown_from(types.ARRAY, [source], whole=False)
    return Array(list(distinct(source.items, context.budget).values()))


@function(
    "shallowMerge",
    Parameter("objects", kinds.ARRAY),
    summary="The objects' entries in one object. A later entry replaces an earlier one whole.",
    example="equals(shallowMerge(json('[{a: [1]}, {a: [2]}]')), json('{a: [2]}'))",
    returns=types.OBJECT,
    structural=True,
)
def _shallow_merge(context: Context, source: Array) -> Value:
    context.budget.spend(len(source.items))
    parts = [unfold(each) for each in source.items]
    is_sealed = any(isinstance(each, Secret) for each in parts)
    if any(isinstance(each, Unknown) for each in parts) or (is_sealed and source.marks & UNKNOWN):
        return unknown_from(types.OBJECT, parts, whole=False)
    entries: dict[str, tuple[str, Value]] = {}
    if is_sealed:
        parts = [reveal_all(each) for each in parts]
    for part in parts:
        if not isinstance(part, Object):
            raise EvaluationError(f"shallowMerge() merges objects, not {describe_kind(part)}.")
        context.budget.spend(1 + len(part.entries))
        context.budget.fold(part.entries)
        for key, item in part.entries.items():
            first_spelling, _ = entries.get(upper(key), (key, None))
            entries[upper(key)] = (first_spelling, item)
    merged = Object(dict(entries.values()))
    return derived(merged, source.marks) if is_sealed else merged


@function(
    "tryGet",
    Parameter("value"),
    Parameter("keys", repeated=True),
    summary="The part at the first key, or null if there is none. Further keys read on from it.",
    example="equals(tryGet(createObject(), 'tls', 'status'), null())",
    structural=True,
)
def _try_get(context: Context, value: Value, key: Value, *further: Value) -> Value:
    value = read_part(value, key, context.budget, safe=True)
    if value is None:
        return None
    for each in further:
        value = read_part(value, each, context.budget, safe=isinstance(value, Unknown))
    return value


@function(
    "indexFromEnd",
    _ARRAY,
    _INDEX,
    summary="An item, counting from 1 at the end.",
    example="equals(indexFromEnd(createArray('a', 'b'), 1), 'b')",
    structural=True,
)
def _index_from_end(context: Context, source: Array, index: int) -> Value:
    if not 1 <= index <= len(source.items):
        raise EvaluationError(
            f"indexFromEnd() counts from 1 to the array's length, {len(source.items)}, "
            f"and is given {index}."
        )
    return source.items[-index]


@function(
    "tryIndexFromEnd",
    Parameter("array", kinds.ARRAY | kinds.NULL),
    _INDEX,
    Parameter("keys", optional=True, repeated=True),
    summary="As `indexFromEnd`, but null where there is no such item.",
    example="equals(tryIndexFromEnd(createArray('a'), 2), null())",
    structural=True,
)
def _try_index_from_end(
    context: Context, source: Array | None, index: int, *further: Value
) -> Value:
    if source is None:
        return None
    return _try_get(context, source, len(source.items) - index, *further)


def _lambda(name: str) -> Parameter:
    return Parameter(name, kinds.LAMBDA, shape=LambdaShape(1, 1, lambda before: [types.ANY]))


@function(
    "groupBy",
    _ARRAY,
    _lambda("key"),
    summary="An object with an array of items for each key that the lambda gives.",
    example="equals(groupBy(createArray('a'), lambda('x', 'k')), json('{k: [\"a\"]}'))",
    returns=types.OBJECT,
    structural=True,
)
def _group_by(context: Context, source: Array, key_of: Closure) -> Value:
    groups: dict[Hashable, tuple[Value, list[Value]]] = {}
    has_secret_key = False
    for item in source.items:
        key = key_of.call(item)
        has_secret_key |= isinstance(key, Secret)
        text = reveal_all(key)
        context.budget.fold([text] if isinstance(text, str) else [])
        folded = upper(text) if isinstance(text, str) else object()
        groups.setdefault(folded, (key, []))[1].append(item)
    grouped = object_of([(key, Array(items)) for key, items in groups.values()], context.budget)
    is_hidden = has_secret_key and not marks_of(grouped) & UNKNOWN
    return conceal(grouped, secure=False, sealed=True) if is_hidden else grouped


@function(
    "mapValues",
    Parameter("object", kinds.OBJECT),
    _lambda("convert"),
    summary="The object with the lambda's result in place of each value.",
    example="equals(mapValues(json('{a: 1}'), lambda('x', 2)), json('{a: 2}'))",
    returns=types.OBJECT,
    structural=True,
)
def _map_values(context: Context, source: Object, convert: Closure) -> Object:
    return Object({key: convert.call(item) for key, item in source.entries.items()})
