from bicepvm.check.pipelines.documents import problem_rule
from bicepvm.check.pipelines.examples import step
from bicepvm.diagnostics.finding import warning

CODE = warning(
    "processor-value",
    "Wrong value in a pipeline",
    "The field takes another kind of value, or one from a list. A value that is outside the "
    "list and close to nothing in it is only information.",
    step("remove", "field: host", "ignore_missing: ture"),
    step("remove", "field: host", "ignore_missing: true"),
)
RULE = problem_rule(CODE)
