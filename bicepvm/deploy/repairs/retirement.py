"""Plans a retirement: a resource and its routes become passive, to be deleted in the console."""

from typing import NamedTuple

from bicepvm.catalog.resource_types import QUICK_ROUTES, RESOURCE_TYPES
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import with_plain_secrets_hidden
from bicepvm.deploy.kinds.references import references_in, types_for
from bicepvm.deploy.prepared import OneOff
from bicepvm.deploy.repairs.patch import Patch, RefusedRepairError
from bicepvm.deploy.reports import Caveat, CaveatKind
from bicepvm.deploy.review.inventory import Inventory, Place
from bicepvm.deploy.review.left_behind import can_be_passive
from bicepvm.deploy.tenant import Address, Stored, name_shared
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.values import HIDDEN_TEXT
from bicepvm.text import listing


class Retirement(NamedTuple):
    """`to_delete` is in the order in which the console lets them go. `users` must change first."""

    patches: list[Patch]
    report: OneOff
    to_delete: list[Place]
    users: list[Place]


def plan_retirement(place: Place, inventory: Inventory, catalog: Catalog) -> Retirement:
    """Raises `RefusedRepairError` if there is no such resource, or it cannot be switched off."""
    resource = find_resource(place, inventory)
    routes = inventory.routes_of(resource)
    others = [inventory.place(each) for each in users_of(resource, inventory) if each not in routes]
    if not can_be_passive(place.type):
        advice = "Delete it in the console."
        if place.type is QUICK_ROUTES:
            advice = "Delete it in the console, or retire its device or its target."
        elif others:
            advice = f"Take it off {listing(list(map(str, others)))}, and delete it in the console."
        raise RefusedRepairError(
            operation_codes.CANNOT_UNDO.id, f"{place.type.a_noun} cannot be passive. {advice}"
        )
    patches = [
        Patch(named, with_plain_secrets_hidden(catalog, each), {"status": "passive"}, {})
        for each in (*routes, resource)
        if can_be_passive(each.address.type)
        and (named := inventory.place(each)).name != HIDDEN_TEXT
    ]
    caveats = [
        Caveat(CaveatKind.NOT_CHECKED, f"{each.a_noun} may still use it. {why}")
        for each, why in inventory.unread.items()
    ]
    to_delete = [*map(inventory.place, routes), place]
    return Retirement(patches, OneOff([], caveats), to_delete, others)


def find_resource(place: Place, inventory: Inventory) -> Stored:
    """The one resource at this place. Raises `RefusedRepairError` if there is none."""
    everything = [(inventory.place(each), each) for each in inventory.all(place.type).values()]
    found = [each for where, each in everything if where == place]
    if place.type in inventory.unread:
        problem = f"The {place} cannot be looked up. {inventory.unread[place.type]}"
        raise RefusedRepairError(operation_codes.OPERATION_FAILED.id, problem)
    if len(found) > 1:
        shared = name_shared(Address(place.type, place.name), [each.id for each in found])
        raise RefusedRepairError(shared.code, shared.message)
    if not found:
        hint = did_you_mean(close_matches(place.name, [where.name for where, _ in everything]))
        problem = f"There is no {place}.{hint or ' Check the type, the name and the tenant.'}"
        raise RefusedRepairError(operation_codes.NOT_FOUND.id, problem)
    return found[0]


def users_of(resource: Stored, inventory: Inventory) -> list[Stored]:
    """The resources that hold this one's id."""
    own = resource.address.type
    return [
        each
        for user_type in _types_that_use(own)
        for each in inventory.all(user_type).values()
        if any(
            held == resource.id and own in types_for(wanted)
            for _, held, wanted in references_in(user_type, each.properties)
        )
    ]


def _types_that_use(used: ResourceType) -> list[ResourceType]:
    return [
        each
        for each in RESOURCE_TYPES.values()
        if any(used in types_for(declared.refers_to) for declared in each.properties.values())
    ]
