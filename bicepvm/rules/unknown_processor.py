"""A processor that is not in the catalogue."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "unknown-processor",
    "Unknown processor",
    "The catalogue has no processor of this name. It is a warning when the name is close to a "
    "known one, and otherwise only information, as the product may be newer than the catalogue.",
    examples.step("lowercse", "field: host"),
    examples.step("lowercase", "field: host"),
)
check = yaml_issues(CODE)
