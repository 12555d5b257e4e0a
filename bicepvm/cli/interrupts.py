"""Ctrl-C during a deployment: the first cancels it, and a second stops at once."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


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
