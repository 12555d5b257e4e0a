"""A pipeline's content or a route's configuration is not YAML."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "yaml-syntax",
    "Not valid YAML",
    "A pipeline's content and a route's configuration are YAML inside a string, which the "
    "template's own checks do not read. Most often a value needs quotes, or a line is indented "
    "wrongly.",
    examples.step("set", "field: note", "value: owner: ops"),
    examples.step("set", "field: note", 'value: "owner: ops"'),
)
check = yaml_issues(CODE)
