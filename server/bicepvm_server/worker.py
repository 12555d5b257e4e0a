"""Runs all jobs on the main thread, where a slow one can be interrupted.

A signal's handler runs between two instructions of the slow job. It does the jobs that have come
in, on top of that one, or it ends that one as Ctrl+C would. So the analysis needs neither locks nor
points at which it yields. Each job names the files it uses, and waits for one that is not free.
"""

import signal
import sys
import time
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from contextvars import copy_context
from itertools import takewhile
from queue import SimpleQueue
from threading import Event, Thread
from types import FrameType

from bicepvm_server.collector import Collector
from bicepvm_server.jobs import Backlog, Job, Kind

# It is only simulated, and nothing else has a use for it.
if sys.platform == "win32":
    _SIGNAL = signal.SIGBREAK
else:
    _SIGNAL = signal.SIGURG

_TICK_SECONDS = 0.02
# How long a job runs before one of each kind may interrupt it, and how many may then be under way.
_TURNS = {Kind.CHANGE: (0.04, 5), Kind.REQUEST: (0.04, 4), Kind.CHECK: (0.25, 2)}
# An outdated analysis that ends this soon is worth having, as the next one builds on it.
_PATIENCE_SECONDS = 0.5


# Neither is an `Exception`, which would be reported as a fault.
class _Postponed(BaseException):
    """The job needs a file that is not free."""


class _Abandoned(BaseException):
    """The job is outdated, or in the way of one that it interrupted."""


class Worker:
    """Other threads may call `submit` and `stop`. `forget` undoes a half-done job's reading."""

    def __init__(self, forget: Callable[[set[str]], None]) -> None:
        self._forget = forget
        self._inbox: SimpleQueue[Job | None] = SimpleQueue()
        self.collector = Collector()
        self._backlog = Backlog()
        # The last one runs, and has interrupted the one before it.
        self._under_way: list[Job] = []
        self._is_busy = Event()
        self._is_interruptible = False
        self._is_stopped = False

    def submit(self, job: Job) -> None:
        self._inbox.put(job)

    def stop(self) -> None:
        self._is_stopped = True
        self._inbox.put(None)

    def work(self) -> None:
        """Until `stop`."""
        self.collector.start()
        signal.signal(_SIGNAL, self._interrupt)
        Thread(target=self._tick, name="clock", daemon=True).start()
        while not self._is_stopped:
            self._receive()
            if job := self._backlog.take(set(), set(Kind)):
                self._is_busy.set()
                self._run(job)
                self._collect_garbage()
            else:
                self._is_busy.clear()
                if job := self._inbox.get():
                    self._backlog.add(job)
        self._is_busy.clear()

    @property
    def current(self) -> Job:
        return self._under_way[-1]

    def read(self, path: str) -> None:
        """Keeps the file's text as it is until the current job ends."""
        job = self.current
        if path not in job.has_read:
            if self._backlog.changes_before(job, path):
                self._postpone(path)
            job.has_read.add(path)

    def read_alone(self, path: str) -> None:
        """For an analysis, which uses up the one before it."""
        if any(path in each.has_read for each in self._under_way[:-1]):
            self._postpone(path)
        self.read(path)

    def retry(self, path: str) -> None:
        self._backlog.retry(path)

    def _postpone(self, path: str) -> None:
        self.current.awaits = path
        raise _Postponed

    def _tick(self) -> None:
        while self._is_busy.wait():
            time.sleep(_TICK_SECONDS)
            interrupt_main(_SIGNAL)

    def _receive(self) -> None:
        while not self._inbox.empty():
            if job := self._inbox.get():
                self._backlog.add(job)

    def _run(self, job: Job) -> None:
        job.started, job.awaits, job.has_read, job.documents = time.monotonic(), None, set(), {}
        self._under_way.append(job)
        try:
            self._call(job)
        except _Postponed:
            self._backlog.put_back(job)
        except _Abandoned:
            self._forget(job.has_read)
            self._backlog.start_over(job)
        finally:
            self._under_way.pop()

    def _call(self, job: Job) -> None:
        self._is_interruptible = job.kind is not Kind.CHANGE
        try:
            # The catalogue in use is context.
            copy_context().run(job.run)
        finally:
            self._is_interruptible = False

    def _collect_garbage(self) -> None:
        self._receive()
        if not any(each.kind is Kind.REQUEST for each in self._backlog):
            self.collector.collect_if_due()

    def _interrupt(self, _signal: int, frame: FrameType | None) -> None:
        if self._is_interruptible and _is_safe(frame):
            self._is_interruptible = False
            try:
                self._give_way(frame)
            finally:
                self._is_interruptible = True

    def _give_way(self, frame: FrameType | None) -> None:
        age = time.monotonic() - self.current.started
        kinds = {
            k for k, (due, most) in _TURNS.items() if age > due and len(self._under_way) < most
        }
        if not kinds:
            return
        in_use = {path for each in self._under_way for path in each.has_read}
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(usual + sum(1 for _ in _modules_at(frame)))
        try:
            self._receive()
            while not self._is_stopped and (job := self._backlog.take(in_use, kinds)):
                self._run(job)
                self._receive()
        finally:
            sys.setrecursionlimit(usual)
        if self._is_stopped or self._is_outdated():
            raise _Abandoned
        if age > _PATIENCE_SECONDS and (path := self._buried_file()):
            self.current.awaits = path
            raise _Abandoned

    def _is_outdated(self) -> bool:
        overdue = time.monotonic() - _PATIENCE_SECONDS
        changes = (each for each in self._backlog if each.kind is Kind.CHANGE)
        return any(c.path in self.current.has_read and c.submitted < overdue for c in changes)

    def _buried_file(self) -> str | None:
        """One that is waited for, and whose own job the current one keeps from going on."""
        buried = {path for each in self._under_way[:-1] for path in each.has_read}
        wanted = (each.awaits or each.path for each in self._backlog)
        return next((each for each in wanted if each in buried), None)


def _modules_at(frame: FrameType | None) -> Iterator[str]:
    while frame is not None:
        yield frame.f_globals.get("__name__", "")
        frame = frame.f_back


def _is_safe(frame: FrameType | None) -> bool:
    """Not in an import, in another's code, or where the server keeps its books or writes."""
    modules = _modules_at(frame)
    innermost = next(modules, "")
    is_analysis = innermost.startswith(("bicepvm.", "bicepvm_server.positions"))
    if not is_analysis or innermost == "bicepvm.ide.workspace":
        return False
    within_job = takewhile(lambda each: each != __name__, modules)
    return not any("importlib" in each for each in within_job)
