"""A setting has a value outside its list."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.spelling import did_you_mean
from bicepvm.model.conformance import brief
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind
from bicepvm.text import listing

CODE = warning(
    "setting-value",
    "Value outside its list",
    "The setting or property takes one of a few values. This is none of them, and is either much "
    "like one or a listener's protocol. If a setting's value is real, add it to [catalog] in "
    "bicepvm.toml.",
    examples.target("address: '192.0.2.7', type: 'tpc'"),
    examples.target("address: '192.0.2.7', type: 'tcp'"),
)
_OUTSIDE = CODE.message("{name:public} takes {wanted:public}, not {value}.{hint:public}")


def check(context: RuleContext) -> Iterator[Finding]:
    for issue in context.issues_of(IssueKind.WRONG_VALUE):
        yield _OUTSIDE.at(
            context.literal_to_correct(issue),
            name=issue.name,
            wanted=listing([brief(each) for each in issue.wanted], "or"),
            value=brief(issue.value),
            hint=did_you_mean(list(issue.meant)),
            fix=issue.value_fix(),
        )
