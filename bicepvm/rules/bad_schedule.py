"""A cron expression or an interval that is not one."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import language_issues

CODE = warning(
    "bad-schedule",
    "Mistake in a schedule",
    "A 'cron' has too few fields, a number out of range or a day that never comes; or an "
    "'interval' is not a number with a unit.",
    examples.target("location: '/logs', cron: '0 25 * * *'", "file"),
    examples.target("location: '/logs', cron: '0 23 * * *'", "file"),
)
check = language_issues(CODE)
