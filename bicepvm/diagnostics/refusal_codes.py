"""The codes with which a resource type refuses a lookup or a write."""

from bicepvm.diagnostics.finding import Code

_ASSUMED = " DataStream does not publish its code for this, so the name is our assumption."

PORT_TAKEN = Code(
    "DEVICE_PORT_ALREADY_EXISTS",
    "Port already in use",
    "Another device listens on the same port and transport, on the same director or cluster. "
    "Give one of them another port. To hand a port over, move its holder first, with dependsOn. "
    "The code is DataStream's; the exact rule is our assumption.",
)
BROKEN_REFERENCE = Code(
    "REFERENCED_RESOURCE_NOT_FOUND",
    "Id of no such resource",
    "A property holds an id that no resource of the right type has. Ids differ between tenants: "
    "declare the resource as existing and use its .id." + _ASSUMED,
)
NAME_SHARED = Code(
    "RESOURCE_NAME_AMBIGUOUS",
    "Name that several resources share",
    "A template finds a resource by its name, and the tenant has several of this one, as it may "
    "with clusters and vault secrets. Rename all but one in the console." + _ASSUMED,
)
ROUTE_EXISTS = Code(
    "QUICK_ROUTE_ALREADY_EXISTS",
    "Device and target already connected",
    "A quick route is found again only by the name '<device name>/<target name>'. Under any "
    "other name it can be created once, and is refused from then on. Rename it." + _ASSUMED,
)
WRONG_PROVIDER = Code(
    "VAULT_PROVIDER_NOT_FOUND",
    "No such vault provider",
    "A vault secret's providerId must name one of this tenant's providers, and their types "
    "must match. A sandbox has none until bicepvm sandbox add makes one." + _ASSUMED,
)
