"""A `${…}`, `$env{…}` or `$secret{…}` that is malformed."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import language_issues

CODE = warning(
    "bad-token",
    "Mistake in a variable or a secret reference",
    "The director fills in ${NAME}, $env{NAME}, $secret{id=NUMBER} and "
    "$secret{store=NAME,ref=KEY}. Anything that is only nearly one of those stays as it is.",
    examples.step("set", "field: site", "value: $env{SITE"),
    examples.step("set", "field: site", "value: $env{SITE}"),
)
check = language_issues(CODE)
