"""A variable that nothing reads."""

from bicepvm.binding import symbols
from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support.shared_checks import unused

_DECLARED = "var site = 'oslo'\n\n"
CODE = warning(
    "unused-variable",
    "Variable is never used",
    "Nothing reads it, so editing it changes nothing. Often a literal stands where it was meant "
    "to be read.",
    _DECLARED,
    _DECLARED + "output label string = toUpper(site)",
)
_UNUSED = CODE.message("The variable '{name:public}' is never used. Use it or remove it.")
check = unused(symbols.VARIABLE, _UNUSED)
