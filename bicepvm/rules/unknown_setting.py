"""A setting whose name is close to a known one."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, replacement, warning
from bicepvm.diagnostics.spelling import did_you_mean
from bicepvm.model.conformance import brief
from bicepvm.model.strings import key_text
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind

CODE = warning(
    "unknown-setting",
    "Misspelt setting",
    "The catalogue does not list this setting, but lists one much like it. The template deploys, "
    "and the setting that was meant keeps its default. If the setting is real, add it to "
    "[catalog] in bicepvm.toml.",
    examples.target("address: '192.0.2.7', prot: 514"),
    examples.target("address: '192.0.2.7', port: 514"),
)
_MISSPELT = CODE.message("This {noun:public} has no setting {key}.{hint:public}")


def check(context: RuleContext) -> Iterator[Finding]:
    for issue in context.issues_of(IssueKind.MISSPELT_KEY):
        if issue.is_secret:
            context.secret_expressions.append(issue.origin.value)
        given = issue.holder.entries if issue.holder else {}
        meant, fix = [each for each in issue.meant if each not in given], None
        if issue.origin.is_exact and meant:
            fix = replacement(issue.origin.key, key_text(meant[0]))
        yield _MISSPELT.at(
            issue.origin.nearest_key,
            noun=issue.instance.type.noun,
            key=brief(issue.path[-1]),
            hint=did_you_mean(meant),
            fix=fix,
        )
