"""A what-if and a deployment as text: each resource, and then a summary."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.catalog.schema import PROVIDER
from bicepvm.cli.output import Line, Segment
from bicepvm.cli.render.deltas import delta_lines, value_text
from bicepvm.cli.render.diagnostics import diagnostic_lines, tally
from bicepvm.deploy.reports import (
    Change,
    ChangeKind,
    Deployment,
    DeploymentStatus,
    Operation,
    OperationStatus,
    WhatIf,
)
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.finding import Severity

KEPT = "What was written stays; deploy again to carry on from there."
_UNCERTAIN = (
    "The last write may have been made, and what was written stays. Run a what-if to see what is "
    "left before you deploy again."
)
_UNCERTAIN_CODES = (
    operation_codes.OPERATION_FAILED.id,
    operation_codes.OPERATION_UNFINISHED.id,
    operation_codes.INTERRUPTED.id,
    operation_codes.INTERNAL_ERROR.id,
)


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


def _resource_text(resource: Change | Operation) -> Segment:
    # An ARM resource that has no symbolic name goes by its own, which is not worth saying twice.
    is_said = resource.symbol == resource.name and not resource.type.startswith(PROVIDER)
    name = "" if resource.name is None or is_said else f" {value_text(resource.name)}"
    return f"  ({resource.type.removeprefix(PROVIDER)}{name})", "dim"


def _warning_lines(warnings: list[str]) -> Iterator[Line]:
    return (("      ", ("! ", "bold yellow"), (each, "yellow")) for each in warnings)


def whatif_lines(whatif: WhatIf, *, show_unchanged: bool) -> Iterator[Line]:
    yield tenant_line(whatif.tenant)
    yield ()
    shown = [c for c in whatif.changes if show_unchanged or c.change not in QUIET or c.warnings]
    for change in shown:
        look = LOOKS[change.change]
        title = f"{look.sign} {change.symbol}", f"bold {look.colour}"
        yield "  ", title, (f" {look.will}", look.colour), _resource_text(change)
        if change.reason:
            yield "      ", (change.reason, "italic")
        yield from delta_lines(change.delta)
        yield from _warning_lines(change.warnings)
        yield ()
    yield from diagnostic_lines(whatif.diagnostics)
    if whatif.changes or not whatif.would_fail:
        yield summary_line(whatif, is_folded=len(shown) < len(whatif.changes))
    if whatif.would_fail:
        verdict = "The deployment would fail" if whatif.changes else "The template is refused"
        yield ((f"{verdict}: {tally(whatif.diagnostics)}.", "bold red"),)


def summary_line(whatif: WhatIf, *, is_folded: bool) -> Line:
    counts = Counter(each.change for each in whatif.changes)
    is_settled = not (whatif.has_changes or whatif.would_fail)
    line: list[Segment] = [("No changes: " if is_settled else "What-if: ", "bold")]
    for kind, look in LOOKS.items():
        if counts[kind]:
            line += [(f"{counts[kind]} {look.planned}", look.colour), ", "]
    line = [*line[:-1], "."] if counts else [*line, "the template has no resources."]
    return [*line, (" --show-unchanged lists them all.", "dim")] if is_folded else line


def operation_lines(operation: Operation, *, show_unchanged: bool) -> Iterator[Line]:
    look = LOOKS[operation.change]
    sign, colour, word = look.sign, look.colour, look.done
    if operation.status is OperationStatus.FAILED:
        sign, colour, word = "x", "red", "failed"
    elif operation.restricted or (
        operation.change is not ChangeKind.IGNORED
        and operation.status is not OperationStatus.SUCCEEDED
    ):
        sign, colour, word = ".", "dim", operation.status.value
    elif operation.change in QUIET and not (show_unchanged or operation.warnings):
        return
    title = f"{sign} {operation.symbol}", f"bold {colour}"
    hidden = " restricted" if operation.restricted else ""
    yield "  ", title, (f" {word}", colour), _resource_text(operation), hidden
    yield from _warning_lines(operation.warnings)
    if operation.outputs:
        yield "      ", ("Shown only this once:", "bold")
    for name, value in operation.outputs.items():
        yield "      ", f"{name}: ", value


def outcome_lines(deployment: Deployment, whatif: WhatIf, aftermath: str = "") -> list[Line]:
    """What follows the operations, without the errors that the what-if has shown already."""
    shown = set(map(str, whatif.diagnostics))
    errors = (each for each in deployment.diagnostics if each.severity is Severity.ERROR)
    new = diagnostic_lines(each for each in errors if str(each) not in shown)
    if deployment.status is DeploymentStatus.REFUSED:
        return [*new, ("Nothing was written.",)]
    return [(), *new, *ending_lines(deployment, aftermath)]


def ending_lines(deployment: Deployment, aftermath: str = "") -> Iterator[Line]:
    """`aftermath` says what is left of a failed deployment, where its operations do not."""
    if deployment.outputs:
        yield (("Outputs:", "bold"),)
        yield from (("  ", name, " = ", value_text(v)) for name, v in deployment.outputs.items())
        yield ()
    words = Counter(map(_word, deployment.operations))
    counts = ", ".join(f"{count} {word}" for word, count in words.items()) or "no resources"
    has_succeeded = deployment.status is DeploymentStatus.SUCCEEDED
    verdict = f"Deployment '{deployment.name}' {deployment.status}"
    code = f" ({deployment.error.code})" if deployment.error else ""
    yield (verdict, "bold green" if has_succeeded else "bold red"), f"{code}: {counts}."
    if not has_succeeded:
        has_written = any(words[LOOKS[kind].done] for kind in LOOKS if kind not in QUIET)
        if aftermath:
            yield (aftermath,)
        elif _may_have_written(deployment):
            yield (_UNCERTAIN,)
        else:
            yield (KEPT if has_written else "Nothing was written.",)


def _may_have_written(deployment: Deployment) -> bool:
    """Whether it ended in a way that leaves open if a write was carried out."""
    errors = [deployment.error, *(each.error for each in deployment.operations)]
    if any(each is not None and each.code in _UNCERTAIN_CODES for each in errors):
        return True
    return any(each.status is OperationStatus.RUNNING for each in deployment.operations)


def _word(operation: Operation) -> str:
    if operation.status is OperationStatus.SUCCEEDED or operation.change is ChangeKind.IGNORED:
        return LOOKS[operation.change].done
    return operation.status.value
