"""A read of a resource whose condition may be false."""

from collections.abc import Iterator

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.diagnostics.finding import Edit, Finding, Fix, warning
from bicepvm.model.values import BROKEN, Unknown
from bicepvm.rules.support import guards
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.guards import Guards
from bicepvm.syntax import tree

_EXAMPLE = (
    "param wanted bool\n\n"
    "resource zones 'VirtualMetric/library/lookups@2026-09-27' = if (wanted) {\n"
    "  name: 'zones'\n}\n\noutput zonesId string = "
)
CODE = warning(
    "conditional-read",
    "Reads a resource that may not be deployed",
    "Reading a resource whose condition is false fails the deployment. Read it with `.?`, which "
    "gives null instead, or only where the same condition holds.",
    _EXAMPLE + "zones.id",
    _EXAMPLE + "zones.?id ?? ''",
)
_UNGUARDED = CODE.message(
    "'{label:public}' is deployed only under a condition, and this fails when that is false. "
    "Use .?{member:public}, or put the same condition here."
)
_MOST_MENTIONS = 100_000
_STEPS_PER_PROOF = 50
_MOST_VARIABLES_FOLLOWED = 8


def check(context: RuleContext) -> Iterator[Finding]:
    bindings = context.bindings
    undecided = {
        each.symbol
        for each in context.rehearsals[0].instances
        if isinstance(each.deploys, Unknown) and not each.deploys.marks & BROKEN
    }
    if not undecided or not context.is_well_formed:
        return
    conditional = {each for each in undecided if guards.conditions_of(each)}
    failing = {(each.start, each.end) for each in context.rehearsal.findings}
    checker = _GuardChecker(bindings)
    for reader in bindings.symbols:
        if conditional.isdisjoint(reader.uses):
            continue
        for node, given in guards.mentions_in(reader):
            resource, steps = bindings.resource_at(node)
            if resource is None or resource not in conditional or (node.start, node.end) in failing:
                continue
            after_index = steps[1:] if resource.loop else steps
            step = after_index[0] if after_index else None
            if step is None or step.operator != "." or step.safe or step.key is None:
                continue
            if checker.is_unguarded(reader, given, resource, steps[0].key):
                fix = Fix(f"Use .?{step.name}", (Edit(step.key.start, step.key.start, "?"),))
                yield _UNGUARDED.at(node, label=resource.label, member=step.name, fix=fix)


class _GuardChecker:
    """Proves that a read can happen while the resource is not deployed. In doubt it says no."""

    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._steps_left = _MOST_MENTIONS

    def is_unguarded(
        self, reader: Symbol, given: Guards, resource: Resource, index: tree.Node | None
    ) -> bool:
        conditions = guards.conditions_of(resource)
        named = (guards.symbols_in(self._bindings, each.expression) for each in conditions)
        if any(each.kind == symbols.LOCAL for found in named for each in found):
            # A filter on items cannot be compared with another, so only having none is sure.
            is_filtered = any(each.holds is not None for each in given)
            return not is_filtered and self._visits_every_item(resource, index)
        return self._is_reached(reader, given, conditions, _MOST_VARIABLES_FOLLOWED)

    def _visits_every_item(self, resource: Resource, index: tree.Node | None) -> bool:
        bindings, loop = self._bindings, resource.loop
        counter = bindings.targets.get(index) if index else None
        array = bindings.local_sources.get(counter) if counter else None
        if loop is None or array is None:
            return False
        text = bindings.file.source.text
        own = text[loop.source.start : loop.source.end]
        return text[array.start : array.end] in (own, f"range(0, length({own}))")

    def _is_reached(self, reader: Symbol, given: Guards, conditions: Guards, hops: int) -> bool:
        """A variable is evaluated only where it is used, so the guards there count too."""
        self._steps_left -= _STEPS_PER_PROOF
        if self._steps_left < 0 or not guards.leave_open(self._bindings, given, conditions):
            return False
        if reader.kind != symbols.VARIABLE:
            return True
        self._steps_left -= len(self._bindings.symbols) // 8
        if hops == 0:
            return False
        for user in (each for each in self._bindings.symbols if reader in each.uses):
            for node, more in guards.mentions_in(user):
                self._steps_left -= 1
                if self._steps_left < 0:
                    return False
                is_use = self._bindings.targets.get(node) is reader
                if is_use and self._is_reached(user, (*given, *more), conditions, hops - 1):
                    return True
        return False
