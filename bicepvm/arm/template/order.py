"""Puts resources in the order of their dependencies, and otherwise in the template's."""

from collections.abc import Container, Iterable
from heapq import heappop, heappush

from bicepvm.arm.errors import InvalidTemplateError
from bicepvm.arm.template.resources import Resource, Resources
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.paths import Path
from bicepvm.model.values import HIDDEN_TEXT, reveal_all

_MOST_SHOWN = 8
_DEPENDENCIES_PER_STEP = 2


def link(resource: Resource, resources: Resources, read_by_name: Iterable[Resource]) -> None:
    """Set what a resource depends on. One that is not deployed is not waited for."""
    awaited = list(read_by_name)
    for index, written in enumerate(resource.waits_for()):
        entry = str(reveal_all(written))
        found = resources.awaited(entry)
        if found is None:
            shown = entry[:300] if isinstance(written, str) else HIDDEN_TEXT
            hint = did_you_mean(close_matches(shown, resources.labels()))
            raise InvalidTemplateError(
                f"The resource '{shown}' is not declared in the template."
                f"{hint or ' One that exists already needs no dependsOn.'}",
                (*resource.declaration.place, "dependsOn", index),
            )
        resource.names.work.budget.spend(len(found) // _DEPENDENCIES_PER_STEP)
        # A name that it shares with another resource means that one.
        is_shared = len(found) > 1 and found is resources.named(entry)
        awaited += [each for each in found if each is not resource] if is_shared else found
    resource.depends_on = [each for each in dict.fromkeys(awaited) if each.deploys]


def in_order(resources: Resources) -> list[Resource]:
    """The resources in order: always the earliest that is ready.

    Unless the dependencies rule it out, a resource also comes after the iteration before it, and
    after the parent that it is declared in.
    """
    everything = resources.all
    ordered: dict[Resource, None] = {}
    position = {each: index for index, each in enumerate(everything)}
    before = _preferably_after(everything)
    waiting = {each: len(each.depends_on) for each in everything}
    dependents: dict[Resource, list[Resource]] = {each: [] for each in everything}
    followers: dict[Resource | None, list[Resource]] = {}
    for resource in everything:
        followers.setdefault(before[resource], []).append(resource)
        for each in resource.depends_on:
            dependents[each].append(resource)
    ready: list[tuple[bool, int]] = []

    def enqueue_if_ready(candidates: Iterable[Resource]) -> None:
        for each in candidates:
            if not waiting[each]:
                is_early = before[each] is not None and before[each] not in ordered
                heappush(ready, (is_early, position[each]))

    enqueue_if_ready(everything)
    while ready:
        resource = everything[heappop(ready)[1]]
        if resource not in ordered:
            ordered[resource] = None
            for each in dependents[resource]:
                waiting[each] -= 1
            enqueue_if_ready((*dependents[resource], *followers.get(resource, ())))
    if len(ordered) < len(everything):
        raise _cycle(next(each for each in everything if each not in ordered), ordered)
    return list(ordered)


def _preferably_after(resources: list[Resource]) -> dict[Resource, Resource | None]:
    latest: dict[Path | None, Resource] = {}
    found = {}
    for each in resources:
        place, parent = each.declaration.place, each.declaration.parent
        found[each] = latest.get(place) or latest.get(parent.place if parent else None)
        latest[place] = each
    return found


def _cycle(resource: Resource, ordered: Container[Resource]) -> InvalidTemplateError:
    """The error for a cycle, found by following what the left-over resources wait for."""
    path: dict[Resource, int] = {}
    while resource not in path:
        path[resource] = len(path)
        resource = next(each for each in resource.depends_on if each not in ordered)
    labels = [f"'{each.label}'" for each in (*list(path)[path[resource] :], resource)]
    if len(labels) > _MOST_SHOWN + 1:
        labels[_MOST_SHOWN:-1] = ["…"]
    return InvalidTemplateError(
        f"Circular dependency: {' -> '.join(labels)}. Remove a dependsOn entry or a reference() "
        "to break the cycle.",
        resource.declaration.place,
    )
