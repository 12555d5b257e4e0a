"""How a tenant differs from a template, in both directions. It writes nothing."""

from dataclasses import asdict, dataclass, field

from bicepvm.deploy.access.permissions import authorized, take_inventory
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.reports import ChangeKind, WhatIf
from bicepvm.deploy.tenant import Tenant
from bicepvm.deploy.whatif import forecast
from bicepvm.evaluate.instances import Instance
from bicepvm.model.plain import to_plain

# An action runs on every deployment, so it says nothing of the tenant's state.
DRIFTED = (ChangeKind.CREATE, ChangeKind.MODIFY, ChangeKind.UNKNOWN)


@dataclass(frozen=True)
class Unmentioned:
    """A resource that the template does not mention. `parent` is the name of its pipeline."""

    type: str
    name: str
    parent: str | None
    id: str


@dataclass(frozen=True)
class Drift:
    """One environment's drift: a `whatif`, or the `error` that kept it from being read."""

    environment: str
    whatif: WhatIf | None = None
    unmentioned: list[Unmentioned] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None

    @property
    def has_drifted(self) -> bool:
        changes = self.whatif.changes if self.whatif else []
        return bool(self.unmentioned) or any(each.change in DRIFTED for each in changes)

    def to_json(self) -> dict[str, object]:
        whatif = self.whatif.to_json() if self.whatif else {}
        return {
            "name": self.environment,
            "tenant": whatif.get("tenant"),
            "error": self.error,
            "diagnostics": whatif.get("diagnostics", []),
            "changes": whatif.get("changes", []),
            "unmentioned": [asdict(each) for each in self.unmentioned],
            "warnings": self.warnings,
        }


def find_drift(environment: str, prepared: Prepared, tenant: Tenant) -> Drift:
    prepared = authorized(prepared, to_deploy=False)
    if prepared.rehearsal is None:
        return Drift(environment, forecast(prepared, tenant).whatif)
    assessments, whatif, _ = forecast(prepared, tenant)
    resources, warnings = take_inventory(tenant, prepared.tenant)
    ids = {(each.instance.type.name, each.current.id) for each in assessments if each.current}
    # Also by name: a staged pipeline is found as its clone, and an ignored one is not looked up.
    places = {_place(each.instance) for each in assessments}
    others = []
    for resource in resources:
        resource_type, name, parent, _ = resource.address
        parent_name = str(to_plain(parent.address.name)) if parent else None
        place = resource_type.name, str(to_plain(name)), parent_name
        if (resource_type.name, resource.id) not in ids and place not in places:
            others.append(Unmentioned(*place, resource.id))
    return Drift(environment, whatif, others, warnings)


def _place(instance: Instance) -> tuple[str, str, str | None]:
    parent = instance.parent
    parent_name = str(to_plain(parent.name)) if isinstance(parent, Instance) else None
    return instance.type.name, str(to_plain(instance.name)), parent_name
