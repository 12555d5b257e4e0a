"""A processor's field has a value that it does not take."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "processor-value",
    "Wrong value in a pipeline",
    "The field takes another kind of value, or one from a list. A value that is outside the "
    "list and close to nothing in it is only information.",
    examples.step("remove", "field: host", "ignore_missing: ture"),
    examples.step("remove", "field: host", "ignore_missing: true"),
)
check = yaml_issues(CODE)
