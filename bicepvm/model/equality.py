"""Deep equality of known, revealed values. Keys ignore case and order; strings do not."""

from collections.abc import Hashable

from bicepvm.model.budget import Budget
from bicepvm.model.strings import upper
from bicepvm.model.values import Array, Compound, Object, Value

# A string keeps its hash, so all that is left is comparing memory.
_CHARACTERS_PER_STEP = 4096


def equal(left: Value, right: Value, budget: Budget) -> bool:
    if left is right:
        return True
    if isinstance(left, Array):
        if not isinstance(right, Array) or left.size != right.size:
            return False
        budget.spend(2 * len(left.items))
        if len(left.items) != len(right.items):
            return False
        return all(equal(a, b, budget) for a, b in zip(left.items, right.items, strict=True))
    if isinstance(left, Object):
        if not isinstance(right, Object) or len(left.entries) != len(right.entries):
            return False
        budget.spend(3 * len(left.entries))
        budget.fold(left.entries)
        budget.fold(right.entries)
        return all(
            right.spelling(key) is not None and equal(item, right.get(key), budget)
            for key, item in left.entries.items()
        )
    if isinstance(left, str):
        budget.read(left)
    return isinstance(left, bool) == isinstance(right, bool) and left == right


def identity(value: Value, budget: Budget) -> Hashable:
    """A key for sets and dicts that is equal exactly when the values are."""
    if isinstance(value, Compound):
        budget.spend(value.size + value.characters // _CHARACTERS_PER_STEP)
    elif isinstance(value, str):
        budget.spend(len(value) // _CHARACTERS_PER_STEP)
    return _identity(value, budget)


def _identity(value: Value, budget: Budget) -> Hashable:
    if isinstance(value, Array):
        return tuple([_identity(item, budget) for item in value.items])
    if isinstance(value, Object):
        budget.fold(value.entries)
        return frozenset([(upper(k), _identity(item, budget)) for k, item in value.entries.items()])
    return (bool, value) if isinstance(value, bool) else value
