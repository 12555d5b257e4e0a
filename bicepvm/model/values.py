"""Values. They are immutable; scalars are Python's own (mind that `True == 1`).

Secrets and unknowns are values too. Every non-scalar carries `marks`, the union of its own and
those of its parts, so "does this hold a secret?" costs nothing, however large the value is.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final, TypeAlias

from bicepvm import limits
from bicepvm.model import kinds, types
from bicepvm.model.budget import TooLargeError
from bicepvm.model.strings import upper

HIDDEN_TEXT: Final = "***"
UNKNOWN_TEXT: Final = "(known after deploy)"

HIDDEN: Final = 1  # Must not be shown.
SECURE: Final = 2  # Its text was (or, without HIDDEN, may be) built from a secure parameter.
UNKNOWN: Final = 4
RUNTIME: Final = 8  # Unknown because it comes from a resource or the tenant.
BROKEN: Final = 16  # Unknown because of a mistake that is already reported.
BLANK: Final = 32  # An empty secure value, which stands for "keep what is stored".
GAPPED: Final = 64  # Text built around an empty secure value, and so not empty itself.

# An object with no more keys than this is searched, which costs less than an index of it.
_FEW_KEYS: Final = 8


class Compound:
    """Any value but a scalar. `size` counts its items at every level, and `characters` their text.

    What a walk finds out is kept, as sharing parts can make a value far larger than its memory.
    """

    __slots__ = ("_first_unknown", "_revealed", "characters", "depth", "marks", "size")

    _first_unknown: Unknown | None
    _revealed: Value
    characters: int
    depth: int
    marks: int
    size: int

    def _measure(self, parts: Iterable[Value], count: int, characters: int = 0) -> None:
        """Work out the size, depth and marks from those of the parts."""
        depth = marks = 0
        for part in parts:
            if type(part) is str:
                characters += len(part)
            elif isinstance(part, Compound):
                count += part.size
                characters += part.characters
                marks |= part.marks
                if part.depth > depth:
                    depth = part.depth
        if depth >= limits.INTERMEDIATE_VALUE_DEPTH:
            raise TooLargeError("The value is nested too deeply.")
        self.size = count if count < limits.INT_MAX else limits.INT_MAX
        self.characters = characters if characters < limits.INT_MAX else limits.INT_MAX
        self.depth = depth + 1
        self.marks = marks


class Container(Compound):
    """An array or object. `last_fit` is a type that it fits, and the steps it took to check."""

    __slots__ = ("last_fit",)

    last_fit: tuple[types.Type, int] | None


class Array(Container):
    __slots__ = ("items",)

    def __init__(self, items: Sequence[Value]) -> None:
        self.items = items
        self.last_fit = None
        self._measure(items, len(items))

    def __repr__(self) -> str:
        return f"Array({list(self.items)!r})"


class Object(Container):
    """An object. Keys keep their spelling and order, and must differ by more than case."""

    __slots__ = ("_spellings", "entries")

    def __init__(self, entries: dict[str, Value]) -> None:
        self.entries = entries
        self.last_fit = None
        self._spellings: dict[str, str] | None = None
        self._measure(entries.values(), len(entries), sum(map(len, entries)))

    def __repr__(self) -> str:
        return f"Object({self.entries!r})"

    def spelling(self, key: str) -> str | None:
        """The key as this object spells it, or None if it has no such key."""
        if key in self.entries:
            return key
        if len(self.entries) <= _FEW_KEYS:
            for each in self.entries:
                if len(each) == len(key) and upper(each) == upper(key):
                    return each
            return None
        if self._spellings is None:
            self._spellings = {upper(each): each for each in self.entries}
        return self._spellings.get(upper(key))

    def get(self, key: str) -> Value:
        """The value of a key, ignoring case. Null if it is missing."""
        spelling = self.spelling(key)
        return None if spelling is None else self.entries[spelling]


class Secret(Compound):
    """A value that must not be shown. Make one with `conceal`; `reveal` is the only way in.

    `secure`: its text was built from a secure parameter, rather than merely chosen by one.
    `sealed`: its keys are secret too, so an object is never taken apart into secret leaves.
    """

    __slots__ = ("_unfolded", "_value", "kind", "sealed", "secure")

    def __init__(self, value: Value, *, secure: bool = True, sealed: bool = False) -> None:
        self._value = value
        self.kind = kind_of(value)
        self.secure = secure
        self.sealed = sealed
        self._unfolded: Value = None
        self.size = self.depth = self.characters = 0
        self.marks = HIDDEN | SECURE if secure else HIDDEN
        if isinstance(value, Compound):
            self.size, self.depth, self.characters = value.size, value.depth, value.characters
            self.marks |= value.marks
        elif isinstance(value, str):
            self.characters = len(value)
            if secure and not value:
                self.marks |= BLANK

    def __repr__(self) -> str:
        return HIDDEN_TEXT

    def reveal(self) -> Value:
        """The hidden value. The parts of a container may be secrets of their own."""
        return self._value

    def part(self, value: Value) -> Value:
        """A part of this secret, or something made from it, hidden as it is."""
        return conceal(value, secure=self.secure, sealed=self.sealed)

    @property
    def is_empty(self) -> bool:
        """Whether it is an empty secure value, which stands for "keep what is stored"."""
        return self.secure and self._value == ""


class Unknown(Compound):
    """A value that is not known yet, with its type and the reason.

    `options`: it is one of these, chosen by an unknown condition.
    `sample`: it is an array, and each item is like this one.
    `certain`: it is an object that has at least these entries.
    """

    __slots__ = ("cause", "certain", "options", "sample", "type")

    def __init__(
        self,
        known_type: types.Type,
        cause: str,
        marks: int = 0,
        *,
        options: tuple[Value, ...] = (),
        sample: Value = None,
        certain: Object | None = None,
    ) -> None:
        self.type = known_type
        self.cause = cause
        self.marks = marks | UNKNOWN
        self.options = options
        self.sample = sample
        self.certain = certain
        self.size = self.depth = self.characters = 0
        if options or sample is not None or certain is not None:
            self._measure((*options, sample, certain), 0)
            self.marks = marks | UNKNOWN
            # What is only a hint must never make a value too large.
            if self.size > limits.VALUE_ITEMS // 64 or self.depth > limits.VALUE_DEPTH // 8:
                self.options, self.sample, self.certain = (), None, None
                self.size = self.depth = self.characters = 0

    def __repr__(self) -> str:
        return UNKNOWN_TEXT


class UnknownOf(Unknown):
    """A resource that may not deploy or, with `is_id`, a resource's id. `owner` is its instance."""

    __slots__ = ("is_id", "owner")

    def __init__(self, known_type: types.Type, cause: str, owner: object, *, is_id: bool) -> None:
        super().__init__(known_type, cause, RUNTIME)
        self.owner = owner
        self.is_id = is_id


Value: TypeAlias = bool | int | float | str | Array | Object | Secret | Unknown | None

BROKEN_VALUE: Final = Unknown(types.ANY, "it has an error", BROKEN)
EMPTY_OBJECT: Final = Object({})

_KINDS: Final[dict[type, int]] = {
    type(None): kinds.NULL,
    bool: kinds.BOOL,
    int: kinds.INT,
    float: kinds.DECIMAL,
    str: kinds.STRING,
    Array: kinds.ARRAY,
    Object: kinds.OBJECT,
}


def kind_of(value: Value) -> int:
    """The value's kind. For an unknown, every kind that it may turn out to be."""
    kind = _KINDS.get(type(value))
    if kind is not None:
        return kind
    if isinstance(value, Unknown):
        return value.type.kinds
    if isinstance(value, Secret):
        return value.kind
    return kinds.OBJECT if isinstance(value, Object) else kinds.LAMBDA


def describe_kind(value: Value) -> str:
    return kinds.describe(kind_of(value))


def type_of(value: Value) -> types.Type:
    """The value's type, in which the parts of a known container are `any`."""
    return value.type if isinstance(value, Unknown) else types.of_kinds(kind_of(value))


def marks_of(value: Value) -> int:
    return value.marks if isinstance(value, Compound) else 0


def conceal(value: Value, *, secure: bool = True, sealed: bool = False) -> Value:
    """Hide a value. Null stays null: it holds nothing to hide, and `??` must see it."""
    if value is None:
        return None
    if isinstance(value, Unknown):
        marks = value.marks | (HIDDEN | SECURE if secure else HIDDEN)
        return Unknown(value.type, value.cause, marks, options=() if secure else value.options)
    if isinstance(value, Secret):
        if (value.secure or not secure) and (value.sealed or not sealed):
            return value
        secure, sealed = secure or value.secure, sealed or value.sealed
        value = value.reveal()
    return Secret(value, secure=secure, sealed=sealed and isinstance(value, Compound))


def derived(result: Value, marks: int, *, carries_text: bool = True) -> Value:
    """Hide what was computed from values with these marks."""
    secure = bool(marks & SECURE) and carries_text and not isinstance(result, bool)
    hidden = conceal(result, secure=secure, sealed=True)
    if secure and marks & (BLANK | GAPPED) and isinstance(result, str) and result:
        assert isinstance(hidden, Secret)
        hidden.marks |= GAPPED
    return hidden


def unfold(value: Value) -> Value:
    """A secret array or object as a plain one whose parts are secret; anything else as it is."""
    if not isinstance(value, Secret) or not value.kind & kinds.CONTAINER:
        return value
    if value._unfolded is None:
        inner = value.reveal()
        if isinstance(inner, Array):
            value._unfolded = Array([value.part(item) for item in inner.items])
        elif isinstance(inner, Object) and not value.sealed:
            value._unfolded = Object({key: value.part(item) for key, item in inner.entries.items()})
    return value._unfolded or value


def reveal_all(value: Value) -> Value:
    """The value without secrets at any depth. Whatever is made from it must be concealed again."""
    if not isinstance(value, Compound) or not value.marks & HIDDEN:
        return value
    if isinstance(value, Secret):
        return reveal_all(value.reveal())
    if isinstance(value, Unknown):
        return value
    if not hasattr(value, "_revealed"):
        if isinstance(value, Array):
            value._revealed = Array([reveal_all(item) for item in value.items])
        else:
            value._revealed = Object({key: reveal_all(item) for key, item in value.entries.items()})
    return value._revealed


def first_unknown(value: Value) -> Unknown | None:
    if not isinstance(value, Compound) or not value.marks & UNKNOWN:
        return None
    if isinstance(value, Unknown):
        return value
    if isinstance(value, Secret):
        return first_unknown(value.reveal())
    if not hasattr(value, "_first_unknown"):
        parts = value.items if isinstance(value, Array) else value.entries.values()
        value._first_unknown = first_unknown(next(p for p in parts if marks_of(p) & UNKNOWN))
    return value._first_unknown


def unknown_from(
    result: types.Type,
    sources: Iterable[Value],
    *,
    whole: bool = True,
    carries_text: bool = True,
    sample: Value = None,
) -> Unknown:
    """The unknown that is computed from values of which one at least is unknown.

    Without `whole` the result only rearranges their parts, so it may or may not be secret.
    Without `carries_text` it only says something about them, as a count does.
    """
    marks, cause = 0, ""
    for source in sources:
        if isinstance(source, Compound):
            is_leaf = isinstance(source, Secret | Unknown)
            marks |= source.marks if whole or is_leaf else source.marks & ~HIDDEN
            if not cause and (unknown := first_unknown(source)):
                cause = unknown.cause
    if marks & BROKEN:
        return BROKEN_VALUE
    if not carries_text or result.kinds == kinds.BOOL:
        marks &= ~SECURE
    return Unknown(result, cause, marks & ~(BLANK | GAPPED), sample=sample)


def past_limits(value: Value) -> str | None:
    """How the value is too large for a template to hand on, as the end of a sentence."""
    if isinstance(value, Compound):
        if value.size > limits.VALUE_ITEMS:
            return f"has more than {limits.VALUE_ITEMS:,} items"
        if value.depth > limits.VALUE_DEPTH:
            return f"nests more than {limits.VALUE_DEPTH} levels deep"
    return None


def check_size(value: Value) -> None:
    if excess := past_limits(value):
        raise TooLargeError(f"The value {excess}.")
