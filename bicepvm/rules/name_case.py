"""Two resources whose names differ only in case."""

from collections.abc import Hashable, Iterator

from bicepvm.analysis.resource_checks import identity_of
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.evaluate.instances import Instance
from bicepvm.model.strings import upper
from bicepvm.rules.support.context import RuleContext

_LOOKUPS = (
    "resource zones 'VirtualMetric/library/lookups@2026-09-27' = [for n in {}: {{ name: n }}]"
)
CODE = warning(
    "name-case",
    "Names differ only in case",
    "Whether DataStream tells such names apart is not documented. If it does not, the second "
    "resource overwrites the first.",
    _LOOKUPS.format("['zones', 'Zones']"),
    _LOOKUPS.format("['zones', 'zones_lab']"),
)
_ALIKE = CODE.message("The names of '{first:public}' and '{second:public}' differ only in case.")


def check(context: RuleContext) -> Iterator[Finding]:
    seen: dict[Hashable, Instance] = {}
    for instance, _, _ in context.written:
        if instance.deploys is not True or not isinstance(instance.name, str):
            continue
        within: Hashable = instance.parent
        if isinstance(instance.parent, Instance):
            within = identity_of(instance.parent) or instance.parent
        first = seen.setdefault((instance.type, within, upper(instance.name)), instance)
        if first.name != instance.name:
            node = context.origin(instance, "name").value
            yield _ALIKE.at(node, first=first.label, second=instance.label)
