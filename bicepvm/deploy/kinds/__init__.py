"""What is particular to a type's lookup and comparison, whatever the tenant."""

from bicepvm.catalog import resource_types as types
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds import fleet, packs, pipelines, quick_routes, vault
from bicepvm.deploy.kinds.kind import Kind

_USUAL = Kind()
_KINDS = {
    types.CLUSTERS: fleet.Clusters(),
    types.DEVICES: fleet.Devices(),
    types.QUICK_ROUTES: quick_routes.QuickRoutes(),
    types.DATASETS: fleet.Groups(),
    types.PROFILES: fleet.Groups(),
    types.VAULT_SECRETS: vault.VaultSecrets(),
    types.PIPELINES: pipelines.Pipeline(),
    types.CHILD_PIPELINES: pipelines.Child(),
    types.STAGINGS: pipelines.Staging(),
    types.SYNCS: pipelines.Sync(),
    types.PACKS: packs.Pack(),
    types.PACK_ROUTES: packs.PackRoute(),
}


def kind_of(resource_type: ResourceType) -> Kind:
    return _KINDS.get(resource_type, _USUAL)
