""".NET composite formatting: the `{index[,width][:format]}` placeholders of `format()`."""

import re
from collections.abc import Sequence

from bicepvm import limits
from bicepvm.functions.conversion import text_of
from bicepvm.functions.number_format import format_number
from bicepvm.functions.registry import Context, Parameter, function
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.strings import utf16_length
from bicepvm.model.values import Value

_BRACES = (
    r"\{\{|\}\}"
    r"|\{(?P<index>[0-9]++) *+(?:, *+(?P<left>-)?(?P<width>[0-9]++) *+)?(?::(?P<format>[^{}]*+))?\}"
    r"|[{}]"
)
_STEPS_PER_PLACEHOLDER = 4


@function(
    "format",
    Parameter("template", kinds.STRING),
    Parameter("value", optional=True, repeated=True),
    summary="Fills placeholders such as {0}, {1,8} and {2:D3} with the values.",
    example="format('{0}-{1:D3}', 'node', 7) == 'node-007'",
    returns=types.STRING,
)
def _format(context: Context, template: str, *values: Value) -> str:
    budget = context.budget
    budget.read(template)
    pieces: list[str] = []
    position = filled_length = 0
    for match in re.finditer(_BRACES, template):
        budget.spend(_STEPS_PER_PLACEHOLDER)
        if match[0] in ("{", "}"):
            brace = match[0]
            raise EvaluationError(
                f"The '{brace}' at index {match.start()} of the format is not part of a "
                f"placeholder such as {{0}} or {{0,8:D3}}. "
                f"Write '{brace}{brace}' for the brace itself."
            )
        piece = _fill_placeholder(match, values, budget) if match["index"] else match[0][0]
        filled_length += len(piece)
        if filled_length > limits.STRING_BYTES:
            budget.reserve_text(filled_length)
        pieces += (template[position : match.start()], piece)
        position = match.end()
    pieces.append(template[position:])
    return budget.join(pieces)


def _fill_placeholder(placeholder: re.Match[str], values: Sequence[Value], budget: Budget) -> str:
    index = _index_or_width(placeholder["index"])
    if index >= len(values):
        last = f"the last value is {{{len(values) - 1}}}" if values else "no value follows it"
        raise EvaluationError(f"The format uses {{{index}}}, but {last}.")
    value = values[index]
    if placeholder["format"] and isinstance(value, int | float) and not isinstance(value, bool):
        text = format_number(value, placeholder["format"], budget)
    else:
        text = text_of(value, budget)
    if placeholder["width"] is None:
        return text
    budget.read(text)
    missing = max(_index_or_width(placeholder["width"]) - utf16_length(text), 0)
    budget.reserve_text(missing)
    return text + " " * missing if placeholder["left"] else " " * missing + text


def _index_or_width(digits: str) -> int:
    digits = digits.lstrip("0")
    if len(digits) > 9:
        raise EvaluationError("A placeholder's index or width has more than nine digits.")
    return int(digits or "0")
