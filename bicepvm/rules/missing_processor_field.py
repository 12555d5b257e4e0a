"""A processor lacks a field that is documented as required."""

from bicepvm.diagnostics.finding import Severity, warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "missing-processor-field",
    "Processor lacks a field",
    "The product's documentation calls this field required. This is only information, as "
    "working pipelines leave some such fields out.",
    examples.step("set", "value: edge"),
    examples.step("set", "field: zone", "value: edge"),
)._replace(severity=Severity.INFO)
check = yaml_issues(CODE)
