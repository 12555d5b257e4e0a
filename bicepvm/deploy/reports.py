"""What a what-if and a deployment answer. No secret is in them: each is `***` already."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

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
    # Of several deployments, one that never started.
    SKIPPED = "skipped"


class Wording(NamedTuple):
    """A delta in a reviewer's words. A part that is empty is shown as the delta has it.

    `source` says where an unknown value comes from.
    """

    label: str = ""
    before: str = ""
    after: str = ""
    source: str = ""


@dataclass(frozen=True, slots=True)
class Delta:
    """The change of one property. `wording` is for text, which names what JSON gives by id."""

    path: str
    kind: DeltaKind
    before: Plain
    after: Plain
    wording: Wording = field(default=Wording(), compare=False)

    def to_json(self) -> dict[str, object]:
        return {
            "path": self.path,
            "kind": self.kind.value,
            "before": self.before,
            "after": self.after,
        }


@dataclass(frozen=True, slots=True)
class Unmanaged:
    """A property that decides where events go, is set in the tenant, and is not in the template."""

    path: str
    value: Plain
    advice: str
    wording: Wording

    def to_json(self) -> dict[str, object]:
        return {"path": self.path, "value": self.value, "advice": self.advice}


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftBehind:
    """A resource that stays live, though the template does not deploy it.

    `symbol` is that of its declaration, if it has one whose condition is false.
    `command` has the arguments of the bicepvm command that deals with it, but for the tenant.
    """

    type: str
    name: str
    id: str
    reason: str
    advice: str
    command: tuple[str, ...] = ()
    symbol: str | None = None

    def to_json(self) -> dict[str, object]:
        return {
            "type": self.type,
            "name": self.name,
            "id": self.id,
            "reason": self.reason,
            "advice": self.advice,
        }


class CaveatKind(StrEnum):
    NOT_CHECKED = "not checked"
    NOT_RESTORED = "not restored"


@dataclass(frozen=True, slots=True)
class Caveat:
    """Something that a report does not vouch for. Its summary counts these."""

    kind: CaveatKind
    message: str

    def to_json(self) -> dict[str, object]:
        return {"kind": self.kind.value, "message": self.message}


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What a deployment would do to one resource.

    `symbol` is that of the built template. One of a module has a `path` too: `site[2]/dev[0]`.
    """

    symbol: str
    path: str | None = None
    type: str
    name: str | None
    change: ChangeKind
    reason: str | None = None
    delta: list[Delta] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    unmanaged: list[Unmanaged] = field(default_factory=list)

    def to_json(self) -> dict[str, object]:
        return {
            "symbol": self.symbol,
            **({"path": self.path} if self.path else {}),
            "type": self.type,
            "name": self.name,
            "change": self.change.value,
            "reason": self.reason,
            "delta": [each.to_json() for each in self.delta],
            "warnings": self.warnings,
            "unmanaged": [each.to_json() for each in self.unmanaged],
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
    left_behind: list[LeftBehind] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)

    @property
    def would_fail(self) -> bool:
        return has_errors(self.diagnostics)

    @property
    def has_changes(self) -> bool:
        at_rest = (ChangeKind.NO_CHANGE, ChangeKind.READ, ChangeKind.IGNORED)
        return any(each.change not in at_rest for each in self.changes)

    @property
    def unmanaged_count(self) -> int:
        return sum(len(each.unmanaged) for each in self.changes)

    @property
    def is_settled(self) -> bool:
        """Whether the tenant is known to be as the template says, with nothing left over."""
        is_open = self.has_changes or self.would_fail or self.unmanaged_count
        return not (is_open or self.left_behind or self.caveats)

    def to_json(self) -> dict[str, object]:
        return {
            "version": JSON_VERSION,
            "tenant": self.tenant,
            "diagnostics": [each.to_json() for each in self.diagnostics],
            "changes": [each.to_json() for each in self.changes],
            "leftBehind": [each.to_json() for each in self.left_behind],
            "caveats": [each.to_json() for each in self.caveats],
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
    path: str | None = None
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
            **({"path": self.path} if self.path else {}),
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
    left_behind: list[LeftBehind] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)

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
            "leftBehind": [each.to_json() for each in self.left_behind],
            "caveats": [each.to_json() for each in self.caveats],
        }
