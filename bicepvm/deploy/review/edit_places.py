"""Where to edit a project so that it says what the tenant has."""

from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.binding.origins import origin_in_body, parameters_in
from bicepvm.binding.symbols import Resource
from bicepvm.deploy.diff import ROOT, Difference
from bicepvm.diagnostics.source_map import written_at
from bicepvm.evaluate.supplied import Assignment
from bicepvm.model.values import Value
from bicepvm.syntax import tree
from bicepvm.text import Source, Span, with_lf


class EditPlace(NamedTuple):
    """A file, and a line counted from 1."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def place_to_edit(rehearsal: Rehearsal, resource: Resource, difference: Difference) -> EditPlace:
    """Where the template's side of a difference is written, or would be."""
    bindings, source = rehearsal.template.bindings, rehearsal.template.source
    below = difference.below if difference.item is None else ()
    origin = origin_in_body(bindings, resource, (ROOT, difference.key, *below))
    if isinstance(origin.value, tree.Literal):
        return _in_literal(source, origin.value, difference)
    for parameter in parameters_in(bindings, origin.value):
        given = rehearsal.parameters.supplied.get(parameter.name)
        if given is None and parameter.value is not None:
            if literals := _literals(parameter.value, difference.new):
                return _in_literal(source, literals[0], difference)
        elif given and given.loaded and "\n" in str(difference.new):
            return EditPlace(given.loaded.path, _equal_lines(difference) + 1)
        elif given and given.place and (found := _in_assignment(given.place, difference)):
            return found
    return _place(source, origin.value.start)


def declarations_of(rehearsal: Rehearsal) -> dict[str, EditPlace]:
    """Where each instance is declared, by its label."""
    source = rehearsal.template.source
    return {each.label: _place(source, each.symbol.node.start) for each in rehearsal.instances}


def _in_assignment(assignment: Assignment, difference: Difference) -> EditPlace | None:
    source, written = assignment.source, assignment.value
    if literals := _literals(written, difference.new):
        if len(literals) == 1:
            return _in_literal(source, literals[0], difference)
        return _place(source, written.start)
    return None


def _literals(expression: tree.Node, value: Value) -> list[tree.Literal]:
    found = (each for each in expression.walk() if isinstance(each, tree.Literal))
    return [each for each in found if type(each.value) is type(value) and each.value == value]


def _in_literal(source: Source, literal: tree.Literal, difference: Difference) -> EditPlace:
    first, last = source.line_of(literal.start), source.line_of(literal.end)
    # The text of a ''' string may start on the line after its quotes.
    start = max(first, last - with_lf(str(literal.value)).count("\n"))
    line = min(start + _equal_lines(difference), last)
    return _place(source, max(source.line_starts[line], literal.start))


def _place(source: Source, offset: int) -> EditPlace:
    source, (offset, _) = written_at(source, Span(offset, offset))
    return EditPlace(source.path, source.line_of(offset) + 1)


def _equal_lines(difference: Difference) -> int:
    """How many lines two texts have in common at their start, the last one at most."""
    old, new = difference.old, difference.new
    if not (isinstance(old, str) and isinstance(new, str)):
        return 0
    ours, theirs = with_lf(new).rstrip("\n").split("\n"), with_lf(old).split("\n")
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(ours) - 1, len(theirs)))
