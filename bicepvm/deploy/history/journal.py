"""Writes one running deployment to its history, and knows when it has to stop."""

from collections.abc import Callable, Mapping
from typing import Protocol

from bicepvm import limits
from bicepvm.deploy.history.records import Record, timestamp
from bicepvm.deploy.history.redaction import Redaction
from bicepvm.deploy.reports import DeploymentStatus, ErrorDetail, Operation, OperationStatus
from bicepvm.diagnostics import operation_codes

# Seconds since 1970.
Clock = Callable[[], float]

CANCELED = ErrorDetail(operation_codes.CANCELED.id, "The deployment was canceled.")
TIMED_OUT = ErrorDetail(
    operation_codes.TIMED_OUT.id,
    f"The deployment ran past its {limits.DEPLOYMENT_SECONDS // 60} minutes.",
)
INTERRUPTED = ErrorDetail(
    operation_codes.INTERRUPTED.id,
    "The process that ran the deployment stopped reporting. What it was writing may or may not "
    "have been applied.",
)
UNFINISHED = ErrorDetail(
    operation_codes.OPERATION_UNFINISHED.id, "The deployment ended before this operation did."
)


class History(Protocol):
    """Where deployments are recorded. Operations are given by their position."""

    def begin(self, record: Record) -> None:
        """From now until `release`, or the end of this process, the deployment is alive."""
        ...

    def update(self, deployment_id: str, operations: Mapping[int, Operation]) -> None: ...

    def finish(self, record: Record) -> None: ...

    def release(self, deployment_id: str) -> None: ...

    def is_alive(self, deployment_id: str) -> bool: ...

    def request_cancel(self, deployment_id: str) -> None: ...

    def is_cancel_requested(self, deployment_id: str) -> bool: ...

    def ids(self, prefix: str = "", limit: int | None = None) -> list[str]:
        """The newest first."""
        ...

    def load(self, deployment_id: str, *, with_inputs: bool) -> Record: ...


class Journal:
    """The record of one running deployment, which it stores with its secrets masked."""

    def __init__(
        self, record: Record, history: History, redaction: Redaction, clock: Clock
    ) -> None:
        assert record.id is not None
        self.record = record
        self._id = record.id
        self._history = history
        self._redaction = redaction
        self._clock = clock
        self._deadline = clock() + limits.DEPLOYMENT_SECONDS
        history.begin(redaction.record(record))

    @property
    def is_overdue(self) -> bool:
        return self._clock() > self._deadline

    @property
    def is_canceled(self) -> bool:
        return self._history.is_cancel_requested(self._id)

    def started(self, position: int) -> None:
        """Store an operation's start, with the end of the one before to halve the transactions."""
        operations, positions = self.record.operations, range(max(position - 1, 0), position + 1)
        self._history.update(
            self._id, {at: self._redaction.operation(operations[at]) for at in positions}
        )

    def finish(self) -> None:
        self.record.finished_at = timestamp(self._clock())
        try:
            self._history.finish(self._redaction.record(self.record))
        finally:
            self._history.release(self._id)


def conclude(record: Record, *, if_running: ErrorDetail) -> None:
    """Give it the status that its error implies, and leave no operation open."""
    error = record.error
    for operation in record.operations:
        if operation.status is OperationStatus.RUNNING:
            operation.status, operation.error = OperationStatus.FAILED, if_running
        elif operation.status is OperationStatus.PENDING:
            operation.status = OperationStatus.SKIPPED
            operation.error = error if error in (CANCELED, TIMED_OUT) else None
    if error is None:
        record.status = DeploymentStatus.SUCCEEDED
    else:
        record.status = DeploymentStatus.CANCELED if error == CANCELED else DeploymentStatus.FAILED
