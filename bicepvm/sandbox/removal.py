"""Deletes a resource from a sandbox, as the console's Delete does on a tenant."""

from bicepvm.catalog.resource_types import STAGINGS
from bicepvm.deploy.repairs.patch import RefusedRepairError
from bicepvm.deploy.repairs.retirement import find_resource, users_of
from bicepvm.deploy.review.inventory import Inventory, Place
from bicepvm.deploy.tenant import Stored
from bicepvm.diagnostics import operation_codes
from bicepvm.sandbox.store import Store
from bicepvm.text import listing


def remove(store: Store, inventory: Inventory, place: Place) -> Stored:
    """Delete it with its children. Raises `RefusedRepairError` if it is missing or in use."""
    # Before the transaction, which would make the file.
    resource = find_resource(place, inventory)
    with store.database.transaction():
        if users := [str(inventory.place(each)) for each in users_of(resource, inventory)]:
            raise RefusedRepairError(
                operation_codes.IN_USE.id,
                f"The {place} is used by {listing(users)}. Remove or change those first.",
            )
        _remove_with_children(store, resource)
    return resource


def _remove_with_children(store: Store, resource: Stored) -> None:
    for each in (*store.all(STAGINGS), *store.children(resource)):
        if each.address.parent is not None and each.address.parent.id == resource.id:
            _remove_with_children(store, each)
    store.remove(resource)
