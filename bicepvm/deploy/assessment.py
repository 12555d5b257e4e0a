"""What one resource needs, and what stands in its way."""

from dataclasses import dataclass, field

from bicepvm.deploy.diff import Difference
from bicepvm.deploy.reports import ChangeKind, ErrorDetail
from bicepvm.deploy.tenant import Stored, Write
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import Path
from bicepvm.text import Spanned

_INVALID = operation_codes.TEMPLATE_INVALID.id


@dataclass(slots=True)
class Assessment:
    """The plan for one resource. `current` is how it is now, and `write` what to send, if any.

    `blocks_start`: the deployment is refused for `error` before its first write, rather than
    at this resource's turn.
    `leftover`: it does not deploy, yet the tenant has this of it, switched on.
    `uncompared` are the paths of values that could not be worked out without a secret.
    """

    instance: Instance
    change: ChangeKind = ChangeKind.UNKNOWN
    reason: str | None = None
    differences: list[Difference] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    current: Stored | None = None
    write: Write | None = None
    error: ErrorDetail | None = None
    findings: list[Finding] = field(default_factory=list)
    blocks_start: bool = False
    leftover: Stored | None = None
    uncompared: list[Path] = field(default_factory=list)

    def refuse(self, findings: list[Finding], *, blocks_start: bool, code: str = _INVALID) -> None:
        self.findings += findings
        self.blocks_start |= blocks_start
        self.error = self.error or ErrorDetail(code, findings[0].message)

    def fail(self, code: str, message: str, place: Spanned, *, blocks_start: bool = False) -> None:
        finding = Finding(code, Severity.ERROR, message, place.start, place.end)
        self.refuse([finding], blocks_start=blocks_start, code=code)
        if self.change is ChangeKind.UNKNOWN:
            self.reason = message
