"""Pipelines, their children, stagings and syncs, and the Content Hub."""

from bicepvm.catalog import resource_types
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds import packs, pipelines
from bicepvm.deploy.kinds.kind import Kind

KINDS: dict[ResourceType, Kind] = {
    resource_types.PIPELINES: pipelines.Pipeline(),
    resource_types.CHILD_PIPELINES: pipelines.Child(),
    resource_types.STAGINGS: pipelines.Staging(),
    resource_types.SYNCS: pipelines.Sync(),
    resource_types.PACKS: packs.Pack(),
    resource_types.PACK_ROUTES: packs.PackRoute(),
}
