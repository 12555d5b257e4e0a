"""The worker: it runs the server's jobs one at a time, so the analysis needs no locks."""

from collections.abc import Callable
from queue import SimpleQueue

from bicepvm_server.collector import Collector

Job = Callable[[], None]


class Worker:
    """Runs changes and requests in the order they came, and checks when nothing else waits.

    So a burst of typing costs one check, and needs no delay.
    """

    def __init__(self) -> None:
        self.collector = Collector()
        self._queue: SimpleQueue[Job] = SimpleQueue()
        self._checks: dict[str, Job] = {}
        self._is_stopped = False

    def submit(self, job: Job) -> None:
        """Queue a change or a request. Any thread may call it."""
        self._queue.put(job)

    def submit_check(self, path: str, check: Job) -> None:
        """Queue a file's check ahead of the other checks. Only a job may call it."""
        self._checks.pop(path, None)
        self._checks[path] = check

    def stop(self) -> None:
        """End `run` after the current job. Any thread may call it."""
        self._is_stopped = True
        self.submit(lambda: None)

    def run(self) -> None:
        self.collector.start()
        while not self._is_stopped:
            if self._checks and self._queue.empty():
                _, job = self._checks.popitem()
            else:
                job = self._queue.get()
            job()
            if self._queue.empty():
                self.collector.collect_if_due()
