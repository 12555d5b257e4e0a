"""An `existing` resource that nothing reads."""

from bicepvm.binding import symbols
from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import unused

_DECLARED = examples.existing("hub", "directors")
CODE = warning(
    "unused-existing",
    "Existing resource is never used",
    "Nothing reads it, yet the deployment needs the permission to look it up, and fails if it is "
    "missing.",
    _DECLARED,
    _DECLARED + "output hubId string = hub.id",
)
_UNUSED = CODE.message("The existing resource '{name:public}' is never used. Use it or remove it.")
check = unused(symbols.RESOURCE, _UNUSED)
