"""The result of a choice that an unknown value makes."""

from collections.abc import Sequence
from typing import Final

from bicepvm.model import kinds, types
from bicepvm.model.values import (
    BLANK,
    BROKEN,
    BROKEN_VALUE,
    GAPPED,
    HIDDEN,
    SECURE,
    Secret,
    Unknown,
    Value,
    marks_of,
    type_of,
)

MOST_OPTIONS: Final = 16


def one_of(chooser: Unknown, branches: Sequence[Value]) -> Unknown:
    """An unknown that is one of the branches, as `chooser` will decide."""
    marks = chooser.marks & ~SECURE
    options: list[Value] = []
    for branch in branches:
        is_leaf = isinstance(branch, Secret | Unknown)
        marks |= marks_of(branch) if is_leaf else marks_of(branch) & ~HIDDEN
        options += branch.options if isinstance(branch, Unknown) and branch.options else [branch]
    if marks & BROKEN:
        return BROKEN_VALUE
    result = types.union_of(map(type_of, branches))
    kept = tuple(options) if len(options) <= MOST_OPTIONS else ()
    return Unknown(result, chooser.cause, marks & ~(BLANK | GAPPED), options=kept)


def first_not_null(candidates: Sequence[Value]) -> Value:
    """The result of `??`, where an unknown candidate may or may not be null."""
    maybe: list[Unknown] = []
    value: Value = None
    for value in candidates:
        if isinstance(value, Unknown) and may_be_null(value):
            options = tuple(each for each in value.options if each is not None)
            not_null = types.non_null(value.type)
            maybe.append(Unknown(not_null, value.cause, value.marks, options=options))
        elif value is not None:
            break
    return one_of(maybe[0], [*maybe, value]) if maybe else value


def may_be_null(value: Value) -> bool:
    """Whether the value is an unknown that could turn out to be null."""
    return isinstance(value, Unknown) and bool(value.type.kinds & kinds.NULL)
