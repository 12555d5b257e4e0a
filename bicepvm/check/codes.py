"""Every code, error or warning, for `explain` and the reference."""

from bicepvm.diagnostics import (
    content_codes,
    evaluation_codes,
    ignore_codes,
    name_codes,
    operation_codes,
    refusal_codes,
    resource_codes,
    syntax_codes,
    type_codes,
    unsupported_codes,
)
from bicepvm.diagnostics.finding import Code, Severity
from bicepvm.rules import secret_to_plain
from bicepvm.rules.all_rules import RULES

_MODULES = (
    content_codes,
    syntax_codes,
    name_codes,
    type_codes,
    resource_codes,
    unsupported_codes,
    evaluation_codes,
    operation_codes,
    refusal_codes,
    ignore_codes,
    secret_to_plain,
)
_DECLARED = [
    each for module in _MODULES for each in vars(module).values() if isinstance(each, Code)
]
CODES = {each.id: each for each in sorted([*_DECLARED, *(rule.code for rule in RULES)])}
# Those whose level can be set, and that a comment can excuse.
WARNINGS = {name: each for name, each in CODES.items() if each.severity is not Severity.ERROR}


def find_code(name: str) -> Code | None:
    return CODES.get(name.upper()) or CODES.get(name.lower())
