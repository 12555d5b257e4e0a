"""Pipelines, their children, stagings and syncs, and the Content Hub."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.kind import Kind

KINDS: dict[ResourceType, Kind] = {}
