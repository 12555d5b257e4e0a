"""What a resource holds that another may want: a port, a route's two ends, a device.

A tenant finds resources by their claims, so that no rule has to read every resource of a type.
"""

from typing import TypeAlias

from bicepvm.catalog.listeners import listener_of
from bicepvm.catalog.resource_types import DATASETS, DEVICES, PROFILES, QUICK_ROUTES
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.desired import items_of
from bicepvm.model.values import HIDDEN, Object, Unknown, Value

# The id of a resource that is still to be created is one `Unknown`, wherever it is read.
Id: TypeAlias = str | Unknown
Claim: TypeAlias = tuple[Id, ...]


def id_in(item: Value) -> Id | None:
    """The id in an id or an `{ id }`. A secret one gives None, as claims are stored and shown."""
    value = item.get("id") if isinstance(item, Object) else item
    if isinstance(value, Unknown):
        return None if value.marks & HIDDEN else value
    return str(value) if type(value) in (str, int) and value else None


def claims_of(resource_type: ResourceType, state: Object) -> list[Claim]:
    if resource_type is DEVICES:
        listener = listener_of(state)
        if listener is None:
            return []
        return [(host, listener.transport, str(listener.port)) for host in _ids(state, "relations")]
    if resource_type is QUICK_ROUTES:
        device, target = id_in(state.get("deviceId")), id_in(state.get("targetId"))
        return [(device, target)] if device and target else []
    if resource_type in (DATASETS, PROFILES):
        return [(device,) for device in _ids(state, "deviceIds")]
    return []


def text_of(claim: Claim) -> str | None:
    """A claim as a tenant is asked for it. None while a part is unknown."""
    known = [part for part in claim if isinstance(part, str)]
    return ascii(known) if len(known) == len(claim) else None


def _ids(state: Object, key: str) -> list[Id]:
    return list(dict.fromkeys(filter(None, map(id_in, items_of(state.get(key))))))
