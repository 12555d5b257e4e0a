from collections.abc import Iterator

from bicepvm import graphs
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.diagnostics.finding import Finding, Fix, warning
from bicepvm.rules.support import across
from bicepvm.rules.support.guards import symbols_in
from bicepvm.rules.support.rule import Rule, RuleContext
from bicepvm.syntax import tree


def _example(*more: str) -> str:
    route = ("name: 'everything'", "properties: { defaultTargetId: lake.id }", *more)
    lake = across.existing_example("lake", "targets")
    return lake + across.example("all", "advancedRoutes", *route)


CODE = warning(
    "needless-depends-on",
    "Waits for a resource twice",
    "A resource waits for its parent and for every resource that it reads. Naming these in "
    "`dependsOn` hides the entries that matter.",
    _example("dependsOn: [lake]"),
    _example(),
)
_IMPLIED = CODE.message(
    "'{waiting:public}' waits for '{awaited:public}' without this entry. Remove it."
)


def check(context: RuleContext) -> Iterator[Finding]:
    bindings, text = context.bindings, context.template.source.text
    for resource in bindings.resources:
        field = resource.fields.get("dependsOn")
        if field is None or not isinstance(field.value, tree.ArrayLiteral):
            continue
        if not across.is_well_formed(bindings):
            return
        implied = _implied(bindings, resource, field)
        for item in field.value.items:
            awaited, steps = bindings.resource_at(item)
            # Reading one item of a loop says nothing of the others.
            if awaited is None or steps or awaited.loop is not None:
                continue
            if awaited in implied:
                gone = field if len(field.value.items) == 1 else item
                has_comment = "/" in text[gone.start : gone.end]
                fix = Fix("Remove it", (across.removal(text, gone),), safe=not has_comment)
                yield _IMPLIED.at(item, waiting=resource.label, awaited=awaited.label, fix=fix)
            implied.add(awaited)


def _implied(bindings: Bindings, resource: Resource, waits: tree.Property) -> set[Symbol]:
    """`uses` has first mentions only, so what follows `dependsOn` is searched again."""
    found = {each for each, at in resource.uses.items() if not waits.start <= at.start < waits.end}
    for field in resource.fields.values():
        if field.start > waits.start:
            found |= symbols_in(bindings, field.value)
    if resource.parent is not None:
        found.add(resource.parent)
    return set(graphs.reachable(found, lambda s: s.uses if s.kind == symbols.VARIABLE else ()))


RULE = Rule(CODE, check)
