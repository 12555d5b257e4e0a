"""Result types that depend on the arguments. They may be too wide, but never too narrow."""

from collections.abc import Sequence

from bicepvm.model import kinds, types
from bicepvm.model.types import ArrayType, ObjectType, Type

_DEEPEST_MERGE = 3
# Beyond this many properties in all, a merged type is only `object`.
_MOST_MERGED_PROPERTIES = 200


def same_items(arguments: Sequence[Type]) -> Type:
    return ArrayType(types.item_of(arguments[0]))


def string_or(array_result: Type, argument: Type) -> Type:
    """The result of a function that gives a string for a string, and else `array_result`."""
    if not argument.kinds & kinds.ARRAY:
        return types.STRING
    if argument.kinds & kinds.STRING:
        return types.union_of((array_result, types.STRING))
    return array_result


def part(arguments: Sequence[Type]) -> Type:
    return string_or(same_items(arguments), arguments[0])


def one_item(arguments: Sequence[Type]) -> Type:
    return string_or(types.nullable(types.item_of(arguments[0])), arguments[0])


def _all_items(arguments: Sequence[Type]) -> Type:
    return ArrayType(types.union_of(types.item_of(each) for each in arguments))


def concatenation(arguments: Sequence[Type]) -> Type:
    if any(not each.kinds & kinds.ARRAY for each in arguments):
        return types.STRING
    if any(not each.kinds & (kinds.STRING | kinds.INT | kinds.BOOL) for each in arguments):
        return _all_items(arguments)
    return types.union_of((types.STRING, types.ARRAY))


def _shared_kinds(arguments: Sequence[Type]) -> int:
    shared = kinds.CONTAINER
    for each in arguments:
        shared &= each.kinds
    return shared


def intersection(arguments: Sequence[Type]) -> Type:
    shared = _shared_kinds(arguments)
    return same_items(arguments) if shared == kinds.ARRAY else types.of_kinds(shared)


def union(arguments: Sequence[Type]) -> Type:
    shared = _shared_kinds(arguments)
    if shared != kinds.OBJECT:
        return _all_items(arguments) if shared == kinds.ARRAY else types.of_kinds(shared)
    merged = types.non_null(arguments[0])
    merger = _Merger()
    for each in arguments[1:]:
        merged = merger.merged(merged, types.non_null(each), _DEEPEST_MERGE)
    return merged if merged.kinds == kinds.OBJECT else types.OBJECT


class _Merger:
    """Merges object types as `union()` merges objects, up to a number of properties."""

    def __init__(self) -> None:
        self._properties_left = _MOST_MERGED_PROPERTIES

    def merged(self, earlier: Type, later: Type, depth: int) -> Type:
        if not earlier.kinds & later.kinds & kinds.OBJECT:
            return types.union_of((earlier, later)) if later.kinds & kinds.NULL else later
        match (*earlier.alternatives[:2], *later.alternatives[:2]):
            case (ObjectType() as first, ObjectType() as second) if depth:
                self._properties_left -= len(first.properties) + len(second.properties)
                if self._properties_left >= 0:
                    return self._merged_objects(first, second, depth - 1)
        return types.of_kinds(earlier.kinds | later.kinds)

    def _merged_objects(self, first: ObjectType, second: ObjectType, depth: int) -> Type:
        properties = {}
        for name in {**first.properties, **second.properties}:
            old = first.listed(name) or first.others
            # A property that is not listed may be missing, which leaves the earlier one.
            new = second.listed(name) or (second.others and types.nullable(second.others))
            merged = self.merged(old, new, depth) if old and new else old or new
            properties[name] = merged or types.ANY
        return ObjectType(properties, types.ANY if first.others or second.others else None)


def flattened(arguments: Sequence[Type]) -> Type:
    return ArrayType(types.item_of(types.item_of(arguments[0])))


def entries(arguments: Sequence[Type]) -> Type:
    value = types.any_member_of(arguments[0])
    return ArrayType(ObjectType({"key": types.STRING, "value": value}, None))


def first_not_null(arguments: Sequence[Type]) -> Type:
    earlier = [types.non_null(each) for each in arguments[:-1] if each.kinds != kinds.NULL]
    return types.union_of([*earlier, arguments[-1]])


def of_lambda(argument: Type) -> Type:
    return argument.result if isinstance(argument, types.LambdaType) else types.ANY
