from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.yaml_documents import problem_rule
from bicepvm.rules.support.yaml_examples import step

CODE = warning(
    "yaml-syntax",
    "Not valid YAML",
    "A pipeline's content and a route's configuration are YAML inside a string, which the "
    "template's own checks do not read. Most often a value needs quotes, or a line is indented "
    "wrongly.",
    step("set", "field: note", "value: owner: ops"),
    step("set", "field: note", 'value: "owner: ops"'),
)
RULE = problem_rule(CODE)
