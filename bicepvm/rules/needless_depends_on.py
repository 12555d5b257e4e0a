"""A `dependsOn` entry for a resource that is waited for anyway."""

from collections.abc import Iterator

from bicepvm import graphs
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Resource, Symbol
from bicepvm.diagnostics.finding import Finding, Fix, warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.edits import removal
from bicepvm.rules.support.guards import symbols_in
from bicepvm.syntax import tree

CODE = warning(
    "needless-depends-on",
    "Waits for a resource twice",
    "A resource waits for its parent and for every resource that it reads. Naming these in "
    "`dependsOn` hides the entries that matter.",
    examples.route_to("lake.id", "dependsOn: [lake]"),
    examples.route_to("lake.id"),
)
_IMPLIED = CODE.message(
    "'{waiting:public}' waits for '{awaited:public}' without this entry. Remove it."
)


def check(context: RuleContext) -> Iterator[Finding]:
    if not context.is_well_formed:
        return
    bindings, text = context.bindings, context.text
    for resource in bindings.resources:
        field = resource.fields.get("dependsOn")
        if field is None or not isinstance(field.value, tree.ArrayLiteral):
            continue
        implied = _implied(bindings, resource, field)
        for item in field.value.items:
            awaited, steps = bindings.resource_at(item)
            # Reading one item of a loop says nothing of the others.
            if awaited is None or steps or awaited.loop is not None:
                continue
            if awaited in implied:
                gone = field if len(field.value.items) == 1 else item
                has_comment = "/" in text[gone.start : gone.end]
                fix = Fix("Remove it", (removal(text, gone),), safe=not has_comment)
                yield _IMPLIED.at(item, waiting=resource.label, awaited=awaited.label, fix=fix)
            implied.add(awaited)


def _implied(bindings: Bindings, resource: Resource, waits: tree.Property) -> set[Symbol]:
    """Return what the resource waits for without its `dependsOn`.

    `uses` has first mentions only, so what follows `dependsOn` is searched again.
    """
    found = {each for each, at in resource.uses.items() if not waits.start <= at.start < waits.end}
    for field in resource.fields.values():
        if field.start > waits.start:
            found |= symbols_in(bindings, field.value)
    if resource.parent is not None:
        found.add(resource.parent)
    return set(graphs.reachable(found, lambda s: s.uses if s.kind == symbols.VARIABLE else ()))
