"""A regular expression, or its replacement, that cannot work."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "bad-regex",
    "Mistake in a regular expression",
    "Both Go and Perl would refuse the pattern, or its replacement names a group that it lacks. A "
    "step that is meant to mask then fails, or writes the wrong text. What only one of the two "
    "takes, such as a lookbehind, is not reported.",
    examples.step("gsub", "field: message", "pattern: '[0-9+'", "replacement: N"),
    examples.step("gsub", "field: message", "pattern: '[0-9]+'", "replacement: N"),
)
check = yaml_issues(CODE)
