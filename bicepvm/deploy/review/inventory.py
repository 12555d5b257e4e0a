"""A tenant's resources by id and by name, as far as the caller may read them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bicepvm.catalog.resource_types import (
    ADVANCED_ROUTES,
    DEVICES,
    PACK_ROUTES,
    QUICK_ROUTES,
    TARGETS,
)
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.access.permissions import in_edition, may_read, read_permission
from bicepvm.deploy.desired import is_passive
from bicepvm.deploy.kinds.claims import Id, id_in
from bicepvm.deploy.tenant import Identity, OperationError, Stored, Tenant, TenantError
from bicepvm.evaluate.instances import Instance
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import quote
from bicepvm.model.values import HIDDEN_TEXT, Object, Value

# For each type of route, the properties that hold its ends, with their types.
ROUTE_ENDS = {
    QUICK_ROUTES: {"deviceId": DEVICES, "targetId": TARGETS},
    ADVANCED_ROUTES: {"defaultTargetId": TARGETS},
    PACK_ROUTES: {"defaultTargetId": TARGETS},
}


class Place(NamedTuple):
    """A resource by the names that may be shown. `parent` is the name of a child's pipeline."""

    type: ResourceType
    name: str
    parent: str | None = None

    def __str__(self) -> str:
        """Such as "device 'fw'"."""
        name = self.name if self.name == HIDDEN_TEXT else quote(self.name)
        under = f" of {quote(self.parent)}" if self.parent else ""
        return f"{self.type.noun} {name}{under}"


def place_of(resource: Stored | Instance) -> Place:
    address = resource.address if isinstance(resource, Stored) else resource
    parent = address.parent
    parent_name = place_of(parent).name if isinstance(parent, Stored | Instance) else None
    return Place(address.type, str(to_plain(address.name)), parent_name)


def route_types_of(resource_types: Iterable[ResourceType]) -> list[ResourceType]:
    """The types of route that can end at one of these."""
    wanted = set(resource_types)
    return [each for each, ends in ROUTE_ENDS.items() if wanted.intersection(ends.values())]


def end_ids(route_type: ResourceType, state: Object) -> dict[ResourceType, Id]:
    """The ids of a route's device and target, where it has them. Empty for any other resource."""
    ends = ROUTE_ENDS.get(route_type, {}).items()
    return {end: found for key, end in ends if (found := id_in(state.get(key)))}


class Inventory:
    """Lists each type once. `unread` has the reason for each type that could not be listed."""

    def __init__(self, tenant: Tenant, identity: Identity) -> None:
        self._tenant = tenant
        self._identity = identity
        self._by_type: dict[ResourceType, dict[str, Stored]] = {}
        self.unread: dict[ResourceType, str] = {}

    def readable(self, resource_types: Iterable[ResourceType]) -> list[ResourceType]:
        identity = self._identity
        return [t for t in resource_types if in_edition(identity, t) and may_read(identity, t)]

    def all(self, resource_type: ResourceType) -> dict[str, Stored]:
        """By id."""
        if resource_type not in self._by_type:
            self._by_type[resource_type] = {each.id: each for each in self._list(resource_type)}
        return self._by_type[resource_type]

    def by_id(self, resource_type: ResourceType, resource_id: Value) -> Stored | None:
        return self.all(resource_type).get(resource_id) if isinstance(resource_id, str) else None

    def ends(self, route: Stored) -> list[Stored]:
        held = end_ids(route.address.type, route.properties)
        return [found for end in held.items() if (found := self.by_id(*end))]

    def place(self, resource: Stored) -> Place:
        """As `place_of`, but a quick route goes by the names that its ends have now."""
        place = place_of(resource)
        if place.type is QUICK_ROUTES and len(ends := self.ends(resource)) == 2:
            return place._replace(name="/".join(place_of(each).name for each in ends))
        return place

    def routes_of(self, resource: Stored) -> list[Stored]:
        """The routes from or to a device or a target."""
        end = resource.address.type
        return [
            route
            for route_type in route_types_of([end])
            for route in self.all(route_type).values()
            if end_ids(route_type, route.properties).get(end) == resource.id
        ]

    def is_live(self, resource: Stored, planned: Mapping[tuple[ResourceType, str], Object]) -> bool:
        """Whether it is switched on, once the `planned` properties are written.

        A quick route has no status. It carries events while both of its ends are on.
        """
        resource_type = resource.address.type
        if resource_type is not QUICK_ROUTES:
            return not is_passive(planned.get((resource_type, resource.id), resource.properties))
        for end_type, end_id in end_ids(resource_type, resource.properties).items():
            end = self.by_id(end_type, end_id)
            if end is None and end_type not in self.unread:
                return False
            if end is not None and not self.is_live(end, planned):
                return False
        return True

    def _list(self, resource_type: ResourceType) -> list[Stored]:
        if not in_edition(self._identity, resource_type):
            return []
        if not may_read(self._identity, resource_type):
            self.unread[resource_type] = f"Your role lacks {read_permission(resource_type)}."
            return []
        try:
            return self._tenant.find_all(resource_type)
        except (TenantError, OperationError) as error:
            self.unread[resource_type] = str(error)
            return []
