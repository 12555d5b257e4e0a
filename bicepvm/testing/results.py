"""What a run of tests reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from bicepvm.deploy.reports import Delta, DeltaKind
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.simulation.results import RunResult


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNKNOWN = "unknown"


class SnapshotChange(NamedTuple):
    """How one resource, or the outputs, differ from a snapshot. `type` is empty for the outputs."""

    kind: DeltaKind
    type: str
    name: str
    deltas: list[Delta]


@dataclass
class Result:
    """That of an assertion, or of a test's own expectation.

    Public: `file`, `name`, `status` and `message`. The rest shows why it did not pass: each
    operand's text and value, the events that were run, and what differs from the snapshot.
    """

    file: str
    line: int
    name: str
    status: Verdict
    message: str = ""
    operands: list[tuple[str, str]] = field(default_factory=list)
    runs: list[RunResult] = field(default_factory=list)
    changes: list[SnapshotChange] = field(default_factory=list)


class Unreached(NamedTuple):
    """A processor that no test's event has run. `position` counts those of its pipeline."""

    template: str
    pipeline: str
    position: int
    processor: str


@dataclass
class Report:
    """Public: `results`, `diagnostics`, `unreached` and `passed`."""

    results: list[Result] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    unreached: list[Unreached] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return all(each.status is Verdict.PASSED for each in self.results)
