"""What a template means for a resource that is left behind: a rename, a clash, double delivery."""

import json
from collections.abc import Hashable, Iterable, Iterator

from bicepvm.catalog.listeners import listener_of
from bicepvm.catalog.resource_types import DEVICES, QUICK_ROUTES, TARGETS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.kinds.claims import Id, claims_of, id_in
from bicepvm.deploy.reports import ChangeKind
from bicepvm.deploy.review.inventory import ROUTE_ENDS, Inventory, end_ids, place_of
from bicepvm.deploy.tenant import Stored
from bicepvm.deploy.unset_secrets import with_unset_hidden
from bicepvm.model.plain import to_plain
from bicepvm.model.values import Object
from bicepvm.text import listing

# A resource that differs from another only in these is still the same one.
_INCIDENTAL = ("description", "status", "tags", "title")
_MOST_NAMED = 3


def state_of(assessment: Assessment) -> Object | None:
    """The properties that a resource has after the deployment."""
    if assessment.write is not None:
        return assessment.write.properties
    return assessment.current.properties if assessment.current else None


class Successors:
    """An index of the resources that a template writes."""

    def __init__(self, written: Iterable[Assessment], inventory: Inventory) -> None:
        self._inventory = inventory
        self._by_likeness: dict[Hashable, Assessment] = {}
        self._by_symbol: dict[tuple[ResourceType, str], Assessment] = {}
        self._by_port: dict[Hashable, Assessment] = {}
        self._edges: set[tuple[Id, Id]] = set()
        # A new resource is the likelier successor, so it comes last and wins.
        for each in sorted(written, key=lambda each: each.change is ChangeKind.CREATE):
            instance, state = each.instance, state_of(each)
            if state is None:
                continue
            self._by_likeness[_likeness(instance.type, state)] = each
            if instance.index is None:
                self._by_symbol[instance.type, instance.label] = each
            for claim in claims_of(instance.type, state):
                if instance.type is DEVICES:
                    self._by_port[claim] = each
                elif instance.type is QUICK_ROUTES:
                    self._edges.add((claim[0], claim[1]))

    def renamed_to(self, old: Stored, symbol: str | None) -> Assessment | None:
        """The resource that `old`, which was declared as `symbol`, has likely become."""
        resource_type = old.address.type
        if resource_type is QUICK_ROUTES:
            # It has no name of its own.
            return None
        return (
            self._by_likeness.get(_likeness(resource_type, old.properties))
            or self._by_symbol.get((resource_type, symbol or ""))
            or self._port_rival(old)
        )

    def consequences(self, old: Stored, symbol: str | None, routes: list[Stored]) -> Iterator[str]:
        """Sentences on a resource that is left behind. `routes` are its live ones."""
        resource_type, new = old.address.type, self.renamed_to(old, symbol)
        if new is not None:
            yield f"It looks renamed to {place_of(new.instance)}."
        listener = listener_of(old.properties) if resource_type is DEVICES else None
        rival = self._port_rival(old)
        if listener is not None:
            port = f"{listener.transport}/{listener.port}"
            if rival is None:
                yield f"Its port {port} stays open."
            else:
                yield f"Its port {port} clashes with that of {place_of(rival.instance)}."
        if new is None:
            return
        if resource_type in ROUTE_ENDS:
            yield "Both stay on, so each event that they match is delivered twice."
        # Two listeners do not hear the same event, but two devices that fetch do.
        elif listener is None and (others := self._doubled(old, new, routes)):
            way = "from" if resource_type is TARGETS else "to"
            yield f"Both are routed, so each event {way} {_some(others)} is delivered twice."

    def _port_rival(self, old: Stored) -> Assessment | None:
        if old.address.type is not DEVICES:
            return None
        rivals = (self._by_port.get(claim) for claim in claims_of(DEVICES, old.properties))
        return next(filter(None, rivals), None)

    def _doubled(self, old: Stored, new: Assessment, routes: list[Stored]) -> list[str]:
        """The other ends of the old one's routes, to which the template connects the new one."""
        view, own = new.instance.view, old.address.type
        new_id = id_in(view) if isinstance(view, Object) else None
        others = []
        for route in routes:
            ends = end_ids(route.address.type, route.properties) | {own: new_id}
            if (ends.get(DEVICES), ends.get(TARGETS)) in self._edges:
                found = self._inventory.ends(route)
                others += [str(place_of(e)) for e in found if e.address.type is not own]
        return others


def _likeness(resource_type: ResourceType, state: Object) -> Hashable:
    """What two resources share if one is the other under a new name."""
    keys = resource_type.properties.keys() - set(_INCIDENTAL)
    if resource_type.settings:
        keys = {"type", "properties"}
    essence = {key: to_plain(with_unset_hidden(state.get(key))) or None for key in keys}
    return resource_type, json.dumps(essence, sort_keys=True)


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listing([*names[:_MOST_NAMED], f"{more} more"] if more > 0 else names)
