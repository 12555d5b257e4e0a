from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.yaml_documents import problem_rule
from bicepvm.rules.support.yaml_examples import step

CODE = warning(
    "unknown-processor",
    "Unknown processor",
    "The catalogue has no processor of this name. It is a warning when the name is close to a "
    "known one, and otherwise only information, as the product may be newer than the catalogue.",
    step("lowercse", "field: host"),
    step("lowercase", "field: host"),
)
RULE = problem_rule(CODE)
