"""A dissect pattern that cannot match."""

from bicepvm.diagnostics.finding import warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.shared_checks import yaml_issues

CODE = warning(
    "bad-dissect",
    "Mistake in a dissect pattern",
    "The pattern has no key, a key that is not closed, two keys with nothing between them, or "
    "grok's syntax.",
    examples.step("dissect", "field: message", "pattern: '%{IP:client} %{verb}'"),
    examples.step("dissect", "field: message", "pattern: '%{client} %{verb}'"),
)
check = yaml_issues(CODE)
