"""What a simulation reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

Event = dict[str, Any]


class Status(StrEnum):
    """`FAILED`: the input is broken or past a limit. `UNKNOWN`: we cannot tell."""

    KEPT = "kept"
    DROPPED = "dropped"
    FAILED = "failed"
    UNKNOWN = "unknown"


class Doubtful(str):
    """Text that the product may write in another way. To compare or rework it would be a guess."""

    reason: str

    def __new__(cls, text: str, reason: str = "") -> "Doubtful":
        made = super().__new__(cls, text)
        made.reason = reason
        return made


@dataclass(slots=True)
class Step:
    """What one processor did, or a stage of an event's way, such as `route`.

    `outcome` is `done`, `skipped`, `stubbed`, `ignored` or `handled` (a failure), or a `Status`.
    `name` is a processor's tag, or a resource's name. `position` counts the pipeline's processors
    from 1, in the order of its text. Each of `changes` has `field`, `change` and maybe `value`.
    """

    processor: str
    name: str
    depth: int
    pipeline: str = ""
    position: int = 0
    outcome: str = "done"
    note: str = ""
    changes: list[dict[str, Any]] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        """Without a name, a note or a pipeline where it has none."""
        data = {
            "processor": self.processor,
            "depth": self.depth,
            "outcome": self.outcome,
            "changes": self.changes,
        }
        if self.pipeline:
            data["pipeline"], data["position"] = self.pipeline, self.position
        if self.name:
            data["name"] = self.name
        if self.note:
            data["note"] = self.note
        return data


class Delivery(NamedTuple):
    """What a target receives. `route` is None for a `reroute` in a pipeline that runs by itself."""

    route: str | None
    target: str
    event: Event


class RunResult(NamedTuple):
    """What became of one event.

    Public: `status`, `event`, `reason` and `to_json()`. `has_failure`: a failure that nothing
    handled has dropped the event, on one route or on all.
    """

    status: Status
    event: Event | None
    reason: str | None
    steps: list[Step]
    deliveries: list[Delivery]
    has_failure: bool = False

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status.value,
            "reason": self.reason,
            "event": self.event,
            "steps": [each.to_json() for each in self.steps],
            "deliveries": [each._asdict() for each in self.deliveries],
        }
