"""Directors, clusters, devices, targets, routes, datasets, profiles and the vault."""

from bicepvm.catalog import resource_types as types
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.clusters import Clusters
from bicepvm.deploy.kinds.devices import Devices
from bicepvm.deploy.kinds.groups import Groups
from bicepvm.deploy.kinds.kind import Kind
from bicepvm.deploy.kinds.quick_routes import QuickRoutes
from bicepvm.deploy.kinds.references import Referring
from bicepvm.deploy.kinds.vault import VaultSecrets

KINDS: dict[ResourceType, Kind] = {
    types.DIRECTORS: Referring(),
    types.CLUSTERS: Clusters(),
    types.DEVICES: Devices(),
    types.TARGETS: Referring(),
    types.QUICK_ROUTES: QuickRoutes(),
    types.ADVANCED_ROUTES: Referring(),
    types.SAMPLES: Referring(),
    types.DATASETS: Groups(),
    types.PROFILES: Groups(),
    types.VAULT_SECRETS: VaultSecrets(),
}
