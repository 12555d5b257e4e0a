"""Directors, clusters, devices, targets, routes, datasets, profiles and the vault."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.sandbox.behaviours.behaviour import Behaviour

BEHAVIOURS: dict[ResourceType, Behaviour] = {}
