"""The work that waits, and the order in which it may run."""

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import count
from time import monotonic

from bicepvm.ide.document import Document

_NUMBERS = count()


class Kind(Enum):
    CHANGE = auto()
    REQUEST = auto()
    CHECK = auto()


@dataclass(eq=False)
class Job:
    """`path` is the file that it is about, or empty.

    A job that is stopped runs again from its start, unless `drop` stands in for that.
    """

    kind: Kind
    path: str
    run: Callable[[], None]
    # Called instead of a second run, if its own file changes meanwhile.
    drop: Callable[[], None] | None = None
    # It needs no evaluation, so it can read a template that is still being checked.
    takes_drafts: bool = False
    number: int = field(default_factory=_NUMBERS.__next__)
    submitted: float = field(default_factory=monotonic)
    started: float = 0
    has_read: set[str] = field(default_factory=set)
    documents: dict[str, Document] = field(default_factory=dict)
    # The file that was not free when it last tried.
    awaits: str | None = None


class Backlog:
    """Changes and requests about one file keep their order. Checks come last, the newest first."""

    def __init__(self) -> None:
        self._ordered: list[Job] = []
        self._checks: dict[str, Job] = {}

    def add(self, job: Job) -> None:
        if job.kind is Kind.CHECK:
            self._checks.pop(job.path, None)
            self._checks[job.path] = job
        else:
            self._ordered.append(job)

    def put_back(self, job: Job) -> None:
        if job.kind is Kind.CHECK:
            self._checks.setdefault(job.path, job)
        else:
            self._ordered.append(job)
            self._ordered.sort(key=lambda each: each.number)

    def start_over(self, job: Job) -> None:
        """After the changes that have come in, so that it does not meet the same end again."""
        job.number = next(_NUMBERS)
        if job.drop is not None and job.path and self.changes_before(job, job.path):
            job.drop()
        else:
            self.put_back(job)

    def retry(self, path: str) -> None:
        """There is now more to read of this file."""
        for job in self._ordered:
            if job.awaits == path:
                job.awaits = None

    def __iter__(self) -> Iterator[Job]:
        """The changes and requests."""
        return iter(self._ordered)

    def changes_before(self, job: Job, path: str) -> bool:
        return any(
            each.kind is Kind.CHANGE and each.path == path
            for each in self._ordered
            if job.kind is Kind.CHECK or each.number < job.number
        )

    def take(self, in_use: Set[str], kinds: Set[Kind]) -> Job | None:
        """The first job of these kinds that can run while others read the files `in_use`."""
        read, changing = set(in_use), set[str]()
        for job in self._ordered:
            if job.kind is Kind.CHANGE:
                is_free = job.path not in read and job.path not in changing
                changing.add(job.path)
            else:
                is_free = job.awaits not in in_use and changing.isdisjoint((job.path, job.awaits))
                read.add(job.path)
            changing.discard("")
            read.discard("")
            if is_free and job.kind in kinds:
                self._ordered.remove(job)
                return job
        busy = in_use | changing
        for job in reversed(self._checks.values()) if Kind.CHECK in kinds else ():
            if job.path not in busy and job.awaits not in busy:
                return self._checks.pop(job.path)
        return None
