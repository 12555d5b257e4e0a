"""A running deployment on the terminal: its progress, and Ctrl-C to cancel it."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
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


@contextmanager
def deferred_interrupt() -> Iterator[Callable[[], bool]]:
    """Hold back the first Ctrl-C, and give a function that says whether it was pressed."""
    was_pressed = False

    def pressed(*_: object) -> None:
        nonlocal was_pressed
        if was_pressed:
            raise KeyboardInterrupt
        was_pressed = True

    previous = signal.getsignal(signal.SIGINT)
    is_ours = threading.current_thread() is threading.main_thread() and callable(previous)
    if is_ours:
        signal.signal(signal.SIGINT, pressed)
    try:
        yield lambda: was_pressed
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, previous)
