from bicepvm.diagnostics.finding import Severity, warning
from bicepvm.rules.support.yaml_documents import problem_rule
from bicepvm.rules.support.yaml_examples import step

CODE = warning(
    "missing-processor-field",
    "Processor lacks a field",
    "The product's documentation calls this field required. This is only information, as "
    "working pipelines leave some such fields out.",
    step("set", "value: edge"),
    step("set", "field: zone", "value: edge"),
)._replace(severity=Severity.INFO)
RULE = problem_rule(CODE)
