from bicepvm.binding import symbols
from bicepvm.check.rules.rule import Rule
from bicepvm.check.rules.unused import unused
from bicepvm.diagnostics.finding import warning

_DECLARED = "param site string\n\n"
CODE = warning(
    "unused-parameter",
    "Parameter is never used",
    "Whoever deploys the template can set it, to no effect. Often a literal stands where it was "
    "meant to be read.",
    _DECLARED,
    _DECLARED + "output label string = toUpper(site)",
)
_UNUSED = CODE.message("The parameter '{name}' is never used. Use it or remove it.")

RULE = Rule(CODE, lambda survey: unused(survey, symbols.PARAMETER, _UNUSED))
