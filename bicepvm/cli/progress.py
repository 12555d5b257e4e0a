"""A running deployment on the terminal: its progress, and the signals that cancel it."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bicepvm.cli.output import Output, printable
from bicepvm.deploy.protocols import Observer
from bicepvm.deploy.reports import Operation, OperationStatus

# By name, as no system has all of them.
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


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
def deferred_interrupt(
    is_urgent: Callable[[], bool] = lambda: False,
) -> Iterator[Callable[[], bool]]:
    """Hold back the first Ctrl-C or request to end, and give a function that says if one came.

    A kill may follow a request to end, so that is not held back while `is_urgent`.
    """
    was_pressed = False

    def pressed(number: int, _: object) -> None:
        nonlocal was_pressed
        if was_pressed or (number != signal.SIGINT and is_urgent()):
            raise KeyboardInterrupt
        was_pressed = True

    previous = {}
    if threading.current_thread() is threading.main_thread():
        for each in signal.Signals:
            # Under nohup, or in the background, a signal is ignored on purpose.
            if each.name in _STOPS and signal.getsignal(each) not in (signal.SIG_IGN, None):
                previous[each] = signal.signal(each, pressed)
    try:
        yield lambda: was_pressed
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)
