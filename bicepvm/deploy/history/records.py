"""A deployment as a history keeps it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from bicepvm.deploy.reports import Deployment
from bicepvm.model.plain import Plain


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
    """

    started_by: str
    started_at: str
    finished_at: str | None = None
    permissions: list[str] = field(default_factory=list)
    inputs: Inputs | None = None
    missing_permissions: list[str] = field(default_factory=list)

    def summary_json(self) -> dict[str, object]:
        whole = self.to_json()
        keys = ("id", "name", "status", "error", "startedBy", "startedAt", "finishedAt")
        return {key: whole[key] for key in (*keys, "restricted")}

    def to_json(self) -> dict[str, object]:
        return {
            **Deployment.to_json(self),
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
