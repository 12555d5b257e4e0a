"""The one thread that analyses, so that the main one is always free to read."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from typing import ParamSpec, TypeVar

from bicepvm import limits

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

# A thread's default is as little as 512 KiB. Only the pages that are used take memory.
_STACK_BYTES = 128 * limits.MIB
# Symbols and scopes have cycles, so each edit leaves garbage. We collect it between jobs, when
# there is this much, and leave it to the interpreter only in a job that makes far more.
_OBJECTS_BETWEEN_JOBS = 100_000
_OBJECTS_WITHIN_A_JOB = 1_000_000


class Worker(ThreadPoolExecutor):
    """Runs jobs in order, and `when_idle` for as long as no job waits and it returns True.

    It stands in for pygls's pool, whose threads would keep the process alive.
    """

    def __init__(self, when_idle: Callable[[], bool]) -> None:
        super().__init__(max_workers=1)
        self._when_idle = when_idle
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def start(self) -> None:
        gc.freeze()
        gc.set_threshold(_OBJECTS_WITHIN_A_JOB, 1, 1)
        usual = threading.stack_size(_STACK_BYTES)
        threading.Thread(target=self._work, name="analysis", daemon=True).start()
        threading.stack_size(usual)

    def submit(
        self,
        job: Callable[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Future[_Result]:
        future: Future[_Result] = Future()
        self._jobs.put(partial(_run, partial(job, *args, **kwargs), future))
        return future

    def _work(self) -> None:
        while True:
            if not (self._jobs.empty() and self._when_idle()):
                self._jobs.get()()
            young, *older = gc.get_count()
            if young > _OBJECTS_BETWEEN_JOBS or any(older):
                gc.collect()


def _run(job: Callable[[], _Result], future: Future[_Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            result = job()
        except Exception as fault:
            future.set_exception(fault)
        else:
            future.set_result(result)
