"""A step reads a field that an earlier one has removed."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "removed-field",
    "Field is read after its removal",
    "The step fails for every event, and a failure that nothing handles drops the event. Remove "
    "the field later.",
    examples.pipeline(
        "processors:\n  - remove: { field: raw }\n  - json: { field: raw, target_field: body }"
    ),
    examples.pipeline(
        "processors:\n  - json: { field: raw, target_field: body }\n  - remove: { field: raw }"
    ),
)
check = yaml_issues(CODE)
