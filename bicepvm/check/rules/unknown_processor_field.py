from bicepvm.check.pipelines.documents import problem_rule
from bicepvm.check.pipelines.examples import step
from bicepvm.diagnostics.finding import warning

CODE = warning(
    "unknown-processor-field",
    "Unknown field in a pipeline",
    "The processor, or the pipeline, has no field of this name. It is a warning when the name "
    "is close to a known one, and otherwise only information.",
    step("remove", "feild: host"),
    step("remove", "field: host"),
)
RULE = problem_rule(CODE)
