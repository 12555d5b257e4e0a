"""A what-if and a deployment as text: each resource, and then a summary."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.cli.output import Line, Segment
from bicepvm.cli.render.deltas import CONTEXT_LINES, delta_lines, label_of, value_text
from bicepvm.cli.render.diagnostics import diagnostic_lines, tally
from bicepvm.deploy.reports import (
    Change,
    ChangeKind,
    Deployment,
    DeploymentStatus,
    LeftBehind,
    Operation,
    OperationStatus,
    Unmanaged,
    WhatIf,
)
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.finding import Severity
from bicepvm.shell import command_line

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


class Where(NamedTuple):
    """The environment of a report, if it has one, and the options that name its tenant."""

    environment: str = ""
    arguments: Sequence[str] = ()


NOWHERE = Where()


def heading_lines(tenant: str, where: Where) -> Iterator[Line]:
    if where.environment:
        yield ("Environment: ", "bold"), where.environment
    yield tenant_line(tenant)


def title_of(type_name: str, name: str | None) -> str:
    """Such as "device 'fw'"."""
    noun = RESOURCE_TYPES[type_name].noun
    return noun if name is None else f"{noun} {value_text(name)}"


def resource_line(resource: Change | Operation, sign: str, words: str, colour: str) -> Line:
    """One of our resources goes by its type and name, and one of ARM's by its symbol."""
    if resource.type in RESOURCE_TYPES:
        title, aside = title_of(resource.type, resource.name), resource.path or resource.symbol
    else:
        # One that has no symbolic name goes by its own, which is not worth saying twice.
        is_said = resource.name in (None, resource.symbol)
        title = resource.symbol
        aside = resource.type if is_said else f"{resource.type} {value_text(resource.name)}"
    return (
        "  ",
        (f"{sign} {title}", f"bold {colour}"),
        (f" {words}", colour),
        (f"  ({aside})", "dim"),
    )


def _warning_lines(warnings: list[str]) -> Iterator[Line]:
    return (("      ", ("! ", "bold yellow"), (each, "yellow")) for each in warnings)


def shown_changes(whatif: WhatIf, *, show_unchanged: bool) -> list[Change]:
    """Those worth reading. An ignored resource that is left behind is listed as that."""
    left = {each.symbol for each in whatif.left_behind}
    return [
        each
        for each in whatif.changes
        if show_unchanged
        or each.change not in QUIET
        or each.unmanaged
        or (each.warnings and each.symbol not in left)
    ]


def whatif_lines(whatif: WhatIf, where: Where = NOWHERE, *, show_unchanged: bool) -> Iterator[Line]:
    yield from heading_lines(whatif.tenant, where)
    yield ()
    yield from change_lines(whatif, where, show_unchanged=show_unchanged)
    yield from diagnostic_lines(whatif.diagnostics)
    yield from closing_lines(whatif, show_unchanged=show_unchanged)


def closing_lines(whatif: WhatIf, *, show_unchanged: bool) -> Iterator[Line]:
    if whatif.changes or not whatif.would_fail:
        shown = shown_changes(whatif, show_unchanged=show_unchanged)
        yield summary_line(whatif, is_folded=len(shown) < len(whatif.changes))
    if whatif.would_fail:
        yield ((f"{verdict_of(whatif)}: {tally(whatif.diagnostics)}.", "bold red"),)


def verdict_of(whatif: WhatIf) -> str:
    """Of a what-if that would fail."""
    return "The deployment would fail" if whatif.changes else "The template is refused"


def change_lines(
    whatif: WhatIf, where: Where, *, show_unchanged: bool, context: int = CONTEXT_LINES
) -> Iterator[Line]:
    """Each resource, then what is left behind, then the caveats."""
    for change in shown_changes(whatif, show_unchanged=show_unchanged):
        yield from lines_of_change(change, context)
    yield from open_point_lines(whatif, where)


def lines_of_change(change: Change, context: int = CONTEXT_LINES) -> Iterator[Line]:
    look = LOOKS[change.change]
    yield resource_line(change, look.sign, look.will, look.colour)
    if change.reason:
        yield "      ", (change.reason, "italic")
    yield from delta_lines(change.delta, change.type, context)
    yield from unmanaged_lines(change)
    yield from _warning_lines(change.warnings)
    yield ()


def open_point_lines(whatif: WhatIf, where: Where) -> Iterator[Line]:
    for each in whatif.left_behind:
        yield from left_behind_lines(each, where)
        yield ()
    for caveat in whatif.caveats:
        yield "  ", (f"? {caveat.kind.capitalize()}: ", "bold cyan"), caveat.message
        yield ()


def unmanaged_text(each: Unmanaged, type_name: str) -> str:
    label = each.wording.label or label_of(each.path, type_name)
    return f"{label}: {each.wording.before or value_text(each.value)}"


def unmanaged_lines(change: Change) -> Iterator[Line]:
    for each in change.unmanaged:
        stays = f"{unmanaged_text(each, change.type)} is unmanaged: the template leaves it out."
        yield from _warning_lines([stays])
        yield "        ", each.advice


def command_of(left: LeftBehind, where: Where) -> str:
    """The command that deals with it, if there is one."""
    return command_line("bicepvm", *left.command, *where.arguments) if left.command else ""


def left_behind_lines(left: LeftBehind, where: Where) -> Iterator[Line]:
    yield "  ", (f"! {title_of(left.type, left.name)}", "bold red"), (" is left behind", "red")
    yield "      ", left.reason
    yield "      ", left.advice
    if command := command_of(left, where):
        yield "        ", (command, "bold")


def _open_points(report: WhatIf | Deployment, unmanaged: int) -> list[str]:
    """The counts of what stays as it is, though nobody asked for that."""
    counts = {"left behind": len(report.left_behind), "unmanaged": unmanaged}
    counts |= Counter(each.kind.value for each in report.caveats)
    return [f"{count} {words}" for words, count in counts.items() if count]


def summary_line(whatif: WhatIf, *, is_folded: bool) -> Line:
    counts = Counter(each.change for each in whatif.changes)
    parts = [(f"{counts[k]} {look.planned}", look.colour) for k, look in LOOKS.items() if counts[k]]
    parts += [(each, "bold red") for each in _open_points(whatif, whatif.unmanaged_count)]
    line: list[Segment] = [("No changes: " if whatif.is_settled else "What-if: ", "bold")]
    for part in parts:
        line += [part, ", "]
    line = [*line[:-1], "."] if parts else [*line, "the template has no resources."]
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
    hidden = " restricted" if operation.restricted else ""
    yield *resource_line(operation, sign, word, colour), hidden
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
    return [(), *new, *ending_lines(deployment, aftermath, whatif.unmanaged_count)]


def done_text(deployment: Deployment, unmanaged: int = 0) -> str:
    """Such as "2 created, 1 left behind"."""
    words = Counter(map(_word, deployment.operations))
    counts = [f"{count} {word}" for word, count in words.items()]
    return ", ".join([*counts, *_open_points(deployment, unmanaged)]) or "no resources"


def ending_lines(deployment: Deployment, aftermath: str = "", unmanaged: int = 0) -> Iterator[Line]:
    """`aftermath` says what is left of a failed deployment, where its operations do not."""
    if deployment.outputs:
        yield (("Outputs:", "bold"),)
        yield from (("  ", name, " = ", value_text(v)) for name, v in deployment.outputs.items())
        yield ()
    words = Counter(map(_word, deployment.operations))
    counts = done_text(deployment, unmanaged)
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
