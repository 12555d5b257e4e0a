from bicepvm.check.pipelines.documents import problem_rule
from bicepvm.check.pipelines.examples import step
from bicepvm.diagnostics.finding import warning

CODE = warning(
    "yaml-duplicate-key",
    "Key given twice in YAML",
    "A map holds each key once. A reader either refuses the document or drops one of the values.",
    step("remove", "field: host", "field: port"),
    step("remove", "field: host"),
)
RULE = problem_rule(CODE)
