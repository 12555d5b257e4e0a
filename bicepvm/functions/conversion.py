"""Functions that turn one kind of value into another, and those on ints."""

import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence

from bicepvm import limits
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.functions.json_text import compact_json, parse_json
from bicepvm.functions.number_format import decimal_text
from bicepvm.functions.registry import TEXT, Context, Parameter, function
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError, within_int_range, within_string_limit
from bicepvm.model.strings import quote, well_formed
from bicepvm.model.values import Array, Value, check_size, describe_kind

# Unicode's White_Space. Python's own idea of it also has U+001C to U+001F.
WHITE_SPACE = (
    " \t\n\v\f\r\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
_LONGEST_EXCERPT = 40
_NUMBERS = Parameter("numbers", kinds.INT | kinds.ARRAY, repeated=True)


def text_of(value: Value, budget: Budget) -> str:
    """A known, revealed value as interpolation writes it."""
    if isinstance(value, str):
        return value
    if isinstance(value, int):
        return str(value)
    if value is None:
        return ""
    if isinstance(value, float):
        budget.spend(4)
        return decimal_text(value)
    check_size(value)
    return compact_json(value, budget)


def _cannot_convert(name: str, text: str, wanted: str) -> EvaluationError:
    excerpt = text if len(text) <= _LONGEST_EXCERPT else text[:_LONGEST_EXCERPT] + "…"
    wording = name + "() cannot convert {value}. Give it " + wanted + "."
    return EvaluationError(Phrase(wording, value=quote(excerpt)))


@function(
    "string",
    Parameter("value"),
    summary="The value as text: True or False for a bool, compact JSON for an array or object.",
    example="string({ port: 514 }) == '{\"port\":514}'",
    returns=types.STRING,
)
def _string(context: Context, value: Value) -> str:
    return text_of(value, context.budget)


@function(
    "int",
    Parameter("value", kinds.STRING | kinds.INT),
    summary="The int that a string of digits spells.",
    example="int('514') == 514",
    returns=types.INT,
)
def _int(context: Context, value: str | int) -> int:
    if isinstance(value, int):
        return value
    context.budget.read(value)
    numeral = value.strip(" \t\n\v\f\r")
    digits = numeral[1:] if numeral.startswith(("+", "-")) else numeral
    if not (digits.isascii() and digits.isdigit()):
        raise _cannot_convert("int", value, "digits with an optional sign")
    # Twenty digits are already out of range, and Python refuses to read thousands.
    magnitude = int(digits.lstrip("0")[:20] or "0")
    return within_int_range(-magnitude if numeral[0] == "-" else magnitude)


@function(
    "bool",
    Parameter("value", kinds.STRING | kinds.INT | kinds.BOOL),
    summary="The bool that 'true' or 'false' spells, in any case. An int is true unless it is 0.",
    example="bool('TRUE')",
    returns=types.BOOL,
)
def _bool(context: Context, value: str | int) -> bool:
    if isinstance(value, int):
        return value != 0
    context.budget.read(value)
    word = value.strip(WHITE_SPACE).lower()
    if word not in ("true", "false"):
        raise _cannot_convert("bool", value, "'true', 'false' or an int")
    return word == "true"


@function(
    "not",
    Parameter("condition", kinds.BOOL),
    summary="The opposite of a bool, like the ! operator.",
    example="not(false)",
    returns=types.BOOL,
)
def _not(context: Context, condition: bool) -> bool:
    return not condition


@function(
    "json",
    TEXT,
    summary="The value that a JSON text describes. This is the only way to write a decimal.",
    example="json('{\"ports\": [514]}').ports[0] == 514",
)
def _json(context: Context, text: str) -> Value:
    return parse_json(text, context.budget)


@function(
    "base64",
    TEXT,
    summary="The UTF-8 bytes of the text in Base64.",
    example="base64('log') == 'bG9n'",
    returns=types.STRING,
)
def _base64(context: Context, text: str) -> str:
    data = well_formed(text).encode()
    context.budget.reserve_text((len(data) + 2) // 3 * 4)
    return b2a_base64(data, newline=False).decode()


@function(
    "base64ToString",
    TEXT,
    summary="The text that Base64 encodes, read as UTF-8.",
    example="base64ToString('bG9n') == 'log'",
    returns=types.STRING,
)
def _base64_to_string(context: Context, text: str) -> str:
    context.budget.spend(len(text) // 32)
    encoded = text.encode("ascii", "replace").translate(None, b" \t\r\n")
    if len(encoded) % 4 or not re.fullmatch(rb"[A-Za-z0-9+/]*+={0,2}", encoded):
        raise EvaluationError(
            "The text is not Base64, which is letters, digits, '+' and '/', "
            "padded at the end with '=' to a multiple of four characters."
        )
    return within_string_limit(a2b_base64(encoded).decode(errors="replace"))


@function(
    "min",
    _NUMBERS,
    summary="The smallest of several ints, or of one array of ints.",
    example="min(3, 1, 2) == 1",
    returns=types.INT,
    carries_text=False,
)
def _min(context: Context, *arguments: Value) -> int:
    return min(_ints("min", arguments, context.budget))


@function(
    "max",
    _NUMBERS,
    summary="The largest of several ints, or of one array of ints.",
    example="max([3, 1, 2]) == 3",
    returns=types.INT,
    carries_text=False,
)
def _max(context: Context, *arguments: Value) -> int:
    return max(_ints("max", arguments, context.budget))


def _ints(name: str, given: Sequence[Value], budget: Budget) -> list[int]:
    if len(given) == 1 and isinstance(given[0], Array):
        given = given[0].items
    if not given:
        raise EvaluationError(f"{name}() needs at least one int, but the array is empty.")
    budget.spend(len(given) // 4)
    numbers = []
    for each in given:
        if type(each) is not int:
            raise EvaluationError(
                f"{name}() takes ints or a single array of ints, but found {describe_kind(each)} "
                "among them."
            )
        numbers.append(each)
    return numbers


@function(
    "range",
    Parameter("start", kinds.INT),
    Parameter("count", kinds.INT),
    summary="An array of consecutive ints. The second argument is how many, not the last one.",
    example="range(5, 3) == [5, 6, 7]",
    returns=types.ArrayType(types.INT),
    carries_text=False,
)
def _range(context: Context, start: int, count: int) -> Array:
    if not 0 <= count <= limits.RANGE_NUMBERS:
        raise EvaluationError(
            f"range() makes from 0 to {limits.RANGE_NUMBERS:,} numbers, not {count:,}."
        )
    if count:
        within_int_range(start + count - 1)
    context.budget.spend(count)
    return Array(list(range(start, start + count)))
