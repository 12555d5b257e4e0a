"""The uses of files in one build, and the names that their declarations get."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from bicepvm.analysis.template import Template
from bicepvm.binding.decorators import DECORATORS
from bicepvm.binding.references import RESERVED_NAMES
from bicepvm.binding.symbols import Module, Symbol
from bicepvm.build.spliced import Pen, Spliced
from bicepvm.diagnostics.source_map import NAME_JOINT, CallSite
from bicepvm.functions import FUNCTIONS
from bicepvm.syntax.tree import Node

# Bicep takes 255 characters, and a number may follow.
_LONGEST_NAME = 240


class Loop(NamedTuple):
    """The variables of a loop that the build has written.

    `items` has an item for each pass. In a loop that stands in another, each is
    `{ outer, index, item }`, and `positions[outer][index]` is its position in `items`.
    """

    items: str
    positions: str | None = None


class Frame:
    """One use of a file: the root, a module, or a file that is imported from.

    A module in a loop is still one frame. Its `loop` is the innermost around it, and each of its
    values that differs from pass to pass is an array with an item for each.
    """

    def __init__(
        self,
        template: Template,
        prefix: str,
        pen: Pen,
        parent: Frame | None = None,
        module: Module | None = None,
        site: CallSite | None = None,
    ) -> None:
        self.template, self.bindings, self.prefix, self.pen = (
            template,
            template.bindings,
            prefix,
            pen,
        )
        self.parent, self.module, self.site = parent, module, site
        self.children: dict[Symbol, Frame] = {}
        self.names: dict[Symbol, str] = {}
        # By a symbol, or by a word for what has none.
        self.values: dict[Symbol | str, FrameValue] = {}
        self.loops: dict[Symbol, Loop] = {}
        self.variables: list[Spliced] = []
        self.is_looped: bool = bool(module and module.loop) or bool(parent and parent.is_looped)
        self.is_conditional: bool = bool(module and module.condition) or bool(
            parent and parent.is_conditional
        )

    @property
    def is_root(self) -> bool:
        return not self.prefix

    def with_children(self) -> Iterator[Frame]:
        yield self
        for each in self.children.values():
            yield from each.with_children()


class Scope(NamedTuple):
    """Where an expression is written.

    `position` is the pass of the frame's loop. `locals` has the name or the text for each loop
    variable and function's parameter, and `bound` the local names that are in use around it.
    `on_one_line`: it stands inside `${}`. `may_loop`: a `[for]` may stand here.
    `is_constant`: it may name no variable, as in a default.
    """

    frame: Frame
    position: Spliced | None = None
    locals: Mapping[Symbol, str | Spliced] = MappingProxyType({})
    bound: frozenset[str] = frozenset()
    on_one_line: bool = False
    may_loop: bool = False
    is_constant: bool = False

    def moved_to(self, frame: Frame, position: Spliced | None = None) -> Scope:
        """For text of another file, or another declaration, that is written at this place."""
        return self._replace(frame=frame, position=position, locals={}, may_loop=False)


class Form(Enum):
    """How a frame's value is written."""

    VARIABLE = auto()
    ARRAY = auto()
    # In a loop, and reading a resource: no variable may hold that, so each use has a copy.
    INLINE = auto()


class FrameValue:
    """A parameter, variable or output of a frame. `write` gives its expression.

    `origin` is the text that it stands for, in the file of `pen`. Its `form` is None until it is
    first read.
    """

    def __init__(
        self, name: str, pen: Pen, origin: Node, write: Callable[[Scope], Spliced]
    ) -> None:
        self.name, self.pen, self.origin, self.write = name, pen, origin, write
        self.form: Form | None = None
        self.reads = 0
        self.comment: str | Spliced = ""


class Names:
    """Makes names that clash with none of the root's, with no function and with no other."""

    def __init__(self, root: Template, parts: list[Template]) -> None:
        self._root_names = {*root.bindings.scope, *root.bindings.nested_labels}
        self._not_for_locals = {*self._root_names, *FUNCTIONS, *RESERVED_NAMES}
        self._taken = {each.lower() for each in (*self._not_for_locals, *DECORATORS)}
        for part in parts:
            self._taken.update(
                w.lower() for w in re.findall(r"\w+", part.source.text) if NAME_JOINT in w
            )
        self.made: set[str] = set()

    def new(self, prefix: str, name: str) -> str:
        made = stem = f"{prefix}{NAME_JOINT}{name}"[:_LONGEST_NAME]
        number = 1
        while made.lower() in self._taken:
            number += 1
            made = f"{stem}_{number}"
        self._taken.add(made.lower())
        self.made.add(made)
        return made

    def local(self, name: str, bound: frozenset[str]) -> str:
        """The name for a loop's or a lambda's variable, which must hide nothing."""
        made, number = name, 1
        while made in self._not_for_locals or made in bound:
            number += 1
            made = f"{name}{number}"
        return made

    def built_in(self, name: str) -> str:
        """How to call a function, whose name the root may have taken."""
        return f"sys.{name}" if name in self._root_names else name


def prefix_for(path: str) -> str:
    """The start of the names that are imported from a file."""
    stem = re.sub(r"\W", "_", os.path.splitext(os.path.basename(path))[0], flags=re.ASCII)
    return stem if re.match("[A-Za-z_]", stem) else f"_{stem}"
