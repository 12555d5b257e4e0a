from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.yaml_documents import problem_rule
from bicepvm.rules.support.yaml_examples import step

CODE = warning(
    "processor-value",
    "Wrong value in a pipeline",
    "The field takes another kind of value, or one from a list. A value that is outside the "
    "list and close to nothing in it is only information.",
    step("remove", "field: host", "ignore_missing: ture"),
    step("remove", "field: host", "ignore_missing: true"),
)
RULE = problem_rule(CODE)
