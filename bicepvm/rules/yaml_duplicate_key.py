"""A YAML map has one key twice."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "yaml-duplicate-key",
    "Key given twice in YAML",
    "A map holds each key once. A reader either refuses the document or drops one of the values.",
    examples.step("remove", "field: host", "field: port"),
    examples.step("remove", "field: host"),
)
check = yaml_issues(CODE)
