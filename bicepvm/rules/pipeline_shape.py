from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.yaml_documents import problem_rule
from bicepvm.rules.support.yaml_examples import pipeline, step

CODE = warning(
    "pipeline-shape",
    "Not a list of processors",
    "A pipeline lists its processors under 'processors:'. Each item is a map with one key, the "
    "processor's name, and the fields are indented below that name.",
    pipeline("processors:\n  - remove:\n    field: host"),
    step("remove", "field: host"),
)
RULE = problem_rule(CODE)
