"""Pipelines, their children, stagings and syncs, and the Content Hub."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.sandbox.behaviours.behaviour import Behaviour

BEHAVIOURS: dict[ResourceType, Behaviour] = {}
