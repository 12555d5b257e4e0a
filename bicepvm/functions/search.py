"""Functions that find one text in another, or an item in an array."""

from collections.abc import Callable, Iterable

from bicepvm.functions.registry import TEXT, Context, Parameter, function
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.equality import equal
from bicepvm.model.strings import upper, utf16_length, well_formed
from bicepvm.model.values import Array, Value, describe_kind

_CONTAINER = Parameter("container", kinds.STRING | kinds.ARRAY)


def case_mapped(text: str, convert: Callable[[str], str], budget: Budget) -> str:
    """The text in one case, which beyond ASCII costs a look-up for each character."""
    budget.read(text)
    if not text.isascii():
        budget.spend(len(text) // 8)
    return convert(text)


def has_lone_surrogate(text: str) -> bool:
    """Whether it has half a pair, which can match inside a character: see `as_units`."""
    return well_formed(text) != text


def as_units(text: str, budget: Budget) -> str:
    """The text with one Python character for each UTF-16 unit."""
    if text.isascii():
        return text
    budget.spend(len(text))
    after_byte_order_mark = memoryview(text.encode("utf-16", "surrogatepass"))[2:]
    return "".join(map(chr, after_byte_order_mark.cast("H")))


def _comparable(text: str, sought: str, budget: Budget) -> tuple[str, str]:
    """Both texts in the form in which one is found in the other, ignoring case."""
    text, sought = case_mapped(text, upper, budget), case_mapped(sought, upper, budget)
    if has_lone_surrogate(sought):
        return as_units(text, budget), as_units(sought, budget)
    return text, sought


def _sought_text(name: str, sought: Value) -> str:
    if not isinstance(sought, str):
        raise EvaluationError(
            f"{name}() can only find a string in a string, not {describe_kind(sought)}. "
            "Convert it with string()."
        )
    return sought


def _first_equal(array: Array, sought: Value, indices: Iterable[int], budget: Budget) -> int:
    for index in indices:
        budget.spend(1)
        if equal(array.items[index], sought, budget):
            return index
    return -1


@function(
    "startsWith",
    TEXT,
    Parameter("prefix", kinds.STRING),
    summary="Whether the text begins with the prefix, ignoring case.",
    example="startsWith('Syslog', 'sys')",
    returns=types.BOOL,
)
def _starts_with(context: Context, text: str, prefix: str) -> bool:
    text, prefix = _comparable(text[: len(prefix)], prefix, context.budget)
    return text.startswith(prefix)


@function(
    "endsWith",
    TEXT,
    Parameter("suffix", kinds.STRING),
    summary="Whether the text ends with the suffix, ignoring case.",
    example="endsWith('events.JSON', '.json')",
    returns=types.BOOL,
)
def _ends_with(context: Context, text: str, suffix: str) -> bool:
    text, suffix = _comparable(text[max(len(text) - len(suffix), 0) :], suffix, context.budget)
    return text.endswith(suffix)


@function(
    "indexOf",
    _CONTAINER,
    Parameter("sought"),
    summary="Where a text (ignoring case) or an array item first occurs, or -1.",
    example="indexOf('a-b-c', '-') == 1",
    returns=types.INT,
    carries_text=False,
)
def _index_of(context: Context, container: str | Array, sought: Value) -> int:
    if isinstance(container, Array):
        return _first_equal(container, sought, range(len(container.items)), context.budget)
    text, needle = _comparable(container, _sought_text("indexOf", sought), context.budget)
    found = text.find(needle)
    return found if found < 0 else utf16_length(text[:found])


@function(
    "lastIndexOf",
    _CONTAINER,
    Parameter("sought"),
    summary="Where a text (ignoring case) or an array item last occurs, or -1.",
    example="lastIndexOf('a-b-c', '-') == 3",
    returns=types.INT,
    carries_text=False,
)
def _last_index_of(context: Context, container: str | Array, sought: Value) -> int:
    if isinstance(container, Array):
        backwards = reversed(range(len(container.items)))
        return _first_equal(container, sought, backwards, context.budget)
    text, needle = _comparable(container, _sought_text("lastIndexOf", sought), context.budget)
    if not needle:
        return max(utf16_length(text) - 1, 0)  # As ARM answers.
    # `rfind` can take quadratic time; `find` cannot.
    from_end = text[::-1].find(needle[::-1])
    return from_end if from_end < 0 else utf16_length(text[: -from_end - len(needle)])
