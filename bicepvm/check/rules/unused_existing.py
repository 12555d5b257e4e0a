from bicepvm.binding import symbols
from bicepvm.check.rules.across import existing_example
from bicepvm.check.rules.rule import Rule
from bicepvm.check.rules.unused import unused
from bicepvm.diagnostics.finding import warning

_DECLARED = existing_example("hub", "directors")
CODE = warning(
    "unused-existing",
    "Existing resource is never used",
    "Nothing reads it, yet the deployment needs the permission to look it up, and fails if it is "
    "missing.",
    _DECLARED,
    _DECLARED + "output hubId string = hub.id",
)
_UNUSED = CODE.message("The existing resource '{name}' is never used. Use it or remove it.")

RULE = Rule(CODE, lambda survey: unused(survey, symbols.RESOURCE, _UNUSED))
