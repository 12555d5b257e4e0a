"""Asks, runs a deployment and prints it, so that a one-time key is shown however the run ends."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from bicepvm.catalog.resource_types import DIRECTORS
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Line, Output
from bicepvm.cli.progress import deferred_interrupt, live_progress
from bicepvm.cli.prompts import confirm
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.reports import operation_lines, outcome_lines
from bicepvm.cli.streams import is_terminal
from bicepvm.deploy.history.records import INTERRUPTED
from bicepvm.deploy.protocols import Observer
from bicepvm.deploy.reports import (
    Deployment,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    OperationStatus,
    WhatIf,
)
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.diagnostic import InputError

_CUT_SHORT = (
    "The deployment may have stopped part-way, and its last write may have been made. "
    "'bicepvm deployments list' shows how it ended."
)


# Prints a deployment as JSON, or keeps it to be printed whatever happens next.
AsJson = Callable[[Deployment], None]


def require_consent_or_terminal(options: Options) -> None:
    if not options.yes and not is_terminal(sys.stdin):
        raise InputError(
            f"{options.command} asks before it writes, and there is no terminal. Add --yes."
        )


def must_ask(whatif: WhatIf, options: Options) -> bool:
    return not options.yes and whatif.has_changes and not whatif.blocks_start


def show_and_ask(preview: Iterable[Line], question: str, options: Options, output: Output) -> bool:
    """Show the what-if, and return whether to go on. An empty question is not asked."""
    is_text = options.format == "text"
    if is_text or question:
        (output if is_text else output.errors).lines([*preview, ()])
    if question and not confirm(question, output.errors):
        output.errors.line("Not deployed. Nothing was written.")
        return False
    return True


def refusal(name: str, tenant: str, code: str, message: str) -> Deployment:
    """The report of a deployment that we do not start."""
    error, status = ErrorDetail(code, message), DeploymentStatus.REFUSED
    return Deployment(id=None, name=name, tenant=tenant, status=status, error=error)


class Run(Protocol):
    """A deployment that is ready to start."""

    def __call__(self, *, observe: Observer, is_canceled: Callable[[], bool]) -> Deployment: ...


class _Operations:
    """The operations so far. `unshown` are those whose one-time outputs nobody has seen."""

    def __init__(self) -> None:
        self.seen: dict[str, Operation] = {}
        self.unshown: dict[str, Operation] = {}

    def note(self, operation: Operation) -> None:
        self.seen[operation.symbol] = replace(operation)
        if operation.outputs:
            self.unshown[operation.symbol] = replace(operation)

    def is_urgent(self) -> bool:
        """Whether a key waits to be shown, and none is on its way."""
        running = (each for each in self.seen.values() if each.status is OperationStatus.RUNNING)
        return bool(self.unshown) and all(each.type != DIRECTORS.name for each in running)


def run_and_report(
    run: Run, name: str, whatif: WhatIf, options: Options, output: Output, as_json: AsJson
) -> tuple[Deployment, int]:
    """Return the deployment and its exit code."""
    is_text, operations = options.format == "text", _Operations()

    def finished(operation: Operation) -> None:
        if is_text:
            # A closed pipe ends the run here, as every later one-time output would be lost.
            output.lines(operation_lines(operation, show_unchanged=options.show_unchanged))
            operations.unshown.pop(operation.symbol, None)

    try:
        with (
            deferred_interrupt(operations.is_urgent) as is_interrupted,
            live_progress(len(whatif.changes), finished) as show,
        ):

            def observe(operation: Operation) -> None:
                operations.note(operation)
                show(operation)

            deployment = run(observe=observe, is_canceled=is_interrupted)
            if not is_text:
                as_json(deployment)
                operations.unshown.clear()
    except BaseException:
        if not is_text and operations.seen:
            _print_so_far(name, whatif, operations, as_json)
        for each in operations.unshown.values():
            output.errors.lines(operation_lines(each, show_unchanged=True))
        if operations.seen:
            output.errors.line(_CUT_SHORT)
        raise
    if is_text:
        output.lines(outcome_lines(deployment, whatif))
    return deployment, exit_codes.INTERRUPTED if is_interrupted() else _exit_code(deployment)


def _exit_code(deployment: Deployment) -> int:
    if deployment.error is None:
        return exit_codes.OK
    if deployment.error.code == operation_codes.INTERNAL_ERROR.id:
        return exit_codes.INTERNAL
    return exit_code_of(deployment.diagnostics) or exit_codes.FAILED


def _print_so_far(name: str, whatif: WhatIf, operations: _Operations, as_json: AsJson) -> None:
    """Print the JSON of a deployment that was cut short, if anyone still reads it."""
    deployment = Deployment(
        id=None,
        name=name,
        tenant=whatif.tenant,
        status=DeploymentStatus.FAILED,
        error=INTERRUPTED,
        operations=list(operations.seen.values()),
    )
    with suppress(OSError):
        as_json(deployment)
        operations.unshown.clear()
