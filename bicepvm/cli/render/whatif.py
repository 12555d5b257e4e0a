"""A what-if: a block for each resource that changes, and a summary."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.catalog.schema import PROVIDER
from bicepvm.cli.output import Line, Segment
from bicepvm.cli.render.deltas import delta_lines, value_text
from bicepvm.cli.render.diagnostics import diagnostic_lines, tally
from bicepvm.deploy.reports import Change, ChangeKind, Operation, WhatIf


class Look(NamedTuple):
    """How a kind of change is shown: its sign, colour, and words before and after it is made."""

    sign: str
    colour: str
    will: str
    planned: str
    done: str


LOOKS = {
    ChangeKind.CREATE: Look("+", "green", "will be created", "to create", "created"),
    ChangeKind.MODIFY: Look("~", "yellow", "will be modified", "to modify", "modified"),
    ChangeKind.RUN: Look(">", "magenta", "will run", "to run", "run"),
    ChangeKind.UNKNOWN: Look("?", "cyan", "cannot be predicted", "unknown", "unknown"),
    ChangeKind.NO_CHANGE: Look("=", "dim", "is unchanged", "unchanged", "unchanged"),
    ChangeKind.READ: Look("<", "dim", "will be read", "to read", "read"),
    ChangeKind.IGNORED: Look(".", "dim", "is ignored", "ignored", "ignored"),
}
QUIET = (ChangeKind.NO_CHANGE, ChangeKind.READ, ChangeKind.IGNORED)


def tenant_line(label: str) -> Line:
    return ("Tenant: ", "bold"), label


def resource_text(resource: Change | Operation) -> Segment:
    # An ARM resource that has no symbolic name goes by its own, which is not worth saying twice.
    is_said = resource.symbol == resource.name and not resource.type.startswith(PROVIDER)
    name = "" if resource.name is None or is_said else f" {value_text(resource.name)}"
    return f"  ({resource.type.removeprefix(PROVIDER)}{name})", "dim"


def warning_lines(warnings: list[str]) -> Iterator[Line]:
    return (("      ", ("! ", "bold yellow"), (each, "yellow")) for each in warnings)


def whatif_lines(whatif: WhatIf, *, show_unchanged: bool) -> Iterator[Line]:
    yield tenant_line(whatif.tenant)
    yield ()
    shown = [c for c in whatif.changes if show_unchanged or c.change not in QUIET or c.warnings]
    for change in shown:
        yield from _block(change)
        yield ()
    yield from diagnostic_lines(whatif.diagnostics)
    if whatif.changes or not whatif.would_fail:
        yield summary_line(whatif, is_folded=len(shown) < len(whatif.changes))
    if whatif.would_fail:
        verdict = "The deployment would fail" if whatif.changes else "The template is refused"
        yield ((f"{verdict}: {tally(whatif.diagnostics)}.", "bold red"),)


def _block(change: Change) -> Iterator[Line]:
    look = LOOKS[change.change]
    title = f"{look.sign} {change.symbol}", f"bold {look.colour}"
    yield "  ", title, (f" {look.will}", look.colour), resource_text(change)
    if change.reason:
        yield "      ", (change.reason, "italic")
    yield from delta_lines(change.delta)
    yield from warning_lines(change.warnings)


def summary_line(whatif: WhatIf, *, is_folded: bool) -> Line:
    counts = Counter(each.change for each in whatif.changes)
    line: list[Segment] = [("What-if: " if whatif.has_changes else "No changes: ", "bold")]
    for kind, look in LOOKS.items():
        if counts[kind]:
            line += [(f"{counts[kind]} {look.planned}", look.colour), ", "]
    line = [*line[:-1], "."] if counts else [*line, "the template has no resources."]
    return [*line, (" --show-unchanged lists them all.", "dim")] if is_folded else line
