"""Steps after a `drop` that has no condition."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "unreachable-step",
    "Steps that never run",
    "A drop without an 'if' drops every event, so nothing after it runs. Usually its condition is "
    "missing.",
    examples.pipeline("processors:\n  - drop: {}\n  - trim: { field: host }"),
    examples.pipeline("processors:\n  - drop: { if: level == 'debug' }\n  - trim: { field: host }"),
)
check = yaml_issues(CODE)
