"""A setting has the wrong kind of value."""

import re
from collections.abc import Iterator

from bicepvm.diagnostics.finding import Finding, Fix, replacement, warning
from bicepvm.model import kinds
from bicepvm.model.values import Unknown, describe_kind, kind_of
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind, SettingIssue
from bicepvm.syntax import tree
from bicepvm.text import listing

CODE = warning(
    "setting-kind",
    "Setting of the wrong kind",
    "The setting takes another kind of value, such as a number where this is text. The template "
    "deploys, but the director may refuse or ignore the value. Text that holds $env{…}, "
    "$secret{…}, ${NAME} or {{ … }} fits any setting.",
    examples.target("address: '192.0.2.7', port: '514'"),
    examples.target("address: '192.0.2.7', port: 514"),
)
_WRONG_KIND = CODE.message(
    "The setting {name:public} takes {wanted:public}, but this is {found:public}."
)


def check(context: RuleContext) -> Iterator[Finding]:
    for issue in context.issues_of(IssueKind.WRONG_KIND):
        if not _may_be_placeholder(issue):
            wanted = [f"{'an' if each[0] in 'ao' else 'a'} {each}" for each in issue.wanted]
            yield _WRONG_KIND.at(
                # A parameter is of the wrong kind whatever its default.
                context.literal_to_correct(issue, defaults=False),
                name=issue.name,
                wanted=listing(wanted, "or"),
                found=describe_kind(issue.value),
                fix=_unquoted(issue),
            )


def _may_be_placeholder(issue: SettingIssue) -> bool:
    """Text that is built from unknowns may be one, as `'$env{${name}}'` is."""
    is_unknown_text = isinstance(issue.value, Unknown) and kind_of(issue.value) & kinds.STRING
    node = issue.origin.value
    if not is_unknown_text or not isinstance(node, tree.Interpolation):
        return False
    return any("{" in each for each in node.texts)


def _unquoted(issue: SettingIssue) -> Fix | None:
    if not isinstance(issue.value, str) or not issue.is_literal:
        return None
    text = issue.value.lower()
    is_number = "number" in issue.wanted and re.fullmatch(r"0|[1-9][0-9]{0,17}", text)
    if is_number or ("bool" in issue.wanted and text in ("true", "false")):
        # Not safe: it changes the value that is deployed.
        return replacement(issue.origin.value, text, "Remove the quotes")
    return None
