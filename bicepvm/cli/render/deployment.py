"""A deployment: a line for each operation, then its outputs and how it ended."""

from collections import Counter
from collections.abc import Iterator

from bicepvm.cli.output import Line
from bicepvm.cli.render.deltas import value_text
from bicepvm.cli.render.diagnostics import diagnostic_lines
from bicepvm.cli.render.whatif import LOOKS, QUIET, resource_text, warning_lines
from bicepvm.deploy.reports import (
    ChangeKind,
    Deployment,
    DeploymentStatus,
    Operation,
    OperationStatus,
    WhatIf,
)
from bicepvm.diagnostics.finding import Severity

KEPT = "What was written stays; deploy again to carry on from there."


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
    yield "  ", title, (f" {word}", colour), resource_text(operation), hidden
    yield from warning_lines(operation.warnings)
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
        yield (aftermath or (KEPT if has_written else "Nothing was written."),)


def _word(operation: Operation) -> str:
    if operation.status is OperationStatus.SUCCEEDED or operation.change is ChangeKind.IGNORED:
        return LOOKS[operation.change].done
    return operation.status.value
