"""A device's or target's type is close to a known one."""

from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.diagnostics.spelling import did_you_mean
from bicepvm.model.conformance import brief
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind

CODE = warning(
    "misspelt-type",
    "Misspelt device or target type",
    "The catalogue does not list this type, but lists one much like it. `bicepvm types targets` "
    "and `bicepvm types devices` name them all. If the type is real, add it to [catalog] in "
    "bicepvm.toml.",
    examples.target("region: 'eu-west-1', bucket: 'logs'", "aws-s3"),
    examples.target("region: 'eu-west-1', bucket: 'logs'", "awss3"),
)
_MISSPELT = CODE.message("{name} is not a known type of {noun:public}.{hint:public}")


def check(context: RuleContext) -> Iterator[Finding]:
    for issue in context.issues_of(IssueKind.MISSPELT_TYPE):
        yield _MISSPELT.at(
            context.literal_to_correct(issue),
            name=brief(issue.value),
            noun=issue.instance.type.noun,
            hint=did_you_mean(list(issue.meant)),
            fix=issue.value_fix(),
        )
