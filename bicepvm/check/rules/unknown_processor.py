from bicepvm.check.pipelines.documents import problem_rule
from bicepvm.check.pipelines.examples import step
from bicepvm.diagnostics.finding import warning

CODE = warning(
    "unknown-processor",
    "Unknown processor",
    "The catalogue has no processor of this name. It is a warning when the name is close to a "
    "known one, and otherwise only information, as the product may be newer than the catalogue.",
    step("lowercse", "field: host"),
    step("lowercase", "field: host"),
)
RULE = problem_rule(CODE)
