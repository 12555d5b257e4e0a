"""A deployment as a history keeps it, and what the engine needs of a history."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple, Protocol

from bicepvm import limits
from bicepvm.deploy.history.modifications import Modification
from bicepvm.deploy.reports import (
    ChangeKind,
    Deployment,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    OperationStatus,
)
from bicepvm.diagnostics import operation_codes
from bicepvm.model.plain import Plain
from bicepvm.project.git import Provenance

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


@dataclass(frozen=True, slots=True)
class Inputs:
    """What was deployed, with `***` for every secret."""

    template: str
    parameters: dict[str, Plain]
    metadata: dict[str, Plain]


@dataclass(slots=True, kw_only=True)
class Record(Deployment):
    """A stored deployment, without diagnostics. A listing or restricted view has no `inputs`.

    `permissions` are those that it needed; `missing_permissions` those that its reader lacks.
    `provenance` is None in a server's record, and in one from before we kept earlier values.
    """

    started_by: str
    started_at: str
    finished_at: str | None = None
    permissions: list[str] = field(default_factory=list)
    inputs: Inputs | None = None
    missing_permissions: list[str] = field(default_factory=list)
    provenance: Provenance | None = None

    def summary_json(self) -> dict[str, object]:
        whole = self.to_json()
        keys = ("id", "name", "status", "error", "startedBy", "startedAt", "finishedAt")
        return {key: whole[key] for key in (*keys, "restricted", "user", "gitCommit")}

    def to_json(self) -> dict[str, object]:
        deployment, provenance = Deployment.to_json(self), self.provenance or Provenance()
        # These were true of the tenant only then, and are not kept.
        del deployment["leftBehind"], deployment["caveats"]
        return {
            **deployment,
            "user": provenance.user,
            "gitCommit": provenance.commit,
            "gitDirty": provenance.is_dirty,
            "startedBy": self.started_by,
            "startedAt": self.started_at,
            "finishedAt": self.finished_at,
            "restricted": bool(self.missing_permissions),
            "missingPermissions": self.missing_permissions,
            "template": self.inputs.template if self.inputs else None,
            "parameters": self.inputs.parameters if self.inputs else {},
            "metadata": self.inputs.metadata if self.inputs else {},
        }


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Owner(NamedTuple):
    """The name of the last deployment that had a resource, and the resource's symbol in it."""

    deployment: str
    symbol: str


# By the resource's type and id.
Owners = Mapping[tuple[str, str], Owner]


def owners_in(record: Record) -> Owners:
    """The resources that a deployment made, or found to be as it declares them."""
    declared = (ChangeKind.CREATE, ChangeKind.MODIFY, ChangeKind.NO_CHANGE)
    return {
        (each.type, each.id): Owner(record.name, each.symbol)
        for each in record.operations
        if each.id and each.change in declared and each.status is OperationStatus.SUCCEEDED
    }


class History(Protocol):
    """Where deployments are recorded. Operations are given by their position."""

    def begin(self, record: Record) -> None:
        """From now until `release`, or the end of this process, the deployment is alive."""
        ...

    def update(self, deployment_id: str, operations: Mapping[int, Operation]) -> None: ...

    def finish(self, record: Record) -> None: ...

    def keep_modification(self, deployment_id: str, position: int, made: Modification) -> None: ...

    def modifications(self, deployment_id: str) -> dict[int, Modification]: ...

    def set_owners(self, owners: Owners) -> None: ...

    def owners(self) -> Owners: ...

    def release(self, deployment_id: str) -> None: ...

    def is_alive(self, deployment_id: str) -> bool: ...

    def request_cancel(self, deployment_id: str) -> None: ...

    def is_cancel_requested(self, deployment_id: str) -> bool: ...

    def ids(self, prefix: str = "", limit: int | None = None) -> list[str]:
        """The newest first."""
        ...

    def load(self, deployment_id: str, *, with_inputs: bool) -> Record: ...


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


class _Held(NamedTuple):
    caller: str
    until: float
    outputs: dict[str, str]


class OneTimeOutputs:
    """Outputs such as a new director's API key, held in memory only, until they expire.

    Engines that serve the same tenant share them.
    """

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], _Held] = {}
        self._lock = threading.Lock()

    def keep(
        self, deployment_id: str, symbol: str, caller: str, outputs: dict[str, str], now: float
    ) -> None:
        with self._lock:
            until = now + limits.ONE_TIME_OUTPUT_SECONDS
            self._held[deployment_id, symbol] = _Held(caller, until, dict(outputs))

    def shown_to(self, caller: str, deployment_id: str, now: float) -> dict[str, dict[str, str]]:
        """The outputs that this caller may still see, by the symbol of their operation."""
        with self._lock:
            self._held = {key: held for key, held in self._held.items() if now < held.until}
            return {
                symbol: dict(held.outputs)
                for (owner, symbol), held in self._held.items()
                if owner == deployment_id and held.caller == caller
            }
