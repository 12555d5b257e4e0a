"""A cluster lists one director twice."""

from collections.abc import Iterator

from bicepvm.analysis.links import links_of, owner_of
from bicepvm.catalog.resource_types import CLUSTERS
from bicepvm.diagnostics.finding import Finding, warning
from bicepvm.rules.support import examples
from bicepvm.rules.support.context import RuleContext


def _example(*members: str) -> str:
    directors = "".join(examples.existing(e, "directors") for e in dict.fromkeys(members))
    listed = ", ".join(f"{{ id: {each}.id }}" for each in members)
    properties = f"properties: {{ directors: [{listed}] }}"
    return directors + examples.resource("core", "clusters", "name: 'core'", properties)


CODE = warning(
    "repeated-director",
    "Director listed twice in a cluster",
    "A cluster needs at least three different directors. One that is listed twice usually stands "
    "in the place of another.",
    _example("east", "west", "west"),
    _example("east", "west", "north"),
)
_REPEATED = CODE.message("'{label:public}' is already in this cluster. List each director once.")


def check(context: RuleContext) -> Iterator[Finding]:
    for cluster, _, _ in context.written:
        if cluster.type is not CLUSTERS:
            continue
        places: dict[str, int | str] = {}
        for link in links_of(cluster):
            owner = owner_of(link.value)
            if owner is None or not isinstance(owner.name, str) or len(link.path) < 3:
                continue
            if places.setdefault(owner.label, link.path[2]) != link.path[2]:
                yield _REPEATED.at(context.value_node(cluster, link.path), label=owner.label)
