from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.yaml_documents import problem_rule
from bicepvm.rules.support.yaml_examples import step

CODE = warning(
    "yaml-duplicate-key",
    "Key given twice in YAML",
    "A map holds each key once. A reader either refuses the document or drops one of the values.",
    step("remove", "field: host", "field: port"),
    step("remove", "field: host"),
)
RULE = problem_rule(CODE)
