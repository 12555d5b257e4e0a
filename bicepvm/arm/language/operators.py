"""The functions that stand for Bicep's operators and constants."""

from typing import cast

from bicepvm.arm.language.functions import NUMBER, function
from bicepvm.diagnostics.evaluation_codes import WRONG_OPERANDS
from bicepvm.evaluate import operators
from bicepvm.functions.registry import Context, Parameter
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.values import (
    UNKNOWN,
    Value,
    derived,
    kind_of,
    marks_of,
    reveal_all,
    unknown_from,
)


def _declare_constant(name: str, value: Value) -> None:
    example = f"equals({name}(), json('{name}'))"
    function(name, summary=f"The value {name}.", example=example)(lambda context: value)


def _declare_operator(name: str, symbol: str, example: str) -> None:
    # Structural, as an operator deals with secrets and unknowns itself.
    function(
        name,
        Parameter("left"),
        Parameter("right"),
        summary=f"`left {symbol} right`.",
        example=example,
        structural=True,
    )(lambda context, left, right: _operate(name, symbol, left, right, context))


def _as_ordered_ints(left: Value, right: Value) -> tuple[Value, Value]:
    """Ints in the same order as two numbers, since Bicep's operators take no decimals."""
    if not (kind_of(left) & NUMBER and kind_of(right) & NUMBER):
        return left, right
    marks = marks_of(left) | marks_of(right)
    if marks & UNKNOWN:
        return unknown_from(types.INT, [left, right]), 0
    one, other = cast("tuple[float, float]", (reveal_all(left), reveal_all(right)))
    order = 0
    if one != other:
        order = 1 if one > other else -1
    return (derived(order, marks) if marks else order), 0


def _operate(name: str, symbol: str, left: Value, right: Value, context: Context) -> Value:
    if symbol[0] in "<>" and kinds.DECIMAL in (kind_of(left), kind_of(right)):
        left, right = _as_ordered_ints(left, right)
    try:
        return operators.binary(symbol, left, right, context.budget)
    except EvaluationError as error:
        if error.reason.wording != WRONG_OPERANDS:
            raise
        wanted, found = error.reason.fields["wanted"], error.reason.fields["found"]
        raise EvaluationError(f"{name}() takes {wanted}, not {found}.") from None


_declare_constant("true", True)
_declare_constant("false", False)
_declare_constant("null", None)
_declare_operator("equals", "==", "equals(createArray(1), createArray(1))")
_declare_operator("less", "<", "less(514, 6514)")
_declare_operator("lessOrEquals", "<=", "lessOrEquals('a', 'a')")
_declare_operator("greater", ">", "greater('b', 'a')")
_declare_operator("greaterOrEquals", ">=", "greaterOrEquals(514, 514)")
_declare_operator("add", "+", "equals(add(514, 1), 515)")
_declare_operator("sub", "-", "equals(sub(514, 1), 513)")
_declare_operator("mul", "*", "equals(mul(514, 2), 1028)")
_declare_operator("div", "/", "equals(div(-7, 2), -3)")
_declare_operator("mod", "%", "equals(mod(-7, 2), -1)")
