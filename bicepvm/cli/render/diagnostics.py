"""Diagnostics, each with its source line underlined."""

from collections.abc import Iterable, Iterator

from bicepvm.cli import exit_codes
from bicepvm.cli.output import Line, printable
from bicepvm.diagnostics.diagnostic import Diagnostic, has_errors, origin_of, secrets_of
from bicepvm.diagnostics.evaluation_codes import VM015
from bicepvm.diagnostics.excerpt import excerpt
from bicepvm.diagnostics.finding import Severity
from bicepvm.text import count_of

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan"}
_GUTTER = "blue"


def diagnostic_lines(diagnostics: Iterable[Diagnostic]) -> Iterator[Line]:
    """For each: its place and message, its line with the span underlined, and its fix."""
    for diagnostic in diagnostics:
        finding, source = origin_of(diagnostic)
        colour = f"bold {_COLOURS[diagnostic.severity]}"
        line, character = diagnostic.range.start
        # A finding about the file as a whole has no line to show.
        has_place = finding.end > 0
        place = f"{diagnostic.file}:{line + 1}:{character + 1}" if has_place else diagnostic.file
        label = f"{diagnostic.severity} {diagnostic.code}"
        yield (f"{place}: ", "bold"), (label, colour), f": {diagnostic.message}"
        number = f"{line + 1:>5}"
        margin = " " * len(number)
        if has_place:
            _, before, marked, after = excerpt(source, secrets_of(diagnostic), finding)
            yield (f"{number} | ", _GUTTER), before, (marked, colour), after
            underline = "^" * max(_width(marked), 1)
            yield (f"{margin} | ", _GUTTER), " " * _width(before), (underline, colour)
        if related := finding.related:
            where = f"{related.source.path}:{related.source.line_of(related.span.start) + 1}"
            yield (f"{margin} = ", _GUTTER), (f"{where}: ", "bold"), related.message
        if diagnostic.help:
            yield (f"{margin} = ", _GUTTER), ("fix: ", "bold green"), diagnostic.help
        yield ()


def _width(text: str) -> int:
    shown = printable(text)
    if shown.isascii():
        return len(shown)
    from rich.cells import cell_len

    return cell_len(shown)


def tally(diagnostics: list[Diagnostic]) -> str:
    """The counts in words, such as "2 errors, 1 warning"."""
    counts = {each: sum(d.severity is each for d in diagnostics) for each in Severity}
    nouns = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
    return ", ".join(count_of(n, nouns[each]) for each, n in counts.items() if n) or "no problems"


def exit_code_of(diagnostics: list[Diagnostic]) -> int:
    if any(each.code == VM015.id for each in diagnostics):
        return exit_codes.INTERNAL
    return exit_codes.FAILED if has_errors(diagnostics) else exit_codes.OK
