"""Every resource of a tenant that its caller may read."""

from typing import NamedTuple

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.deploy.access.permissions import in_edition, may_read
from bicepvm.deploy.tenant import Identity, Remote, Stored, Tenant


class Inventory(NamedTuple):
    """A tenant's resources. `warnings` say what is left out."""

    resources: list[Stored]
    warnings: list[str]


def take_inventory(tenant: Tenant, identity: Identity) -> Inventory:
    types = [t for t in RESOURCE_TYPES.values() if not t.is_action and in_edition(identity, t)]
    readable = [each for each in types if may_read(identity, each)]
    if isinstance(tenant, Remote):
        tenant.prefetch(readable)
    resources = [resource for each in readable for resource in tenant.find_all(each)]
    hidden = [each.short_name for each in types if each not in readable]
    return Inventory(resources, [f"You may not read {n}, so they are left out." for n in hidden])
