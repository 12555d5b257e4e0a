"""What the build of a project knows besides its text. The backend gets none of this."""

from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.model.types import Type


class ArgumentRule(NamedTuple):
    """The type of a module's parameter, to which we hold the `variable` that took its place.

    `is_array`: that variable has a value for each item of the variable `items`.
    `switch` is the variable that says whether the module deploys, if it may not.
    """

    name: str
    type: Type
    variable: str
    is_array: bool
    items: str | None
    switch: str | None


class PathStep(NamedTuple):
    """A module or a resource on the way to a resource.

    `entries` is the variable that has `{ outer, index }` for each item, if it is a loop in a loop.
    """

    name: str
    is_loop: bool
    entries: str | None = None


class BuildFacts(NamedTuple):
    """`paths` has the way to each resource of a module, by its name in the built text.

    `parameter_types` are those of the root's parameters, with the rules that their text has lost.
    `made` are the names that the build has made.
    """

    arguments: list[ArgumentRule]
    parameter_types: Mapping[str, Type]
    paths: Mapping[str, tuple[PathStep, ...]]
    made: frozenset[str]
