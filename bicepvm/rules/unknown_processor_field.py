"""A field that its processor does not have."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "unknown-processor-field",
    "Unknown field in a pipeline",
    "The processor, or the pipeline, has no field of this name. It is a warning when the name "
    "is close to a known one, and otherwise only information.",
    examples.step("remove", "feild: host"),
    examples.step("remove", "field: host"),
)
check = yaml_issues(CODE)
