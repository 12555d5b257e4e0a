"""What the backend does for each type, as the sandbox models it."""

from bicepvm.catalog import resource_types as types
from bicepvm.catalog.schema import ResourceType
from bicepvm.sandbox.behaviours import fleet, packs, pipelines
from bicepvm.sandbox.behaviours.behaviour import Behaviour

_USUAL = Behaviour()
_BEHAVIOURS = {
    types.DIRECTORS: fleet.Directors(),
    types.DEVICES: fleet.Devices(),
    types.QUICK_ROUTES: fleet.QuickRoutes(),
    types.DATASETS: fleet.Groups(),
    types.PROFILES: fleet.Groups(),
    types.VAULT_SECRETS: fleet.VaultSecrets(),
    types.PIPELINES: pipelines.Pipelines(),
    types.CHILD_PIPELINES: pipelines.Children(),
    types.STAGINGS: pipelines.Stagings(),
    types.SYNCS: pipelines.Syncs(),
    types.PACKS: packs.Packs(),
    types.PACK_ROUTES: packs.PackRoutes(),
}


def behaviour_of(resource_type: ResourceType) -> Behaviour:
    return _BEHAVIOURS.get(resource_type, _USUAL)
