"""Where to edit a project so that it says what the tenant has."""

from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.binding import symbols
from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.deploy.diff import ROOT, Difference
from bicepvm.evaluate.supplied import Assignment
from bicepvm.model.values import Value
from bicepvm.project.files import beside
from bicepvm.syntax import tree
from bicepvm.text import Source, with_lf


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
    for parameter in _parameters_in(bindings, origin.value):
        given = rehearsal.parameters.supplied.get(parameter.name)
        if given is None and parameter.value is not None:
            if literals := _literals(parameter.value, difference.new):
                return _in_literal(source, literals[0], difference)
        elif given and given.place and (found := _in_assignment(given.place, difference)):
            return found
    return EditPlace(source.path, source.line_of(origin.value.start) + 1)


def _parameters_in(bindings: Bindings, expression: tree.Node) -> Iterator[Symbol]:
    """Those that an expression reads, also through variables and loops."""
    pending, seen = [expression], set()
    while pending:
        for node in pending.pop().walk():
            symbol = bindings.targets.get(node)
            if symbol is None or symbol in seen:
                continue
            seen.add(symbol)
            if symbol.kind == symbols.PARAMETER:
                yield symbol
            elif symbol.kind == symbols.VARIABLE and symbol.value is not None:
                pending.append(symbol.value)
            elif symbol in bindings.local_sources:
                pending.append(bindings.local_sources[symbol])


def _in_assignment(assignment: Assignment, difference: Difference) -> EditPlace | None:
    source, written = assignment.source, assignment.value
    if literals := _literals(written, difference.new):
        if len(literals) == 1:
            return _in_literal(source, literals[0], difference)
        return EditPlace(source.path, source.line_of(written.start) + 1)
    is_text = isinstance(difference.new, str) and "\n" in difference.new
    if is_text and isinstance(written, tree.Call) and written.name.text == "loadTextContent":
        path = written.arguments[0]
        if isinstance(path, tree.Literal):
            return EditPlace(beside(source.path, str(path.value)), _equal_lines(difference) + 1)
    return None


def _literals(expression: tree.Node, value: Value) -> list[tree.Literal]:
    found = (each for each in expression.walk() if isinstance(each, tree.Literal))
    return [each for each in found if type(each.value) is type(value) and each.value == value]


def _in_literal(source: Source, literal: tree.Literal, difference: Difference) -> EditPlace:
    first, last = source.line_of(literal.start), source.line_of(literal.end)
    # The text of a ''' string may start on the line after its quotes.
    start = max(first, last - with_lf(str(literal.value)).count("\n"))
    return EditPlace(source.path, min(start + _equal_lines(difference), last) + 1)


def _equal_lines(difference: Difference) -> int:
    """How many lines two texts have in common at their start, the last one at most."""
    old, new = difference.old, difference.new
    if not (isinstance(old, str) and isinstance(new, str)):
        return 0
    ours, theirs = with_lf(new).rstrip("\n").split("\n"), with_lf(old).split("\n")
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(ours) - 1, len(theirs)))
