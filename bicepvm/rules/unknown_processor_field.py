from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.yaml_documents import problem_rule
from bicepvm.rules.support.yaml_examples import step

CODE = warning(
    "unknown-processor-field",
    "Unknown field in a pipeline",
    "The processor, or the pipeline, has no field of this name. It is a warning when the name "
    "is close to a known one, and otherwise only information.",
    step("remove", "feild: host"),
    step("remove", "field: host"),
)
RULE = problem_rule(CODE)
