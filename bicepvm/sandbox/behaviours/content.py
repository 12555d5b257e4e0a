"""Pipelines, their children, stagings and syncs, and the Content Hub."""

from bicepvm.catalog import resource_types
from bicepvm.catalog.schema import ResourceType
from bicepvm.sandbox.behaviours import packs, pipelines, stagings
from bicepvm.sandbox.behaviours.behaviour import Behaviour

BEHAVIOURS: dict[ResourceType, Behaviour] = {
    resource_types.PIPELINES: pipelines.Pipelines(),
    resource_types.CHILD_PIPELINES: pipelines.Children(),
    resource_types.STAGINGS: stagings.Stagings(),
    resource_types.SYNCS: stagings.Syncs(),
    resource_types.PACKS: packs.Packs(),
    resource_types.PACK_ROUTES: packs.PackRoutes(),
}
