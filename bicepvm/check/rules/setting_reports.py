"""What the rules on settings share: their examples, and where and how they point."""

from collections.abc import Iterator

from bicepvm.check.locating import Origin, origin_in
from bicepvm.check.rules import across
from bicepvm.check.rules.rule import Survey
from bicepvm.check.setting_flaws import Flaw, Problem
from bicepvm.diagnostics.finding import Fix, replacement
from bicepvm.model.strings import quote
from bicepvm.syntax import tree


def example(settings: str, type_name: str = "syslog") -> str:
    return (
        "resource sink 'VirtualMetric/targets@2026-09-27' = {\n  name: 'sink'\n  properties: {\n"
        f"    type: '{type_name}'\n    properties: {{ {settings} }}\n  }}\n}}"
    )


def located(survey: Survey, *problems: Problem) -> Iterator[tuple[Flaw, Origin]]:
    for flaw in survey.setting_flaws:
        if flaw.problem in problems:
            yield flaw, survey.origin(flaw.instance, "properties", *flaw.path)


def source_of(survey: Survey, flaw: Flaw, origin: Origin, *, defaults: bool = True) -> tree.Node:
    """The literal to correct, in a variable, a loop's array or a default. Else where it is used."""
    bindings = survey.bindings
    node = across.place_of(survey, flaw.instance, ("properties", *flaw.path))
    node = across.definition_of(bindings, node)
    if isinstance(node, tree.Access) and all(each.operator == "." for each in node.steps):
        node = origin_in(bindings, node.base, tuple(each.name for each in node.steps)).value
    symbol = bindings.targets.get(node)
    if symbol and symbol.value and defaults and survey.assumes_defaults:
        node = symbol.value
    return node if isinstance(node, tree.Literal) and node.value == flaw.value else origin.value


def key_of(origin: Origin) -> tree.Node:
    return origin.key if origin.is_exact else origin.value


def is_written_there(flaw: Flaw, origin: Origin) -> bool:
    node = origin.value
    return origin.is_exact and isinstance(node, tree.Literal) and node.value == flaw.value


def value_fix(flaw: Flaw, origin: Origin) -> Fix | None:
    if flaw.meant and is_written_there(flaw, origin):
        return replacement(origin.value, quote(flaw.meant[0]))
    return None
