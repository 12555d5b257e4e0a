"""Puts resources in the order of their dependencies, and otherwise in the template's."""

from collections.abc import Iterable

from bicepvm import graphs
from bicepvm.arm.errors import InvalidTemplateError
from bicepvm.arm.template.resources import Resource, Resources
from bicepvm.diagnostics.spelling import close_matches, did_you_mean

_MOST_SHOWN = 8
_DEPENDENCIES_PER_STEP = 4


def link(resource: Resource, resources: Resources, read_by_name: Iterable[Resource]) -> None:
    """Sets what it depends on. One that is not deployed is not waited for."""
    awaited = list(read_by_name)
    for index, entry in enumerate(resource.waits_for()):
        found = resources.awaited(entry)
        if found is None:
            hint = did_you_mean(close_matches(entry, resources.labels()))
            raise InvalidTemplateError(
                f"The resource '{entry[:300]}' is not declared in the template."
                f"{hint or ' One that exists already needs no dependsOn.'}",
                (*resource.declaration.place, "dependsOn", index),
            )
        resource.names.work.budget.spend(len(found) // _DEPENDENCIES_PER_STEP)
        # A name that it shares with another resource means that one.
        is_shared = len(found) > 1 and found is resources.named(entry)
        awaited += [each for each in found if each is not resource] if is_shared else found
    resource.depends_on = [each for each in dict.fromkeys(awaited) if each.deploys]


def in_order(resources: Resources) -> list[Resource]:
    ordered = []
    for component in graphs.components(resources.all, lambda each: each.depends_on):
        first = component[0]
        members = set(component)
        if following := next((each for each in first.depends_on if each in members), None):
            path = graphs.shortest_path(following, first, lambda each: each.depends_on, members)
            labels = [f"'{each.label}'" for each in (first, *path)]
            labels[_MOST_SHOWN:-1] = ["…"] * bool(labels[_MOST_SHOWN:-1])
            raise InvalidTemplateError(
                f"Circular dependency: {' -> '.join(labels)}. Remove a dependsOn entry or a "
                "reference() to break the cycle.",
                first.declaration.place,
            )
        ordered.append(first)
    return ordered
