"""The file that is to be fixed, and how to find things in it."""

import re
from functools import cached_property

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.binding.origins import OriginWalker
from bicepvm.binding.references import RESERVED_NAMES
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.functions import FUNCTIONS
from bicepvm.syntax.lookup import path_to
from bicepvm.syntax.tree import Node
from bicepvm.text import Spanned, line_ending
from bicepvm.typecheck.expectations import Expectations
from bicepvm.typecheck.inference import Typing


class FixContext:
    """A file with what analysis knows of it.

    `template` is for a parameter file: the template that it names, if that could be read.
    """

    def __init__(
        self,
        bindings: Bindings,
        typing: Typing,
        *,
        rehearsal: Rehearsal | None = None,
        is_parameter_file: bool = False,
        template: Bindings | None = None,
    ) -> None:
        self.bindings = bindings
        self.typing = typing
        self.rehearsal = rehearsal
        # Only a template has settings, and one that has findings to fix was rehearsed.
        self.catalog = rehearsal.config.catalog if rehearsal else BUILT_IN
        self.is_parameter_file = is_parameter_file
        self.template = template
        self.source = bindings.file.source
        self.text = self.source.text

    @cached_property
    def newline(self) -> str:
        return line_ending(self.text)

    @cached_property
    def expectations(self) -> Expectations:
        return Expectations(self.bindings, self.typing, self.catalog, template=self.template)

    @cached_property
    def indent_unit(self) -> str:
        found = re.search(r"[{\[][ \t]*[\r\n]+([ \t]+)\S", self.text)
        return found[1] if found else "  "

    @cached_property
    def syntax_error_starts(self) -> set[int]:
        return {each.start for each in self.bindings.file.findings}

    def indent_at(self, offset: int) -> str:
        line = self.text[slice(*self.source.line_span(self.source.line_of(offset)))]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def path_to(self, span: Spanned) -> list[Node]:
        """The nodes from the file down to the innermost one that covers the span."""
        return path_to(self.bindings.file, span)

    def written(self, node: Node) -> Node:
        """The expression that a variable, or a property of one, stands for."""
        return OriginWalker(self.bindings).definition(node)

    def unused_name(self, wanted: str) -> str:
        """A name unlike any in the file, so that it hides no loop's variable or function."""
        taken = {each.name.lower() for each in self.bindings.targets.values()}
        taken |= {each.lower() for each in (*self.bindings.scope, *RESERVED_NAMES, *FUNCTIONS)}
        name, count = wanted, 1
        while name.lower() in taken:
            count += 1
            name = f"{wanted}{count}"
        return name
