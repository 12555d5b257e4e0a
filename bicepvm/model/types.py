"""Types: what is known about a value without evaluating it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Final

from bicepvm.model import kinds
from bicepvm.model.strings import upper

# An inferred union wider than this is widened, so that unions cannot multiply.
_WIDEST_INFERRED_UNION = 32


class Type:
    @property
    def kinds(self) -> int:
        """The kinds of value that the type admits."""
        raise NotImplementedError

    @property
    def alternatives(self) -> tuple[Type, ...]:
        """The type with names and unions taken apart: no `Declared`, no `UnionType`."""
        return (self,)


class Primitive(Type):
    kinds: int = 0

    def __init__(self, name: str, admitted: int) -> None:
        self.name = name
        self.kinds = admitted


ANY: Final = Primitive("any", kinds.ANY)
NULL: Final = Primitive("null", kinds.NULL)
BOOL: Final = Primitive("bool", kinds.BOOL)
INT: Final = Primitive("int", kinds.INT)
DECIMAL: Final = Primitive("decimal", kinds.DECIMAL)
STRING: Final = Primitive("string", kinds.STRING)
_PRIMITIVES: Final = {str: STRING, int: INT, bool: BOOL}


class LiteralType(Type):
    kinds: int = 0

    def __init__(self, value: str | int | bool) -> None:
        self.value = value
        self.primitive = _PRIMITIVES[type(value)]
        self.kinds = self.primitive.kinds


class ArrayType(Type):
    kinds: int = kinds.ARRAY

    def __init__(self, item: Type) -> None:
        self.item = item


class TupleType(Type):
    kinds: int = kinds.ARRAY

    def __init__(self, items: list[Type]) -> None:
        self.items = items

    @cached_property
    def item(self) -> Type:
        return union_of(self.items)


class ObjectType(Type):
    """An object's properties. One is optional when its type admits null.

    `others` is the type of properties that are not listed; None means there are none.
    """

    kinds: int = kinds.OBJECT

    def __init__(self, properties: dict[str, Type], others: Type | None = ANY) -> None:
        self.properties = properties
        self.others = others

    @cached_property
    def any_member(self) -> Type:
        others = [] if self.others is None else [self.others]
        return union_of([*self.properties.values(), *others])

    @cached_property
    def _by_folded_name(self) -> dict[str, Type]:
        return {upper(key): each for key, each in self.properties.items()}

    def listed(self, name: str) -> Type | None:
        """The type of a listed property, whose name is matched ignoring case."""
        return self.properties.get(name) or self._by_folded_name.get(upper(name))


class ResourceReference(ObjectType):
    """What a resource's symbol reads as."""

    def __init__(self, type_name: str, properties: dict[str, Type]) -> None:
        super().__init__(properties, None)
        self.type_name = type_name


class LambdaType(Type):
    kinds: int = kinds.LAMBDA

    def __init__(self, parameters: list[Type], result: Type) -> None:
        self.parameters = parameters
        self.result = result


class UnionType(Type):
    """A union. It looks into its members only when asked, as they may still be being declared."""

    def __init__(self, members: Iterable[Type]) -> None:
        self.members = tuple(members)

    @cached_property
    def literals(self) -> frozenset[object]:
        """The values of its literal members."""
        return frozenset(m.value for m in self.members if isinstance(m, LiteralType))

    @cached_property
    def kinds(self) -> int:
        admitted = 0
        for member in self.members:
            admitted |= member.kinds
        return admitted

    @cached_property
    def alternatives(self) -> tuple[Type, ...]:
        return _distinct(a for each in self.members for a in each.alternatives)

    def widen_to_any(self) -> None:
        """Make an invalid union admit anything, so that nothing more is reported against it."""
        self.members, self.alternatives, self.kinds = (ANY,), (ANY,), kinds.ANY


class TaggedUnion(UnionType):
    """A union of objects, whose property `key` says which of the `variants` each is."""

    def __init__(self, key: str, variants: dict[str, Type]) -> None:
        super().__init__(variants.values())
        self.key = key
        self.variants = variants


class Declared(Type):
    """A type with what a declaration says about it: a name, a description, decorators."""

    def __init__(self, target: Type, *, name: str = "", description: str = "") -> None:
        self.target = target
        self.name = name
        self.description = description
        self.secure = False
        # Found to hold nothing secure, so that a large type is searched only once.
        self.plain_throughout = False
        # Values. They are not typed as such, because values are built on types.
        self.allowed: Sequence[Any] | None = None
        self.allows_any_case = False
        self.min_value: int | None = None
        self.max_value: int | None = None
        self.min_length: int | None = None
        self.max_length: int | None = None

    @property
    def kinds(self) -> int:
        return self.target.kinds

    @property
    def alternatives(self) -> tuple[Type, ...]:
        return self.target.alternatives


ARRAY: Final = ArrayType(ANY)
OBJECT: Final = ObjectType({})

_BY_KIND: Final[dict[int, Type]] = {
    kinds.STRING: STRING,
    kinds.INT: INT,
    kinds.DECIMAL: DECIMAL,
    kinds.BOOL: BOOL,
    kinds.ARRAY: ARRAY,
    kinds.OBJECT: OBJECT,
    kinds.NULL: NULL,
}


def of_kinds(admitted: int) -> Type:
    """The widest type of these kinds."""
    if admitted in _BY_KIND:
        return _BY_KIND[admitted]
    members = [each for kind, each in _BY_KIND.items() if admitted & kind]
    if len(members) in (0, len(_BY_KIND)):
        return ANY
    return members[0] if len(members) == 1 else UnionType(members)


def _distinct(members: Iterable[Type]) -> tuple[Type, ...]:
    by_identity = {
        (type(each.value), each.value) if isinstance(each, LiteralType) else each: each
        for each in members
    }
    return tuple(by_identity.values())


def union_of(members: Iterable[Type]) -> Type:
    """The union of inferred types: flat, without repeats, and widened if it is large."""
    flat: list[Type] = []
    for member in members:
        if member is ANY:
            return ANY
        if isinstance(member, UnionType):
            flat.extend(member.members)
        else:
            flat.append(member)
    if len(flat) == 1 or (len(flat) == 2 and flat[0] is flat[1]):
        return flat[0]
    distinct = _distinct(flat)
    kept = [m for m in distinct if not (isinstance(m, LiteralType) and m.primitive in distinct[:8])]
    if len(kept) == 1:
        return kept[0]
    union = UnionType(kept)
    return union if 0 < len(kept) <= _WIDEST_INFERRED_UNION else of_kinds(union.kinds)


def nullable(base: Type) -> Type:
    return base if base.kinds & kinds.NULL else union_of((base, NULL))


def non_null(base: Type) -> Type:
    if not base.kinds & kinds.NULL or base.kinds in (kinds.NULL, kinds.ANY):
        return base
    if isinstance(base, UnionType) and len(base.members) > _WIDEST_INFERRED_UNION + 1:
        return of_kinds(base.kinds & ~kinds.NULL)
    if isinstance(base, UnionType):
        return union_of(non_null(each) for each in base.members if each.kinds != kinds.NULL)
    return non_null(base.target) if isinstance(base, Declared) else base


def widened(base: Type) -> Type:
    """The type without literals: `'a' | 'b'` becomes `string`."""
    if not any(isinstance(each, LiteralType) for each in base.alternatives):
        return base
    return union_of(a.primitive if isinstance(a, LiteralType) else a for a in base.alternatives)


def item_of(base: Type, index: int | None = None) -> Type:
    """The type of an array's item; `any` where the type does not say."""
    if not base.kinds & kinds.ARRAY or ANY in base.alternatives:
        return ANY
    found: list[Type] = []
    for each in base.alternatives:
        if isinstance(each, TupleType) and index is not None and 0 <= index < len(each.items):
            found.append(each.items[index])
        elif isinstance(each, ArrayType) or (isinstance(each, TupleType) and each.items):
            found.append(each.item)
    return union_of(found)


def member_of(base: Type, name: str) -> Type:
    """The type of an object's property; `any` where the type does not say."""
    if not base.kinds & kinds.OBJECT or ANY in base.alternatives:
        return ANY
    found: list[Type] = []
    for each in base.alternatives:
        if isinstance(each, ObjectType):
            member = each.listed(name) or each.others
            if member is not None:
                found.append(member)
    return union_of(found)


def any_member_of(base: Type) -> Type:
    """The type of a property whose name is not known."""
    if not base.kinds & kinds.OBJECT or ANY in base.alternatives:
        return ANY
    found: list[Type] = []
    for each in base.alternatives:
        if isinstance(each, ObjectType) and (each.properties or each.others):
            found.append(each.any_member)
    return union_of(found)


def is_secure(base: Type) -> bool:
    """Whether the value as a whole is declared `@secure()`."""
    if isinstance(base, Declared):
        return base.secure or is_secure(base.target)
    if isinstance(base, UnionType) and base.kinds & kinds.NULL and len(base.members) == 2:
        return any(map(is_secure, base.members))
    return False


def holds_secure(base: Type) -> bool:
    """Whether the value or any part of it is declared `@secure()`. Ask only once it is bound."""
    pending, seen = [base], set()
    while pending:
        each = pending.pop()
        if each in seen or (isinstance(each, Declared) and each.plain_throughout):
            continue
        seen.add(each)
        if isinstance(each, Declared):
            if each.secure:
                return True
            pending.append(each.target)
        elif isinstance(each, UnionType):
            pending.extend(each.members)
        elif isinstance(each, TupleType):
            pending.extend(each.items)
        elif isinstance(each, ArrayType):
            pending.append(each.item)
        elif isinstance(each, ObjectType):
            pending.extend([*each.properties.values(), each.others or ANY])
    for each in seen:
        if isinstance(each, Declared):
            each.plain_throughout = True
    return False


def description_of(base: Type) -> str:
    if isinstance(base, Declared):
        return base.description or description_of(base.target)
    if isinstance(base, UnionType) and len(base.members) == 2 and base.members[1] is NULL:
        return description_of(base.members[0])
    return ""
