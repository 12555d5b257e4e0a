"""A grok pattern that is malformed, or misspells a name."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import language_issues

CODE = warning(
    "bad-grok",
    "Mistake in a grok pattern",
    "A reference is malformed or leads back to itself, a type is unknown, or the regular "
    "expression is broken. A tenant's library may have any name, so an unknown one is reported "
    "only if it is nearly a known one. If the tenant has it, declare it as 'existing'.",
    examples.step("grok", "field: message", "patterns: ['%{GREEDYDTA:text}']"),
    examples.step("grok", "field: message", "patterns: ['%{GREEDYDATA:text}']"),
)
check = language_issues(CODE)
