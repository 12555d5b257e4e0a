"""Evaluates a piece of a template's JSON: its expressions, and the copy loops in it."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from bicepvm import limits
from bicepvm.arm.errors import InvalidTemplateError, UndecidedError
from bicepvm.arm.language.evaluator import Evaluator, Iteration, Loops, Names, Reader
from bicepvm.arm.language.expressions import is_bracketed
from bicepvm.arm.shapes import required, text_at
from bicepvm.functions.objects import object_of
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.conformance import brief
from bicepvm.model.paths import Path
from bicepvm.model.values import (
    Array,
    Compound,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    describe_kind,
    kind_of,
    reveal_all,
    unknown_from,
)

_CHARACTERS_PER_ITEM = 2


class Loop(NamedTuple):
    """A copy loop. `is_implied`: a `copyIndex()` without a name means it."""

    name: str
    declaration: Object
    place: Path
    is_implied: bool = False


def written_size(value: Value) -> int:
    """At least how many characters it takes as JSON."""
    if isinstance(value, Compound):
        return value.characters + _CHARACTERS_PER_ITEM * value.size
    return len(value) if isinstance(value, str) else 0


class Usage:
    """What one pass over one template has used of its limits."""

    def __init__(self) -> None:
        self._iterations = self._characters = 0
        self.loops_within: dict[Value, list[Loop]] = {}

    def iterate(self, count: int, place: Path) -> None:
        self._iterations += count
        if self._iterations > limits.ARM_COPY_ITERATIONS:
            raise InvalidTemplateError(
                f"The template's copy loops have more than {limits.ARM_COPY_ITERATIONS:,} "
                "iterations in all. Make them shorter, or nest fewer.",
                place,
            )

    def hand_on(self, value: Value, place: Path) -> None:
        if isinstance(value, Compound) and value.depth > limits.VALUE_DEPTH:
            problem = f"The value nests more than {limits.VALUE_DEPTH} levels deep."
            raise InvalidTemplateError(problem, place)
        self._characters += written_size(value)
        if self._characters > limits.ARM_TEMPLATE_BYTES:
            raise InvalidTemplateError(
                "The template is larger than 4 MB once it is expanded. Split it into several.",
                place,
            )


def loops_of(node: Object, place: Path) -> list[Loop]:
    """The loops in an object's `copy` array. One that does not look like loops is plain data."""
    declared = node.get("copy")
    if not isinstance(declared, Array) or not any(map(_looks_like_loop, declared.items)):
        return []
    loops = []
    for index, each in enumerate(declared.items):
        here = (*place, "copy", index)
        if not isinstance(each, Object):
            raise InvalidTemplateError("A loop is an object with a name, count and input.", here)
        required(each, "input", here)
        loops.append(Loop(text_at(each, "name", here), each, here))
    return loops


def _looks_like_loop(item: Value) -> bool:
    return isinstance(item, Object) and bool(item.spelling("count") or item.spelling("input"))


class Expander(Evaluator):
    """Evaluates JSON that has expressions and copy loops in it."""

    def __init__(
        self, names: Names, usage: Usage, reader: Reader | None = None, loops: Loops = ()
    ) -> None:
        super().__init__(names, reader, loops)
        self.usage = usage

    def value(self, node: Value, place: Path) -> Value:
        """Evaluate JSON in which a `copy` is plain data."""
        return self._built(node, place, has_loops=False)

    def reserve(self, node: Value, place: Path) -> None:
        for loop in self._loops_within(node, place):
            self._reserve(loop)

    def with_loops(self, node: Value, place: Path) -> Value:
        self.reserve(node, place)
        return self._built(node, place, has_loops=True)

    def loop(self, loop: Loop) -> Value:
        self._reserve(loop)
        return self._repeated(loop)

    def known(self, node: Value, wanted: int, place: Path) -> Value:
        """Evaluate what must be settled before the deployment starts. It may be a secret."""
        value = self.value(node, place)
        if not kind_of(value) & wanted:
            problem = f"This must be {kinds.describe(wanted)}, not {describe_kind(value)}."
            raise InvalidTemplateError(problem, place)
        if isinstance(value, Unknown):
            problem = f"This is needed before the deployment starts, but {value.cause}."
            raise UndecidedError(problem, place)
        return value

    def text(self, node: Value, place: Path) -> str:
        value = self.known(node, kinds.STRING, place)
        assert isinstance(value, str | Secret)
        return self.work.masker.opened(value)

    def holds(self, declaration: Object, place: Path) -> bool:
        """Whether its `condition`, if it has one, is true."""
        condition = declaration.get("condition")
        if condition is None:
            return True
        return reveal_all(self.known(condition, kinds.BOOL, (*place, "condition"))) is True

    def inside(self, loop: Loop, number: int) -> "Expander":
        loops = (*self.loops, Iteration(loop.name, number, loop.is_implied))
        return Expander(self.names, self.usage, self.reader, loops)

    def count(self, loop: Loop) -> tuple[int | Unknown, bool]:
        """A loop's count, and whether that is a secret."""
        place = (*loop.place, "count")
        value = self.value(required(loop.declaration, "count", loop.place), place)
        count = reveal_all(value)
        if isinstance(count, Unknown) and kind_of(count) & kinds.INT:
            return count, False
        if type(count) is not int or not 0 <= count <= limits.LOOP_ITERATIONS:
            found = brief(value) if type(count) is int else describe_kind(value)
            problem = f"A loop's count is an int from 0 to {limits.LOOP_ITERATIONS}, not {found}."
            raise InvalidTemplateError(problem, place)
        return count, isinstance(value, Secret)

    def _reserve(self, loop: Loop) -> None:
        """Counts the iterations of a loop and of those in it, before any value is built."""
        count, _ = self.count(loop)
        if isinstance(count, int):
            self.usage.iterate(count, loop.place)
            inner = self._loops_within(loop.declaration.get("input"), (*loop.place, "input"))
            for number, each in product(range(count), inner):
                self.inside(loop, number)._reserve(each)

    def _loops_within(self, node: Value, place: Path) -> list[Loop]:
        if node not in self.usage.loops_within:
            self.usage.loops_within[node] = list(_outermost_loops(node, place))
        return self.usage.loops_within[node]

    def _repeated(self, loop: Loop) -> Value:
        count, is_secret = self.count(loop)
        if isinstance(count, Unknown):
            return unknown_from(types.ARRAY, [count], whole=False)
        each, place = loop.declaration.get("input"), (*loop.place, "input")
        items = Array([self.inside(loop, n)._built(each, place, True) for n in range(count)])
        return conceal(items, secure=False) if is_secret else items

    def _built(self, node: Value, place: Path, has_loops: bool) -> Value:
        work = self.work
        work.budget.spend(1)
        if isinstance(node, str) and not is_bracketed(node):
            return node
        work.depth += 1
        try:
            if isinstance(node, str):
                return self.evaluate(work.expression(node))
            if isinstance(node, Array):
                items = enumerate(node.items)
                return Array([self._built(each, (*place, n), has_loops) for n, each in items])
            return self._object(node, place, has_loops) if isinstance(node, Object) else node
        except EvaluationError as error:
            raise InvalidTemplateError(error.reason, place) from None
        finally:
            work.depth -= 1

    def _object(self, node: Object, place: Path, has_loops: bool) -> Value:
        loops = loops_of(node, place) if has_loops else []
        pairs: list[tuple[Value, Value]] = []
        for key, item in node.entries.items():
            if loops and key.lower() == "copy":
                pairs += [
                    (self.value(each.name, each.place), self._repeated(each)) for each in loops
                ]
            else:
                here = (*place, key)
                pairs.append((self.value(key, here), self._built(item, here, has_loops)))
        return object_of(pairs, self.work.budget)


def _outermost_loops(node: Value, place: Path) -> Iterator[Loop]:
    if isinstance(node, Array):
        for index, item in enumerate(node.items):
            yield from _outermost_loops(item, (*place, index))
    elif isinstance(node, Object):
        loops = loops_of(node, place)
        yield from loops
        for key, item in node.entries.items():
            if not loops or key.lower() != "copy":
                yield from _outermost_loops(item, (*place, key))
