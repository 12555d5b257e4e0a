"""A device or target lacks a setting that is documented as required."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Code, Finding, Severity
from bicepvm.diagnostics.resource_codes import LACKS_SETTINGS
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind, SettingIssue
from bicepvm.syntax.tree import Node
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
_MISSING = CODE.message(LACKS_SETTINGS)


def check(context: RuleContext) -> Iterator[Finding]:
    # A setting that is there, misspelt or misplaced, is reported already.
    meant = {
        (issue.instance.symbol, each.rpartition(".")[2])
        for issue in context.setting_issues
        for each in issue.meant
    }
    lacking: dict[Node, list[SettingIssue]] = {}
    for issue in context.issues_of(IssueKind.MISSING_KEY):
        if (issue.instance.symbol, issue.path[-1]) not in meant:
            node = context.origin(issue.instance, "properties", *issue.path[:-1]).nearest_key
            lacking.setdefault(node, []).append(issue)
    for node, issues in lacking.items():
        names = list(dict.fromkeys(each.name for each in issues))
        yield _MISSING.at(node, noun=issues[-1].instance.type.noun, names=listing(names))
