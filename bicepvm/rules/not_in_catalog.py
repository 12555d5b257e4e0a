from collections.abc import Iterator

from bicepvm.diagnostics.finding import Code, Finding, Severity
from bicepvm.model.conformance import brief
from bicepvm.rules.support.rule import Rule, RuleContext
from bicepvm.rules.support.setting_issues import IssueKind
from bicepvm.rules.support.setting_reports import example, key_of, located
from bicepvm.text import listing

CODE = Code(
    "not-in-catalog",
    "Not in the catalogue",
    "The catalogue lists neither this setting, type or value nor one like it. The product is "
    "often ahead of the catalogue, so this is only a note. Add what is real to [catalog] in "
    "bicepvm.toml, and it is checked too.",
    example("address: '192.0.2.7', colour: 'green'"),
    example("address: '192.0.2.7'"),
    Severity.INFO,
)
_KEY = CODE.message("The catalogue has no setting {key} for this {noun:public}.")
_VALUE = CODE.message("The catalogue does not list this value of {name:public}.{hint:public}")


def check(context: RuleContext) -> Iterator[Finding]:
    for issue, origin in located(context, IssueKind.UNLISTED_KEY):
        yield _KEY.at(key_of(origin), key=brief(issue.path[-1]), noun=issue.instance.type.noun)
    for issue, origin in located(context, IssueKind.UNLISTED_VALUE):
        known = listing([brief(each) for each in issue.wanted])
        yield _VALUE.at(origin.value, name=issue.name, hint=known and f" It lists {known}.")


RULE = Rule(CODE, check)
