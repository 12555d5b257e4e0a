"""Whether a value fits a declared type and the rules that decorators put on it."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from bicepvm import limits
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget, BudgetExhaustedError
from bicepvm.model.equality import identity
from bicepvm.model.paths import Path, path_phrase
from bicepvm.model.strings import quote, upper, utf16_length
from bicepvm.model.type_text import type_text
from bicepvm.model.types import Type
from bicepvm.model.values import (
    HIDDEN_TEXT,
    SECURE,
    UNKNOWN,
    Array,
    Container,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    describe_kind,
    kind_of,
    marks_of,
    reveal_all,
    unfold,
)
from bicepvm.text import count_of, listing, shorten

_MOST_LISTED = 10
_PLAIN_TYPES: dict[type, Type] = {str: types.STRING, int: types.INT, bool: types.BOOL}


class Mismatch(NamedTuple):
    """Why a value does not fit. With `breaks_rule`, only a decorator's rule is broken."""

    path: Path
    problem: Phrase
    breaks_rule: bool = False

    def text(self, root: Path = ()) -> Phrase:
        """The problem with its subject, as in "ports[0] must be an int"."""
        path = root + self.path
        subject = path_phrase(path) if path else own_words("it")
        return Phrase("{subject} {problem}", subject=subject, problem=self.problem)


def brief(value: Value) -> str:
    """A value for a message. Secrets stay hidden, and containers are only named."""
    if isinstance(value, Secret):
        return HIDDEN_TEXT
    if isinstance(value, str):
        return quote(shorten(value))
    if isinstance(value, int | float):
        return str(value).lower()
    return describe_kind(value)


def find_mismatch(value: Value, wanted: Type, charged_to: Budget | None = None) -> Mismatch | None:
    """The first way in which the value cannot fit. Unknown parts get the benefit of the doubt."""
    if charged_to is None and type(wanted) is types.Primitive and kind_of(value) & wanted.kinds:
        return None
    # A large default is checked as a constant, and again in each rehearsal.
    if isinstance(value, Container) and value.last_fit and value.last_fit[0] is wanted:
        problem, steps = None, value.last_fit[1]
    else:
        comparison = _Comparison()
        try:
            problem = comparison.check(value, wanted, ())
        except BudgetExhaustedError:
            problem = Mismatch((), own_words("is too large to check"), breaks_rule=True)
        steps = limits.TYPE_COMPARISONS - max(comparison.budget.left, 0)
        if isinstance(value, Container) and problem is None:
            value.last_fit = wanted, steps
    if charged_to is not None:
        charged_to.left -= steps
    return problem


class _Comparison:
    """One comparison of a value with a type, on a budget of its own."""

    def __init__(self) -> None:
        self.budget = Budget(limits.TYPE_COMPARISONS)
        # Unions of unions reach one member by many ways.
        self._refused: dict[tuple[Type, Path, bool], Mismatch] = {}

    def check(self, value: Value, wanted: Type, path: Path) -> Mismatch | None:
        if wanted is types.ANY or wanted is types.ARRAY or wanted is types.OBJECT:
            return None if kind_of(value) & wanted.kinds else _wrong_value(value, wanted, path)
        if isinstance(wanted, types.Declared):
            found = self.check(value, wanted.target, path)
            if found or value is None or isinstance(value, Unknown):
                return found
            broken = next(self._broken_rules(value, wanted), None)
            return None if broken is None else Mismatch(path, broken, breaks_rule=True)
        self.budget.spend(1)
        if not kind_of(value) & wanted.kinds:
            return _wrong_value(value, wanted, path)
        if isinstance(wanted, types.Primitive) or isinstance(value, Unknown):
            return None
        if isinstance(wanted, types.LiteralType):
            return None if reveal_all(value) == wanted.value else _wrong_value(value, wanted, path)
        if isinstance(wanted, types.UnionType):
            if type(value) is str and value in wanted.literals:
                self.budget.spend(1)
                return None
            place = (wanted, path, isinstance(value, Secret))
            if found := self._refused.get(place) or self._union(value, wanted, path):
                self._refused[place] = found
            return found
        opened = unfold(value)
        if isinstance(opened, Secret):
            found = self.check(opened.reveal(), wanted, path)
            problem = own_words(f"must be {type_text(wanted)}")
            return found and Mismatch(path, problem, found.breaks_rule)
        if isinstance(opened, Array):
            return self._array(opened, wanted, path)
        assert isinstance(opened, Object) and isinstance(wanted, types.ObjectType)
        return self._object(opened, wanted, path)

    def _union(self, value: Value, wanted: types.UnionType, path: Path) -> Mismatch | None:
        if isinstance(wanted, types.TaggedUnion) and isinstance(opened := unfold(value), Object):
            return self._variant(opened, wanted, path)
        kind = kind_of(value)
        known = value if kind & kinds.CONTAINER else reveal_all(value)
        found: list[Mismatch] = []
        for member in wanted.members:
            if isinstance(member, types.LiteralType):
                self.budget.spend(1)
                if member.kinds == kind and known == member.value:
                    return None
            elif member.kinds & kind:
                problem = self.check(value, member, path)
                if problem is None:
                    return None
                found.append(problem)
        if len(found) > 1 and kind & kinds.CONTAINER:
            return Mismatch(path, own_words(f"must be {type_text(wanted)}, and is none of them"))
        return found[0] if len(found) == 1 else _wrong_value(value, wanted, path)

    def _variant(self, value: Object, wanted: types.TaggedUnion, path: Path) -> Mismatch | None:
        tag = value.get(wanted.key)
        known = reveal_all(tag)
        if isinstance(known, Unknown):
            return None
        for name, variant in wanted.variants.items():
            if isinstance(known, str) and upper(known) == upper(name):
                return self.check(value, variant, path)
        choices = listing([quote(each) for each in wanted.variants], "or")
        return Mismatch((*path, wanted.key), _unlike(f"must be {choices}, not", tag))

    def _array(self, value: Array, wanted: Type, path: Path) -> Mismatch | None:
        if isinstance(wanted, types.TupleType) and len(wanted.items) != len(value.items):
            return Mismatch(path, own_words(f"must have {count_of(len(wanted.items), 'item')}"))
        assert isinstance(wanted, types.ArrayType | types.TupleType)
        for index, item in enumerate(value.items):
            item_type = wanted.items[index] if isinstance(wanted, types.TupleType) else wanted.item
            if found := self.check(item, item_type, (*path, index)):
                return found
        return None

    def _object(self, value: Object, wanted: types.ObjectType, path: Path) -> Mismatch | None:
        for name, property_type in wanted.properties.items():
            spelling = name if name in value.entries else value.spelling(name)
            if spelling is not None:
                item = value.entries[spelling]
                if property_type is _PLAIN_TYPES.get(type(item)):
                    self.budget.spend(1)
                elif found := self.check(item, property_type, (*path, spelling)):
                    return found
            elif not property_type.kinds & kinds.NULL:
                return Mismatch(path, own_words(f"lacks the property {quote(name)}"))
            else:
                self.budget.spend(1)
        if wanted.others is not types.ANY:
            for key, item in value.entries.items():
                if wanted.listed(key) is not None:
                    continue
                if wanted.others is None:
                    return Mismatch(path, _unlike("cannot have the property", key))
                if found := self.check(item, wanted.others, (*path, key)):
                    return found
        return None

    def _broken_rules(self, value: Value, rules: types.Declared) -> Iterator[Phrase]:
        known = value.reveal() if isinstance(value, Secret) else value
        if isinstance(known, int):
            if rules.min_value is not None and known < rules.min_value:
                yield _unlike(f"must be at least {rules.min_value}, but is", value)
            if rules.max_value is not None and known > rules.max_value:
                yield _unlike(f"must be at most {rules.max_value}, but is", value)
        elif isinstance(known, str | Array) and (rules.min_length or rules.max_length is not None):
            size = utf16_length(known) if isinstance(known, str) else len(known.items)
            unit = "character" if isinstance(known, str) else "item"
            actual = "" if isinstance(value, Secret) else f", but has {size:,}"
            if rules.min_length is not None and size < rules.min_length:
                yield own_words(f"must have at least {count_of(rules.min_length, unit)}{actual}")
            if rules.max_length is not None and size > rules.max_length:
                yield own_words(f"must have at most {count_of(rules.max_length, unit)}{actual}")
        if rules.allowed is not None and not marks_of(known) & UNKNOWN:
            yield from self._not_allowed(value, rules.allowed, any_case=rules.allows_any_case)

    def _not_allowed(
        self, value: Value, allowed: Sequence[Value], *, any_case: bool
    ) -> Iterator[Phrase]:
        def key(one: Value) -> Hashable:
            one = reveal_all(one)
            return identity(upper(one) if any_case and isinstance(one, str) else one, self.budget)

        permitted = set(map(key, allowed))
        if key(value) in permitted:
            return
        opened = unfold(value)
        items = opened.items if isinstance(opened, Array) else [value]
        for item in items:
            if key(item) not in permitted:
                shown = [brief(each) for each in allowed[:_MOST_LISTED]]
                if len(allowed) > _MOST_LISTED:
                    shown.append("others")
                choices = "an allowed value" if isinstance(value, Secret) else listing(shown, "or")
                verb = "can hold only" if isinstance(opened, Array) else "must be"
                yield _unlike(f"{verb} {choices}, not", item)


def _wrong_value(value: Value, wanted: Type, path: Path) -> Mismatch:
    """A mismatch that quotes only a value of the right kind: another may be a misplaced secret."""
    demand = f"must be {expectation(wanted)}, not"
    if kind_of(value) & wanted.kinds:
        return Mismatch(path, _unlike(demand, value))
    return Mismatch(path, own_words(f"{demand} {describe_kind(value)}"))


def _unlike(demand: str, value: Value) -> Phrase:
    """What the type demands, followed by the value that fails it."""
    shown = brief(value)
    if not isinstance(value, str):
        return own_words(f"{demand} {shown}")
    return Phrase("{demand:public} {value}", demand=demand, value=shown)


def expectation(wanted: Type) -> str:
    """What a type wants, for a message: `an int`, or its literals as they are written."""
    if any(isinstance(each, types.LiteralType) for each in wanted.alternatives):
        return type_text(types.UnionType(wanted.alternatives))
    return kinds.describe(wanted.kinds & ~kinds.NULL or kinds.NULL)


def conceal_secure_parts(value: Value, declared: Type) -> Value:
    """Hide the value, or those of its parts whose types are `@secure()`."""
    holds_secure = cache(types.holds_secure)

    def hide(part: Value, wanted: Type) -> Value:
        if types.is_secure(wanted):
            return conceal(part)
        if not isinstance(part, Array | Object | Unknown) or not holds_secure(wanted):
            return part
        if isinstance(part, Unknown):
            return Unknown(part.type, part.cause, part.marks | SECURE)
        if isinstance(part, Array):
            return Array([hide(item, _part_type(wanted, i)) for i, item in enumerate(part.items)])
        return Object({k: hide(item, _part_type(wanted, k)) for k, item in part.entries.items()})

    return hide(value, declared)


def _part_type(declared: Type, step: str | int) -> Type:
    """The type of a part of a value. Of a union's members, the one that hides the most."""
    parts = [
        types.item_of(each, step) if isinstance(step, int) else types.member_of(each, step)
        for each in declared.alternatives
    ]
    secure = next((each for each in parts if types.is_secure(each)), None)
    return secure or types.union_of(each for each in parts if each is not types.ANY)
