"""A setting, type or value that is like none in the catalogue."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Code, Finding, Severity
from bicepvm.model.conformance import brief
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind
from bicepvm.text import listing

CODE = Code(
    "not-in-catalog",
    "Not in the catalogue",
    "The catalogue lists neither this setting, type or value nor one like it. The product is "
    "often ahead of the catalogue, so this is only a note. Add what is real to [catalog] in "
    "bicepvm.toml, and it is checked too.",
    examples.target("address: '192.0.2.7', colour: 'green'"),
    examples.target("address: '192.0.2.7'"),
    Severity.INFO,
)
_KEY = CODE.message("The catalogue has no setting {key} for this {noun:public}.")
_VALUE = CODE.message("The catalogue does not list this value of {name:public}.{hint:public}")


def check(context: RuleContext) -> Iterator[Finding]:
    for issue in context.issues_of(IssueKind.UNLISTED_KEY):
        yield _KEY.at(
            issue.origin.nearest_key, key=brief(issue.path[-1]), noun=issue.instance.type.noun
        )
    for issue in context.issues_of(IssueKind.UNLISTED_VALUE):
        known = listing([brief(each) for each in issue.wanted])
        yield _VALUE.at(
            issue.origin.value, name=issue.name, hint=f" It lists {known}." if known else ""
        )
