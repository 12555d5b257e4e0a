"""The operators that always evaluate both sides, and interpolation."""

import operator
from collections.abc import Callable
from typing import Any, Final

from bicepvm.diagnostics.evaluation_codes import WRONG_OPERANDS
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.functions.conversion import text_of
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError, within_int_range
from bicepvm.model.equality import equal
from bicepvm.model.strings import lower, ordinal_key
from bicepvm.model.values import (
    BLANK,
    GAPPED,
    UNKNOWN,
    Compound,
    Unknown,
    Value,
    conceal,
    derived,
    describe_kind,
    kind_of,
    marks_of,
    reveal_all,
    unknown_from,
)


def _divide(left: int, right: int) -> int:
    """Divide towards zero, as Bicep does. Python's `//` rounds down."""
    if not right:
        raise EvaluationError("This divides by zero.")
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


_ARITHMETIC: Final[dict[str, Callable[[int, int], int]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
}
_ORDERING: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def binary(symbol: str, left: Value, right: Value, budget: Budget) -> Value:
    """Apply an operator. The result is unknown or hidden if an operand is."""
    if type(left) is int and type(right) is int and symbol in _ARITHMETIC:
        return within_int_range(_ARITHMETIC[symbol](left, right))
    if symbol not in ("==", "!="):
        _check_operands(symbol, left, right)
    elif not isinstance(left, Compound) and not isinstance(right, Compound):
        return equal(left, right, budget) == (symbol == "==")
    marks = marks_of(left) | marks_of(right)
    if not marks:
        return _known(symbol, left, right, budget)
    budget.spend(6)
    if symbol in ("==", "!=") and _differ_in_nullness(left, right):
        return symbol == "!="
    if symbol in ("/", "%") and right == 0:
        raise EvaluationError("This divides by zero.")
    if marks & UNKNOWN:
        result_type = types.INT if symbol in _ARITHMETIC else types.BOOL
        return unknown_from(result_type, (left, right), carries_text=False)
    budget.spend(sum(each.size for each in (left, right) if isinstance(each, Compound)))
    return conceal(_known(symbol, reveal_all(left), reveal_all(right), budget), secure=False)


def _differ_in_nullness(left: Value, right: Value) -> bool:
    """Whether only one side can be null, which shows even if the other is secret or unknown."""
    return (left is None or right is None) and not kind_of(left) & kind_of(right)


def _check_operands(symbol: str, left: Value, right: Value) -> None:
    if symbol in _ARITHMETIC:
        wanted, phrase = kinds.INT, "two ints"
    elif symbol in _ORDERING:
        wanted, phrase = kinds.INT | kinds.STRING, "two ints or two strings"
    else:
        wanted, phrase = kinds.STRING, "two strings"
    if kind_of(left) & kind_of(right) & wanted:
        return
    hint = ""
    joins_text = symbol == "+" and kinds.STRING in (kind_of(left), kind_of(right))
    if joins_text:
        hint = " Join text with interpolation, as in '${a}${b}'."
    elif symbol == "+" and kinds.ARRAY in (kind_of(left), kind_of(right)):
        hint = " Join arrays with concat()."
    found = f"{describe_kind(left)} and {describe_kind(right)}"
    reason = Phrase(
        WRONG_OPERANDS, symbol=symbol, wanted=phrase, found=found, hint=hint, joins_text=joins_text
    )
    raise EvaluationError(reason)


def _known(symbol: str, left: Value, right: Value, budget: Budget) -> Value:
    """Apply an operator to two values that are neither unknown nor hidden."""
    if symbol in ("==", "!="):
        return equal(left, right, budget) == (symbol == "==")
    if isinstance(left, str) and isinstance(right, str):
        if symbol in _ORDERING:
            budget.read(left)
            budget.read(right)
            return _ORDERING[symbol](ordinal_key(left), ordinal_key(right))
        budget.fold((left, right))
        # Bicep lowers both sides, which for a few letters is not the same as raising them.
        return (lower(left) == lower(right)) == (symbol == "=~")
    if symbol in _ORDERING:
        return _ORDERING[symbol](left, right)
    return binary(symbol, left, right, budget)


def unary(symbol: str, operand: Value) -> Value:
    wanted = types.BOOL if symbol == "!" else types.INT
    if not kind_of(operand) & wanted.kinds:
        raise EvaluationError(
            f"'{symbol}' takes {kinds.describe(wanted.kinds)}, not {describe_kind(operand)}."
        )
    if isinstance(operand, int):
        return not operand if symbol == "!" else within_int_range(-operand)
    if marks_of(operand) & UNKNOWN:
        return unknown_from(wanted, (operand,), carries_text=False)
    return conceal(unary(symbol, reveal_all(operand)), secure=False)


def interpolate(texts: list[str], holes: list[Value], budget: Budget) -> Value:
    """Join a string's texts with the values of the holes between them."""
    marks = 0
    for hole in holes:
        if isinstance(hole, Compound):
            marks |= hole.marks
    if marks:
        budget.spend(4)
    if marks & UNKNOWN:
        unknown = unknown_from(types.STRING, holes)
        if marks & GAPPED or (marks & BLANK and any(texts)):
            return Unknown(unknown.type, unknown.cause, unknown.marks | GAPPED)
        return unknown
    pieces = [texts[0]]
    for hole, following in zip(holes, texts[1:], strict=True):
        if type(hole) is not str:
            if marks and isinstance(hole, Compound):
                budget.spend(hole.size)
            hole = text_of(reveal_all(hole), budget)
        pieces += (hole, following)
    text = budget.join(pieces)
    return derived(text, marks) if marks else text
