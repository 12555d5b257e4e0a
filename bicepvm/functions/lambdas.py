"""The functions that take a lambda."""

from collections.abc import Sequence
from functools import cmp_to_key

from bicepvm.functions import result_types
from bicepvm.functions.objects import object_of
from bicepvm.functions.registry import Closure, Context, LambdaShape, Parameter, structural_function
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.choices import one_of
from bicepvm.model.types import Type, item_of
from bicepvm.model.values import (
    Array,
    Unknown,
    Value,
    conceal,
    describe_kind,
    kind_of,
    reveal_all,
    unknown_from,
)

_ARRAY = Parameter("array", kinds.ARRAY)
_ITEM = LambdaShape(1, 1, lambda before: [item_of(before[0])])
_ITEM_AND_INDEX = LambdaShape(1, 2, lambda before: [item_of(before[0]), types.INT])
_TWO_ITEMS = LambdaShape(2, 2, lambda before: [item_of(before[0])] * 2)


def _lambda(name: str, shape: LambdaShape, *, optional: bool = False) -> Parameter:
    return Parameter(name, kinds.LAMBDA, optional=optional, shape=shape)


class _Predicate:
    """Asks a lambda for a bool, and remembers answers that were unknown or secret."""

    def __init__(self, function_name: str, closure: Closure, budget: Budget) -> None:
        self._budget = budget
        self._function_name = function_name
        self._call = closure.call
        self._marked: list[Value] = []

    def __call__(self, *arguments: Value) -> bool:
        answer = self._call(*arguments)
        if isinstance(answer, bool):
            return answer
        if not kind_of(answer) & kinds.BOOL:
            raise EvaluationError(
                f"The lambda of {self._function_name}() must answer a bool, "
                f"not {describe_kind(answer)}."
            )
        self._budget.spend(4)
        self._marked.append(answer)
        return reveal_all(answer) is True

    def with_marks(self, source: Array, result: Array) -> Value:
        """The result, made unknown or secret if any of the answers was."""
        if any(isinstance(each, Unknown) for each in self._marked):
            chooser = unknown_from(types.BOOL, self._marked)
            item = one_of(chooser, source.items) if source.items else None
            return unknown_from(types.ARRAY, [chooser, source], whole=False, sample=item)
        return conceal(result, secure=False) if self._marked else result


@structural_function(
    "filter",
    _ARRAY,
    _lambda("keep", _ITEM_AND_INDEX),
    summary="The items for which the lambda is true. It may take the index as well.",
    example="filter([514, 6514], port => port > 1024) == [6514]",
    returns=result_types.same_items,
)
def filter_(context: Context, source: Array, keep: Closure) -> Value:
    predicate = _Predicate("filter", keep, context.budget)
    kept = [item for index, item in enumerate(source.items) if predicate(item, index)]
    return predicate.with_marks(source, Array(kept))


def _with_sample(unknown: Unknown, source: Value, result: Value) -> Value:
    return Unknown(unknown.type, unknown.cause, unknown.marks, sample=result)


@structural_function(
    "map",
    _ARRAY,
    _lambda("convert", _ITEM_AND_INDEX),
    summary="The lambda's result for each item. It may take the index as well.",
    example="map([514], port => 'udp/${port}') == ['udp/514']",
    returns=lambda arguments: types.ArrayType(result_types.of_lambda(arguments[1])),
    refine_unknown=_with_sample,
)
def map_(context: Context, source: Array, convert: Closure) -> Array:
    return Array([convert.call(item, index) for index, item in enumerate(source.items)])


@structural_function(
    "sort",
    _ARRAY,
    _lambda("comesBefore", _TWO_ITEMS),
    summary="The items in order. The lambda says whether its first item comes before its "
    "second; ties keep their order.",
    example="sort([601, 514], (a, b) => a < b) == [514, 601]",
    returns=result_types.same_items,
)
def sort(context: Context, source: Array, comes_before: Closure) -> Value:
    predicate = _Predicate("sort", comes_before, context.budget)

    def compare(a: Value, b: Value) -> int:
        # Asked both ways, so that `<=` is as stable as `<`.
        return -1 if predicate(a, b) and not predicate(b, a) else 0

    return predicate.with_marks(source, Array(sorted(source.items, key=cmp_to_key(compare))))


def _accumulator_type(initial: Type) -> Type:
    return types.ANY if initial.kinds & kinds.NULL else types.of_kinds(initial.kinds)


def _reduce_type(arguments: Sequence[Type]) -> Type:
    initial, result = arguments[1], result_types.of_lambda(arguments[2])
    if result.kinds & ~_accumulator_type(initial).kinds:
        # It was inferred for the first round, and later ones are given another kind of value.
        result = types.of_kinds(result.kinds)
    return types.union_of((types.widened(initial), result))


@structural_function(
    "reduce",
    _ARRAY,
    Parameter("initial"),
    _lambda(
        "combine",
        LambdaShape(
            2, 3, lambda before: [_accumulator_type(before[1]), item_of(before[0]), types.INT]
        ),
    ),
    summary="Folds the items into one value. The lambda takes the value so far, the item and, "
    "if it likes, the index.",
    example="reduce([1, 2, 3], 0, (sum, n) => sum + n) == 6",
    returns=_reduce_type,
)
def reduce(context: Context, source: Array, initial: Value, combine: Closure) -> Value:
    result = initial
    for index, item in enumerate(source.items):
        result = combine.call(result, item, index)
    return result


def _to_object_type(arguments: Sequence[Type]) -> Type:
    value = result_types.of_lambda(arguments[2]) if len(arguments) > 2 else item_of(arguments[0])
    return types.ObjectType({}, value)


@structural_function(
    "toObject",
    _ARRAY,
    _lambda("key", _ITEM),
    _lambda("value", _ITEM, optional=True),
    summary="An object with an entry for each item. The value is the item, unless a second "
    "lambda gives it.",
    example="toObject([514], port => 'udp${port}') == { udp514: 514 }",
    returns=_to_object_type,
)
def to_object(context: Context, source: Array, key: Closure, value: Closure | None = None) -> Value:
    pairs = [(key.call(item), value.call(item) if value else item) for item in source.items]
    return object_of(pairs, context.budget)
