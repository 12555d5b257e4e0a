"""Functions that build and cut strings."""

import re

from bicepvm.functions.conversion import WHITE_SPACE, text_of
from bicepvm.functions.registry import TEXT, Context, Parameter, function
from bicepvm.functions.search import as_units, case_mapped, has_lone_surrogate
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.strings import lower, rejoin_surrogates, upper, utf16_length, utf16_slice
from bicepvm.model.values import Array, describe_kind


@function(
    "toLower",
    TEXT,
    summary="The text in lower case.",
    example="toLower('UDP') == 'udp'",
    returns=types.STRING,
)
def _to_lower(context: Context, text: str) -> str:
    return context.budget.join([case_mapped(text, lower, context.budget)])


@function(
    "toUpper",
    TEXT,
    summary="The text in upper case.",
    example="toUpper('udp') == 'UDP'",
    returns=types.STRING,
)
def _to_upper(context: Context, text: str) -> str:
    return context.budget.join([case_mapped(text, upper, context.budget)])


@function(
    "trim",
    TEXT,
    summary="The text without white space at either end.",
    example="trim(' a b ') == 'a b'",
    returns=types.STRING,
)
def _trim(context: Context, text: str) -> str:
    context.budget.read(text)
    return text.strip(WHITE_SPACE)


@function(
    "replace",
    TEXT,
    Parameter("old", kinds.STRING),
    Parameter("new", kinds.STRING),
    summary="Replaces every occurrence of one text with another. Case matters.",
    example="replace('fw-edge-1', '-', '_') == 'fw_edge_1'",
    returns=types.STRING,
)
def _replace(context: Context, text: str, old: str, new: str) -> str:
    if not old:
        raise EvaluationError("replace() cannot search for ''. Give it at least one character.")
    budget = context.budget
    budget.read(text)
    budget.read(old)
    if has_lone_surrogate(old):
        text, old = as_units(text, budget), as_units(old, budget)
    occurrences = text.count(old)
    budget.reserve_text(len(text) + occurrences * (len(new) - len(old)))
    budget.spend(occurrences // 32)
    return budget.join([text.replace(old, new)])


@function(
    "split",
    TEXT,
    Parameter("delimiter", kinds.STRING | kinds.ARRAY),
    summary="Cuts the text at a delimiter, or at any of several. Empty pieces are kept.",
    example="split('a,b;c', [',', ';']) == ['a', 'b', 'c']",
    returns=types.ArrayType(types.STRING),
)
def _split(context: Context, text: str, delimiter: str | Array) -> Array:
    budget = context.budget
    budget.read(text)
    delimiters = _delimiters(delimiter, budget)
    if not any(map(has_lone_surrogate, delimiters)):
        return Array(_pieces(text, delimiters, budget))
    pieces = _pieces(
        as_units(text, budget), [as_units(each, budget) for each in delimiters], budget
    )
    return Array([rejoin_surrogates(piece) for piece in pieces])


def _delimiters(given: str | Array, budget: Budget) -> list[str]:
    # To ARM, an empty list of delimiters means white space.
    candidates = [given] if isinstance(given, str) else given.items or WHITE_SPACE
    delimiters = []
    for each in candidates:
        if not isinstance(each, str):
            raise EvaluationError(
                f"The delimiters of split() must be strings, but one is {describe_kind(each)}."
            )
        budget.spend(1)
        budget.read(each)
        if each:
            delimiters.append(each)
    return delimiters


def _pieces(text: str, delimiters: list[str], budget: Budget) -> list[str]:
    if not delimiters:
        return [text]
    if len(delimiters) == 1:
        budget.spend(text.count(delimiters[0]) + 1)
        return text.split(delimiters[0])
    # The pattern is compiled, and then every delimiter may be tried at every position.
    pattern_length = sum(map(len, delimiters)) + len(delimiters)
    budget.spend(4 * pattern_length + len(text) * pattern_length // 128)
    pieces = re.split("|".join(map(re.escape, delimiters)), text, maxsplit=budget.left + 1)
    budget.spend(len(pieces))
    return pieces


@function(
    "join",
    Parameter("items", kinds.ARRAY),
    Parameter("delimiter", kinds.STRING),
    summary="Writes strings, ints and bools one after another, with the delimiter between them.",
    example="join(['udp', 514], '/') == 'udp/514'",
    returns=types.STRING,
)
def _join(context: Context, array: Array, delimiter: str) -> str:
    context.budget.spend(len(array.items))
    pieces = []
    for index, item in enumerate(array.items):
        if not isinstance(item, str | int):
            raise EvaluationError(
                "join() takes strings, ints and bools, "
                f"but item {index:d} is {describe_kind(item)}."
            )
        pieces.append(text_of(item, context.budget))
    return context.budget.join(pieces, delimiter)


@function(
    "substring",
    TEXT,
    Parameter("start", kinds.INT),
    Parameter("length", kinds.INT, optional=True),
    summary="The part of the text from a position, counted from 0: a given length or the rest.",
    example="substring('syslog', 3, 2) == 'lo'",
    returns=types.STRING,
)
def _substring(context: Context, text: str, start: int, length: int | None = None) -> str:
    context.budget.read(text)
    available = utf16_length(text)
    if not 0 <= start <= available:
        raise EvaluationError(
            f"substring() cannot start at {start:d}. For this text, start from 0 to {available:d}."
        )
    if length is not None and not 0 <= length <= available - start:
        raise EvaluationError(
            f"substring() cannot take {length:d} characters where {available - start:d} are left. "
            "Use take() and skip() to accept a shorter text."
        )
    return utf16_slice(text, start, None if length is None else start + length)


@function(
    "padLeft",
    Parameter("value", kinds.STRING | kinds.INT),
    Parameter("width", kinds.INT),
    Parameter("padding", kinds.STRING, optional=True),
    summary="Fills the text on the left up to a width, with spaces or the given character.",
    example="padLeft(7, 3, '0') == '007'",
    returns=types.STRING,
)
def _pad_left(context: Context, value: str | int, width: int, padding: str = " ") -> str:
    if width < 0:
        raise EvaluationError(f"padLeft() needs a width of 0 or more, not {width:d}.")
    if (padding_length := utf16_length(padding)) != 1:
        raise EvaluationError(f"padLeft() pads with one character, not {padding_length:d}.")
    text = str(value)
    missing = max(width - utf16_length(text), 0)
    context.budget.reserve_text(missing)
    return context.budget.join([padding * missing, text])
