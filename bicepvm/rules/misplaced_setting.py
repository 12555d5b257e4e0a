"""A known setting in the wrong object."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.model.conformance import brief
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind
from bicepvm.text import listing

CODE = warning(
    "misplaced-setting",
    "Setting at the wrong depth",
    "This key is known, but in another object, so it has no effect where it stands.",
    examples.target("address: '192.0.2.7', cert_name: 'sink.crt'"),
    examples.target("address: '192.0.2.7', tls: { cert_name: 'sink.crt' }"),
)
_MISPLACED = CODE.message("{key} has no effect here. It belongs at {places:public}.")


def check(context: RuleContext) -> Iterator[Finding]:
    for issue in context.issues_of(IssueKind.MISPLACED_KEY):
        if issue.is_secret:
            context.secret_expressions.append(issue.origin.value)
        places = listing(list(issue.meant), "or")
        yield _MISPLACED.at(issue.origin.nearest_key, key=brief(issue.path[-1]), places=places)
