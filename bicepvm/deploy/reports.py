"""What a what-if and a deployment answer. No secret is in them: each is `***` already."""

from dataclasses import dataclass, field
from enum import StrEnum

from bicepvm.diagnostics.diagnostic import Diagnostic, has_errors
from bicepvm.model.plain import Plain

JSON_VERSION = 1


class ChangeKind(StrEnum):
    CREATE = "create"
    MODIFY = "modify"
    NO_CHANGE = "noChange"
    READ = "read"
    RUN = "run"
    IGNORED = "ignored"
    UNKNOWN = "unknown"


class DeltaKind(StrEnum):
    ADD = "add"
    REMOVE = "remove"
    CHANGE = "change"


class OperationStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    SKIPPED = "skipped"


class DeploymentStatus(StrEnum):
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELED = "canceled"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Delta:
    """The change of one property."""

    path: str
    kind: DeltaKind
    before: Plain
    after: Plain

    def to_json(self) -> dict[str, object]:
        return {
            "path": self.path,
            "kind": self.kind.value,
            "before": self.before,
            "after": self.after,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What a deployment would do to one resource."""

    symbol: str
    type: str
    name: str | None
    change: ChangeKind
    reason: str | None = None
    delta: list[Delta] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, object]:
        return {
            "symbol": self.symbol,
            "type": self.type,
            "name": self.name,
            "change": self.change.value,
            "reason": self.reason,
            "delta": [each.to_json() for each in self.delta],
            "warnings": self.warnings,
        }


@dataclass(frozen=True, slots=True, kw_only=True)
class WhatIf:
    """What a deployment would do. A template that is refused has diagnostics and no changes.

    `blocks_start`: a deployment would fail before its first write.
    """

    tenant: str
    diagnostics: list[Diagnostic]
    changes: list[Change]
    blocks_start: bool = False

    @property
    def would_fail(self) -> bool:
        return has_errors(self.diagnostics)

    @property
    def has_changes(self) -> bool:
        at_rest = (ChangeKind.NO_CHANGE, ChangeKind.READ, ChangeKind.IGNORED)
        return any(each.change not in at_rest for each in self.changes)

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "tenant": self.tenant,
            "diagnostics": [each.to_json() for each in self.diagnostics],
            "changes": [each.to_json() for each in self.changes],
        }


@dataclass(frozen=True, slots=True)
class ErrorDetail:
    code: str
    message: str


def _error_json(error: ErrorDetail | None) -> dict[str, str] | None:
    return None if error is None else {"code": error.code, "message": error.message}


@dataclass(slots=True, kw_only=True)
class Operation:
    """A deployment's work on one resource. Until it has run, `change` is the what-if's.

    `restricted`: its details are hidden from a reader who may not read its type.
    """

    symbol: str
    type: str
    name: str | None
    change: ChangeKind
    id: str | None = None
    status: OperationStatus = OperationStatus.PENDING
    error: ErrorDetail | None = None
    warnings: list[str] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    restricted: bool = False

    def to_json(self) -> dict[str, object]:
        return {
            "symbol": self.symbol,
            "type": self.type,
            "name": self.name,
            "id": self.id,
            "change": self.change.value,
            "status": self.status.value,
            "error": _error_json(self.error),
            "warnings": self.warnings,
            "outputs": self.outputs,
            **({"restricted": True} if self.restricted else {}),
        }


@dataclass(slots=True, kw_only=True)
class Deployment:
    """What a deployment did. A refused one has no id and no operations."""

    id: str | None
    name: str
    tenant: str
    status: DeploymentStatus
    error: ErrorDetail | None = None
    diagnostics: list[Diagnostic] = field(default_factory=list)
    outputs: dict[str, Plain] = field(default_factory=dict)
    operations: list[Operation] = field(default_factory=list)

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "id": self.id,
            "name": self.name,
            "tenant": self.tenant,
            "status": self.status.value,
            "error": _error_json(self.error),
            "diagnostics": [each.to_json() for each in self.diagnostics],
            "outputs": self.outputs,
            "operations": [each.to_json() for each in self.operations],
        }
