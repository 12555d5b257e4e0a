"""Whether an expression of one type can ever fit another type.

Only a certain mismatch is reported: `string?` may be given where `string` is wanted.
"""

from bicepvm import limits
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget
from bicepvm.model.conformance import Mismatch, expectation
from bicepvm.model.paths import Path
from bicepvm.model.strings import quote
from bicepvm.model.type_text import type_text
from bicepvm.model.types import Type
from bicepvm.text import count_of, shorten


def certain_mismatch(given: Type, wanted: Type, budget: Budget | None = None) -> Mismatch | None:
    """Once a shared `budget` is used up, only the kinds are compared."""
    allowance = limits.TYPE_COMPARISONS // 8
    comparison = _Comparison(min(allowance, budget.left) if budget else allowance)
    before = comparison.left
    problem = comparison.check(given, wanted, ())
    if budget is not None:
        budget.left -= before - comparison.left
    return problem


class _Comparison:
    """Compares two types, part by part, until its allowance is used up."""

    def __init__(self, comparisons: int) -> None:
        self.left = comparisons
        # Also holds the pairs being compared, which is what ends recursive types.
        self._fitting: set[tuple[Type, Type]] = set()

    def check(self, given: Type, wanted: Type, path: Path) -> Mismatch | None:
        if not given.kinds & wanted.kinds:
            return Mismatch(
                path, own_words(f"must be {expectation(wanted)}, not {kinds.describe(given.kinds)}")
            )
        if (given, wanted) in self._fitting or len(path) > limits.VALUE_DEPTH:
            return None
        self._fitting.add((given, wanted))
        found: list[Mismatch] = []
        for source in given.alternatives:
            for target in wanted.alternatives:
                self.left -= 1
                if self.left < 0:
                    return None
                if source.kinds & target.kinds:
                    problem = self._same_kind(source, target, path)
                    if problem is None:
                        return None
                    found.append(problem)
        self._fitting.discard((given, wanted))
        if len(found) == 1 and str(found[0].problem):
            return found[0]
        wording = "must be {wanted:public}, not {given}"
        return Mismatch(path, Phrase(wording, wanted=type_text(wanted), given=type_text(given)))

    def _same_kind(self, given: Type, wanted: Type, path: Path) -> Mismatch | None:
        if isinstance(given, types.LiteralType) and isinstance(wanted, types.LiteralType):
            return None if given.value == wanted.value else Mismatch(path, own_words(""))
        if isinstance(given, types.ObjectType) and isinstance(wanted, types.ObjectType):
            return self._object(given, wanted, path)
        if isinstance(given, types.TupleType) and isinstance(wanted, types.TupleType):
            if len(given.items) != len(wanted.items):
                return Mismatch(path, own_words(f"must have {count_of(len(wanted.items), 'item')}"))
        elif isinstance(given, types.ArrayType) and isinstance(wanted, types.ArrayType):
            # An empty array would fit, but Bicep refuses this too.
            return self.check(given.item, wanted.item, (*path, 0))
        if isinstance(given, types.TupleType) and wanted is not types.ARRAY:
            self.left -= len(given.items)
            for index, item in enumerate(given.items):
                if found := self.check(item, types.item_of(wanted, index), (*path, index)):
                    return found
        return None

    def _object(
        self, given: types.ObjectType, wanted: types.ObjectType, path: Path
    ) -> Mismatch | None:
        self.left -= (len(wanted.properties) + len(given.properties)) // 4
        for name, target in wanted.properties.items():
            source = given.listed(name)
            if source is None and given.others is None and not target.kinds & kinds.NULL:
                return Mismatch(path, own_words(f"lacks the property {quote(name)}"))
            if source is not None and (found := self.check(source, target, (*path, name))):
                return found
        if wanted.others is types.ANY:
            return None
        for name, source in given.properties.items():
            if wanted.listed(name) is not None or source.kinds & kinds.NULL:
                continue
            if wanted.others is None:
                return Mismatch(
                    path, Phrase("cannot have the property {key}", key=quote(shorten(name)))
                )
            if found := self.check(source, wanted.others, (*path, name)):
                return found
        return None
