"""A parameter that nothing reads."""

from bicepvm.binding import symbols
from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.shared_checks import unused

_DECLARED = "param site string\n\n"
CODE = warning(
    "unused-parameter",
    "Parameter is never used",
    "Whoever deploys the template can set it, to no effect. Often a literal stands where it was "
    "meant to be read.",
    _DECLARED,
    _DECLARED + "output label string = toUpper(site)",
)
_UNUSED = CODE.message("The parameter '{name:public}' is never used. Use it or remove it.")
check = unused(symbols.PARAMETER, _UNUSED)
