"""A date format or a time zone that is not what was meant."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "bad-date",
    "Mistake in a date format or a time zone",
    "The format is a sample date, has strftime's codes, or mixes up mm and MM; or the zone is not "
    "one of IANA's.",
    examples.step("date", "field: time", "formats: [yyyy-mm-dd]"),
    examples.step("date", "field: time", "formats: [yyyy-MM-dd]"),
)
check = yaml_issues(CODE)
