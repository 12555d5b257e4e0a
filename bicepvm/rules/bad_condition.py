"""A condition that does not parse, or that cannot mean what was meant."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import language_issues

CODE = warning(
    "bad-condition",
    "Mistake in a condition",
    "An 'if' or a 'filter' does not parse, has a broken pattern after 'matches', or is always "
    "true or always false. A condition that fails loses the event. Unknown fields, functions and "
    "methods are never reported.",
    examples.step("drop", "if: action = 'allow'"),
    examples.step("drop", "if: action == 'allow'"),
)
check = language_issues(CODE)
