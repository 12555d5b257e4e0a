"""A setting has a number that no director can use."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind
from bicepvm.text import listing

CODE = warning(
    "setting-range",
    "Impossible number",
    "No director can use this number: a port outside 1 to 65535, an HTTP status outside 100 to "
    "599, or a negative size, count or time.",
    examples.target("address: '192.0.2.7', port: 65536"),
    examples.target("address: '192.0.2.7', port: 6514"),
)
_IMPOSSIBLE = CODE.message("{name:public} must be {wanted:public}.")


def check(context: RuleContext) -> Iterator[Finding]:
    for issue in context.issues_of(IssueKind.OUT_OF_RANGE):
        wanted = listing(list(issue.wanted), "or")
        yield _IMPOSSIBLE.at(context.literal_to_correct(issue), name=issue.name, wanted=wanted)
