"""Runs a deployment and prints it, so that a one-time key is shown however the run ends."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from bicepvm.catalog.resource_types import DIRECTORS
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.progress import deferred_interrupt, live_progress
from bicepvm.cli.render.reports import operation_lines, outcome_lines
from bicepvm.deploy.history.records import INTERRUPTED
from bicepvm.deploy.protocols import Observer
from bicepvm.deploy.reports import Deployment, DeploymentStatus, Operation, OperationStatus, WhatIf

_CUT_SHORT = (
    "The deployment may have stopped part-way, and its last write may have been made. "
    "'bicepvm deployments list' shows how it ended."
)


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
    run: Run, name: str, whatif: WhatIf, options: Options, output: Output
) -> tuple[Deployment, bool]:
    """Return the deployment, and whether a signal asked it to stop."""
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
                output.json(deployment.to_json())
                operations.unshown.clear()
    except BaseException:
        if not is_text and operations.seen:
            _print_so_far(name, whatif, operations, output)
        for each in operations.unshown.values():
            output.errors.lines(operation_lines(each, show_unchanged=True))
        if operations.seen:
            output.errors.line(_CUT_SHORT)
        raise
    if is_text:
        output.lines(outcome_lines(deployment, whatif))
    return deployment, is_interrupted()


def _print_so_far(name: str, whatif: WhatIf, operations: _Operations, output: Output) -> None:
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
        output.json(deployment.to_json())
        operations.unshown.clear()
