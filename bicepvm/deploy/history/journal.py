"""Writes one running deployment to its history, and knows when it has to stop."""

from collections.abc import Callable

from bicepvm import limits
from bicepvm.deploy.history.records import Record, timestamp
from bicepvm.deploy.history.redaction import Redaction
from bicepvm.deploy.protocols import History
from bicepvm.deploy.reports import DeploymentStatus, ErrorDetail, OperationStatus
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


class Journal:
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
        """The end of the operation before goes with it, which halves the transactions."""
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
