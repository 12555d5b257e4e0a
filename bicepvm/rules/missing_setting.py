"""A device or target lacks a setting that is documented as required."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Code, Finding, Severity
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind
from bicepvm.rules.support.setting_reports import key_of
from bicepvm.text import listing

CODE = Code(
    "missing-setting",
    "Required setting left out",
    "The product's documentation calls this setting required. Some working configurations do "
    "without such a setting, so this is only a note.",
    examples.target("port: 9092, address: '192.0.2.7'", "kafka"),
    examples.target("port: 9092, address: '192.0.2.7', topic: 'logs'", "kafka"),
    Severity.INFO,
)
_MISSING = CODE.message("This {noun:public} lacks what its documentation requires: {names:public}.")


def check(context: RuleContext) -> Iterator[Finding]:
    # A setting that is there, misspelt or misplaced, is reported already.
    meant = {
        (issue.instance.symbol, each.rpartition(".")[2])
        for issue in context.setting_issues
        for each in issue.meant
    }
    lacking: dict[object, list[str]] = {}
    places = {}
    for issue in context.setting_issues:
        if (
            issue.kind is IssueKind.MISSING_KEY
            and (issue.instance.symbol, issue.path[-1]) not in meant
        ):
            node = key_of(context.origin(issue.instance, "properties", *issue.path[:-1]))
            places[node] = issue.instance.type.noun
            lacking.setdefault(node, []).append(issue.name)
    for node, noun in places.items():
        yield _MISSING.at(node, noun=noun, names=listing(list(dict.fromkeys(lacking[node]))))
