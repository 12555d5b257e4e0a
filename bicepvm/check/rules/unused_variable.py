from bicepvm.binding import symbols
from bicepvm.check.rules.rule import Rule
from bicepvm.check.rules.unused import unused
from bicepvm.diagnostics.finding import warning

_DECLARED = "var site = 'oslo'\n\n"
CODE = warning(
    "unused-variable",
    "Variable is never used",
    "Nothing reads it, so editing it changes nothing. Often a literal stands where it was meant "
    "to be read.",
    _DECLARED,
    _DECLARED + "output label string = toUpper(site)",
)
_UNUSED = CODE.message("The variable '{name}' is never used. Use it or remove it.")

RULE = Rule(CODE, lambda survey: unused(survey, symbols.VARIABLE, _UNUSED))
