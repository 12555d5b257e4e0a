"""Where the rules on settings put their findings and fixes."""

from collections.abc import Iterator

from bicepvm.binding.origins import Origin, OriginWalker
from bicepvm.diagnostics.finding import Fix, replacement
from bicepvm.model.strings import quote
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind, SettingIssue
from bicepvm.syntax import tree


def located(context: RuleContext, kind: IssueKind) -> Iterator[tuple[SettingIssue, Origin]]:
    """Return the issues of one kind, each with the place of its setting."""
    for issue in context.setting_issues:
        if issue.kind is kind:
            yield issue, context.origin(issue.instance, "properties", *issue.path)


def source_of(
    context: RuleContext, issue: SettingIssue, origin: Origin, *, defaults: bool = True
) -> tree.Node:
    """Return the literal to correct, in a variable, a loop's array or a default; else its use."""
    bindings = context.bindings
    node = context.place_of(issue.instance, ("properties", *issue.path))
    node = context.past_names(node)
    if isinstance(node, tree.Access):
        node = next(iter(OriginWalker(bindings).sources(node)), node)
    symbol = bindings.targets.get(node)
    if symbol and symbol.value and defaults and context.assumes_defaults:
        node = symbol.value
    return node if isinstance(node, tree.Literal) and node.value == issue.value else origin.value


def key_of(origin: Origin) -> tree.Node:
    return origin.key if origin.is_exact else origin.value


def is_written_there(issue: SettingIssue, origin: Origin) -> bool:
    node = origin.value
    return origin.is_exact and isinstance(node, tree.Literal) and node.value == issue.value


def value_fix(issue: SettingIssue, origin: Origin) -> Fix | None:
    if issue.meant and is_written_there(issue, origin):
        return replacement(origin.value, quote(issue.meant[0]))
    return None
