"""What is particular to a type's lookup and comparison, whatever the tenant."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds import content, fleet
from bicepvm.deploy.kinds.kind import Kind

_USUAL = Kind()
_KINDS = content.KINDS | fleet.KINDS


def kind_of(resource_type: ResourceType) -> Kind:
    return _KINDS.get(resource_type, _USUAL)
