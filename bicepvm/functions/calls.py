"""Calls of functions: checks the kinds of the arguments, and handles unknowns and secrets.

An ordinary function never sees a mark: an unknown anywhere in its arguments makes the result
unknown, and a secret anywhere makes it secret. A structural one only needs the top level of its
arrays and objects, so marks on their parts stay where they are. What it takes as "any value"
reaches it untouched.
"""

from bicepvm.functions.registry import Closure, Context, Function
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError, TooLargeError
from bicepvm.model.values import (
    BROKEN_VALUE,
    UNKNOWN,
    Compound,
    Secret,
    Unknown,
    Value,
    conceal,
    derived,
    kind_of,
    marks_of,
    reveal_all,
    type_of,
    unfold,
    unknown_from,
)

Argument = Value | Closure


def call(function: Function, context: Context, arguments: list[Argument]) -> Value:
    """Call a function. The binder has checked the number of arguments, and where lambdas stand."""
    marks = 0
    for index, argument in enumerate(arguments):
        if isinstance(argument, Closure):
            continue
        parameter = function.parameter_at(index)
        if not kind_of(argument) & parameter.kinds:
            raise EvaluationError(
                f"{function.name}() takes {kinds.describe(parameter.kinds)} as '{parameter.name}', "
                f"but this is {kinds.describe(kind_of(argument))}."
            )
        if isinstance(argument, Compound):
            marks |= argument.marks
    if not marks:
        return _charge_memory(function.body(context, *arguments), context)
    context.budget.spend(6)
    if function.structural:
        return _call_structural(function, context, arguments, marks)
    return _call_revealed(function, context, arguments, marks)


def _charge_memory(result: Value, context: Context) -> Value:
    if isinstance(result, str) and not result.isascii():
        context.budget.hold(result)
    return result


def _call_revealed(
    function: Function, context: Context, arguments: list[Argument], marks: int
) -> Value:
    if marks & UNKNOWN:
        return _unknown_result(function, context, arguments)
    context.budget.spend(sum(each.size for each in arguments if isinstance(each, Compound)))
    revealed = [each if isinstance(each, Closure) else reveal_all(each) for each in arguments]
    try:
        result = _charge_memory(function.body(context, *revealed), context)
    except TooLargeError:
        raise
    except EvaluationError:
        # The body's own message may quote its arguments.
        raise EvaluationError(
            f"{function.name}() cannot work with the secret value that it is given."
        ) from None
    return derived(result, marks, carries_text=function.carries_text)


def _call_structural(
    function: Function, context: Context, arguments: list[Argument], marks: int
) -> Value:
    opened: list[Argument] = []
    needed: list[Value] = []
    whole_secrets = 0
    for index, argument in enumerate(arguments):
        if not isinstance(argument, Closure) and function.parameter_at(index).kinds != kinds.ANY:
            if isinstance(argument, Secret):
                context.budget.spend(argument.size)
                whole_secrets += 1
                argument = unfold(argument)
            needed.append(argument)
        opened.append(argument)
    if any(isinstance(each, Unknown) for each in needed):
        return _unknown_result(function, context, opened)
    if any(isinstance(each, Secret) for each in needed):
        return _call_revealed(function, context, arguments, marks)
    result = function.body(context, *opened)
    # Made of nothing but secret containers, even its size and its keys are theirs.
    containers = [each for each in needed if kind_of(each) & kinds.CONTAINER]
    return conceal(result, secure=False) if 0 < whole_secrets == len(containers) else result


def _unknown_result(function: Function, context: Context, arguments: list[Argument]) -> Value:
    sources: list[Value] = []
    argument_types: list[types.Type] = []
    for index, argument in enumerate(arguments):
        shape = function.parameter_at(index).shape
        if not isinstance(argument, Closure):
            sources.append(argument)
            argument_types.append(type_of(argument))
        elif shape is not None:
            # Tried once, to find its mistakes and what its results are made from.
            parameter_types = shape.parameters(argument_types)
            trial = [unknown_from(each, sources[:1], whole=False) for each in parameter_types]
            result = argument.try_call(*trial)
            sources.append(result)
            argument_types.append(types.LambdaType(parameter_types, type_of(result)))
    context.budget.spend(20)
    result_type = function.result_type(argument_types)
    whole = not function.structural or result_type is types.STRING
    unknown = unknown_from(result_type, sources, whole=whole, carries_text=function.carries_text)
    if unknown is BROKEN_VALUE or function.refine_unknown is None:
        return unknown
    return function.refine_unknown(unknown, *sources)


def has_unknown(*values: Value) -> bool:
    return any(marks_of(each) & UNKNOWN for each in values)
