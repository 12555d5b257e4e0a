from bicepvm.binding import symbols
from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.across import existing_example
from bicepvm.rules.support.rule import Rule
from bicepvm.rules.support.unused import unused

_DECLARED = existing_example("hub", "directors")
CODE = warning(
    "unused-existing",
    "Existing resource is never used",
    "Nothing reads it, yet the deployment needs the permission to look it up, and fails if it is "
    "missing.",
    _DECLARED,
    _DECLARED + "output hubId string = hub.id",
)
_UNUSED = CODE.message("The existing resource '{name:public}' is never used. Use it or remove it.")

RULE = Rule(CODE, lambda context: unused(context, symbols.RESOURCE, _UNUSED), is_static=True)
