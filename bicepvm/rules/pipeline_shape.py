"""A pipeline's YAML is not a list of processors."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "pipeline-shape",
    "Not a list of processors",
    "A pipeline lists its processors under 'processors:'. Each item is a map with one key, the "
    "processor's name, and the fields are indented below that name.",
    examples.pipeline("processors:\n  - remove:\n    field: host"),
    examples.step("remove", "field: host"),
)
check = yaml_issues(CODE)
