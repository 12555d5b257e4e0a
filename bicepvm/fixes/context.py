"""The file that is to be fixed: how to find things in it, and add to it in its own layout."""

import re
from bisect import bisect_left
from functools import cached_property

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.binding.origins import OriginWalker
from bicepvm.binding.references import RESERVED_NAMES
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.diagnostics.finding import Edit
from bicepvm.functions import FUNCTIONS
from bicepvm.model.bicep_text import Data, bicep_text, property_texts
from bicepvm.syntax import tree
from bicepvm.text import Span, SpanIndex, Spanned, line_ending
from bicepvm.typecheck.expectations import Expectations
from bicepvm.typecheck.inference import Typing

_PREAMBLE = ("targetScope", "metadata", "using", "type")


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
        # Sorted, so that each of a file's many findings is found by bisection.
        self._children: dict[tree.Node, list[tree.Node]] = {}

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

    def line_at(self, offset: int) -> Span:
        return self.source.line_span(self.source.line_of(offset))

    def indent_at(self, offset: int) -> str:
        line = self.text[slice(*self.line_at(offset))]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def path_to(self, span: Spanned) -> list[tree.Node]:
        """The nodes from the file down to the innermost one that covers the span."""
        path: list[tree.Node] = [self.bindings.file]
        while True:
            if path[-1] not in self._children:
                self._children[path[-1]] = sorted(path[-1].children(), key=lambda each: each.end)
            children = self._children[path[-1]]
            index = bisect_left(children, span.end, key=lambda each: each.end)
            if index == len(children) or children[index].start > span.start:
                return path
            path.append(children[index])

    def has_comment(self, span: Spanned) -> bool:
        return self._comments.overlap(span)

    @cached_property
    def _comments(self) -> SpanIndex:
        return SpanIndex(self.bindings.file.comments)

    def written(self, node: tree.Node) -> tree.Node:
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

    def add_properties(
        self, node: tree.ObjectLiteral, entries: dict[str, Data], *, first: bool = False
    ) -> Edit:
        """An edit that adds properties to an object, at its end or else `first`."""
        source, text, unit = self.source, self.text, self.indent_unit
        outer, inside = self.indent_at(node.start), node.start + 1
        if text[inside : node.end].strip() == "}":
            return Edit(node.start, node.end, bicep_text(entries, outer, unit))
        members = sorted(node.children(), key=lambda each: each.start)
        line_end = self.line_at(node.start).end
        rest = text[inside:line_end].strip()
        if rest and not rest.startswith("//"):
            written = ", ".join(property_texts(entries, None, unit))
            if first or not node.properties or node.incomplete:
                return Edit(inside, inside, f" {written}," if members else f" {written}")
            end = node.properties[-1].end
            return Edit(end, end, f", {written}")
        indent = self.indent_at(members[0].start) if members else outer + unit
        lines = [indent + each for each in property_texts(entries, indent, unit)]
        last_line = source.line_starts[source.line_of(node.end)]
        if not first and not node.incomplete and text[last_line : node.end].strip() == "}":
            return Edit(last_line, last_line, "".join(f"{each}\n" for each in lines))
        return Edit(line_end, line_end, "".join(f"\n{each}" for each in lines))

    def add_declaration(self, written: str, before: int) -> Edit:
        """An edit that declares after the last parameter above `before`, or after the preamble."""
        statements = self.bindings.file.statements
        above = [s for s in statements if isinstance(s, tree.Declaration) and s.end <= before]
        parameters = [s for s in above if s.keyword == "param"]
        anchors = parameters or [s for s in above if s.keyword in _PREAMBLE]
        if not anchors:
            start = self.start_with_comments(statements[0].start) if statements else 0
            return Edit(start, start, f"{written}\n\n")
        anchor = anchors[-1]
        end = self.line_at(anchor.end).end
        # A comment may run on from that line.
        if running_on := [c for c in self.bindings.file.comments if c.start < end < c.end]:
            end = self.line_at(running_on[0].end).end
        is_close = anchor.keyword == "param" and not anchor.decorators and written[0] != "@"
        return Edit(end, end, ("\n" if is_close else "\n\n") + written)

    def start_with_comments(self, offset: int) -> int:
        """Where a declaration starts, with the comments directly above it."""
        source = self.source
        line = source.line_of(offset)
        for comment in reversed(self.bindings.file.comments):
            if comment.end <= offset and source.line_of(comment.end) >= line - 1:
                line = source.line_of(comment.start)
        return source.line_starts[line]
