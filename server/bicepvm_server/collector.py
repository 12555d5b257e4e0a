"""Garbage collection between jobs.

Each edit leaves an analysis behind, which has cycles. The interpreter collects by counting objects,
but a few of ours can hold hundreds of MiB of text. So we also go by the work that was done.
"""

import gc
from time import process_time

_MOST_NEW_OBJECTS = 100_000
_LEAST_WORK_SECONDS = 0.05
# So that collecting takes about 3% of the time.
_WORK_PER_COLLECTION = 30


class GarbageCollector:
    def __init__(self) -> None:
        # What is loaded by now stays, so no collection needs to walk it.
        gc.freeze()
        self._due = 0.0

    def collect(self) -> None:
        gc.collect()
        self._due = process_time() + _LEAST_WORK_SECONDS

    def collect_if_due(self) -> None:
        started = process_time()
        if started > self._due or gc.get_count()[0] > _MOST_NEW_OBJECTS:
            self.collect()
            self._due += _WORK_PER_COLLECTION * (process_time() - started)
