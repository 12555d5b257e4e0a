"""When to collect garbage. Symbols, scopes and instances have cycles, so each edit leaves some."""

import gc
from time import process_time

# We collect between jobs, and leave it to the interpreter only in a job that makes far more.
_OBJECTS_BETWEEN_JOBS = 100_000
_OBJECTS_WITHIN_A_JOB = 1_000_000
# A few objects can hold hundreds of MiB of text, so the work that was done counts too.
_LEAST_WORK_SECONDS = 0.05
_WORK_PER_COLLECTION = 30


class Collector:
    def __init__(self) -> None:
        self._due = 0.0
        self._is_asked = False

    def start(self) -> None:
        gc.freeze()
        gc.set_threshold(_OBJECTS_WITHIN_A_JOB, 1, 1)
        self._due = process_time() + _LEAST_WORK_SECONDS

    def collect_soon(self) -> None:
        """Something old has become garbage, which no count shows."""
        self._is_asked = True

    def collect_if_due(self) -> None:
        young, *older = gc.get_count()
        started = process_time()
        if self._is_asked or started > self._due or young > _OBJECTS_BETWEEN_JOBS or any(older):
            gc.collect()
            ended = process_time()
            # What has just gone says nothing of what the next collection will cost.
            cost = 0 if self._is_asked else ended - started
            self._due = ended + max(_LEAST_WORK_SECONDS, _WORK_PER_COLLECTION * cost)
            self._is_asked = False
