"""What the rules on settings share: their examples, and where and how they point."""

from collections.abc import Iterator

from bicepvm.binding.origins import Origin, OriginWalker
from bicepvm.diagnostics.finding import Fix, replacement
from bicepvm.model.strings import quote
from bicepvm.rules.support import across
from bicepvm.rules.support.rule import RuleContext
from bicepvm.rules.support.setting_issues import IssueKind, SettingIssue
from bicepvm.syntax import tree


def example(settings: str, type_name: str = "syslog") -> str:
    return (
        "resource sink 'VirtualMetric/targets@2026-09-27' = {\n  name: 'sink'\n  properties: {\n"
        f"    type: '{type_name}'\n    properties: {{ {settings} }}\n  }}\n}}"
    )


def located(context: RuleContext, *kinds: IssueKind) -> Iterator[tuple[SettingIssue, Origin]]:
    for issue in context.setting_issues:
        if issue.kind in kinds:
            yield issue, context.origin(issue.instance, "properties", *issue.path)


def source_of(
    context: RuleContext, issue: SettingIssue, origin: Origin, *, defaults: bool = True
) -> tree.Node:
    """The literal to correct, in a variable, a loop's array or a default. Else where it is used."""
    bindings = context.bindings
    node = across.place_of(context, issue.instance, ("properties", *issue.path))
    node = OriginWalker(context.bindings).past_names(node)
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
