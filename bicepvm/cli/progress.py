"""Shows a deployment as it runs: a line for each finished operation, and a bar on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bicepvm.cli.output import Output, printable
from bicepvm.deploy.protocols import Observer
from bicepvm.deploy.reports import Operation, OperationStatus


@contextmanager
def live_progress(total: int, finished: Observer) -> Iterator[Observer]:
    """Give an observer that draws the bar, and passes each ended operation to `finished`."""
    errors = Output(sys.stderr)
    if not errors.is_terminal:
        yield lambda each: None if each.status is OperationStatus.RUNNING else finished(each)
        return

    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    columns = (
        SpinnerColumn(),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
    )
    bar = Progress(
        *columns,
        console=errors.console,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("", total=total)

    def observe(operation: Operation) -> None:
        if operation.status is OperationStatus.RUNNING:
            bar.update(task, description=printable(operation.symbol))
            bar.start()
        else:
            # The bar is taken down meanwhile, as the line may go to the same terminal.
            bar.stop()
            bar.advance(task)
            finished(operation)

    try:
        yield observe
    finally:
        bar.stop()
