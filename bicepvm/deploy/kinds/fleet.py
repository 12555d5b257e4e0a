"""Directors, clusters, devices, targets, routes, datasets, profiles and the vault."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.kind import Kind

KINDS: dict[ResourceType, Kind] = {}
