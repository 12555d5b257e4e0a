"""The tenant as it will be once the resources planned so far are written."""

from bicepvm.catalog.resource_types import PIPELINES, STAGINGS, SYNCS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import given
from bicepvm.deploy.kinds.claims import Claim, Id, claims_of, text_of
from bicepvm.deploy.reports import ChangeKind
from bicepvm.deploy.tenant import Stored, Tenant
from bicepvm.evaluate.instances import Instance
from bicepvm.model.types import BOOL
from bicepvm.model.values import Object, Unknown, Value, reveal_all


class StagingPlan:
    """What the stagings and syncs planned so far will have done to each pipeline."""

    def __init__(self) -> None:
        self._staged: dict[str, bool | Unknown] = {}
        # What a resource whose pipeline has no known name may have done to any of them.
        self._any_staged: bool | Unknown | None = None
        self._written_clones: dict[str, Object] = {}
        self._synced: dict[str, Object | None] = {}

    def record(self, result: Assessment) -> None:
        instance = result.instance
        if instance.type not in (PIPELINES, STAGINGS, SYNCS):
            return
        if instance.symbol.existing or instance.deploys is False:
            return
        pipeline = pipeline_of(instance)
        name = reveal_all(pipeline.name) if pipeline.type is PIPELINES else None
        if instance.type is not PIPELINES:
            self._record_staging(result, name)
        if not isinstance(name, str) or result.write is None:
            return
        if instance.type is SYNCS:
            self._synced[name] = self._written_clones.get(name)
        elif given(instance, "stage") == "staging" and given(instance, "review") is not True:
            self._written_clones[name] = result.write.properties

    def is_staged(self, name: Value) -> bool | Unknown | None:
        """Whether the clone is made (True), deleted (False) or left as it is (None)."""
        return self._staged.get(str(reveal_all(name)), self._any_staged)

    def is_synced(self, name: Value) -> bool:
        return str(reveal_all(name)) in self._synced

    def synced_write(self, name: Value) -> Object | None:
        """The clone's properties at its sync, if the template has written them by then."""
        return self._synced.get(str(reveal_all(name)))

    def _record_staging(self, result: Assessment, name: Value) -> None:
        is_sync = result.instance.type is SYNCS
        ends = given(result.instance, "endStaging") if is_sync else None
        if (is_sync and not ends) or result.change is ChangeKind.NO_CHANGE:
            return
        staged: bool | Unknown = not is_sync
        if result.change is ChangeKind.UNKNOWN or isinstance(ends, Unknown):
            staged = Unknown(BOOL, "an earlier resource may start or end its staging")
        if isinstance(name, str):
            self._staged[name] = staged
        else:
            self._staged.clear()
            self._any_staged = staged


def pipeline_of(instance: Instance) -> Instance:
    while isinstance(instance.parent, Instance):
        instance = instance.parent
    return instance


class Ledger:
    """A what-if's planned writes. A deployment records none, as the tenant has them already."""

    def __init__(self, tenant: Tenant) -> None:
        self.stagings = StagingPlan()
        self._tenant = tenant
        self._created: dict[Unknown, Stored] = {}
        # By type and id. What is to be created has a stand-in for an id.
        self._planned: dict[tuple[ResourceType, str], Stored] = {}
        self._claimants: dict[tuple[ResourceType, Claim], dict[str, Stored]] = {}
        self._by_id: dict[tuple[ResourceType, str], Stored | None] = {}

    def record(self, result: Assessment) -> None:
        self.stagings.record(result)
        write, view = result.write, result.instance.view
        if write is None:
            return
        stand_in = Stored(f"new {result.instance.label}", write.address, write.properties)
        self.put((write.current or stand_in)._replace(properties=write.properties))
        if isinstance(view, Object) and isinstance(new_id := view.get("id"), Unknown):
            self._created[new_id] = stand_in

    def put(self, resource: Stored) -> None:
        resource_type = resource.address.type
        if before := self._planned.get((resource_type, resource.id)):
            for claim in claims_of(resource_type, before.properties):
                del self._claimants[resource_type, claim][resource.id]
        self._planned[resource_type, resource.id] = resource
        for claim in claims_of(resource_type, resource.properties):
            self._claimants.setdefault((resource_type, claim), {})[resource.id] = resource

    def latest(self, resource: Stored) -> Stored:
        return self._planned.get((resource.address.type, resource.id), resource)

    def holders(self, resource_type: ResourceType, claim: Claim) -> list[Stored]:
        text = text_of(claim)
        stored = self._tenant.find_by_claim(resource_type, text) if text else []
        untouched = [each for each in stored if (resource_type, each.id) not in self._planned]
        return [*untouched, *self._claimants.get((resource_type, claim), {}).values()]

    def by_id(self, resource_type: ResourceType, resource_id: Id) -> Stored | None:
        if isinstance(resource_id, Unknown):
            created = self._created.get(resource_id)
            return created if created and created.address.type is resource_type else None
        key = resource_type, resource_id
        if key not in self._by_id:
            self._by_id[key] = self._tenant.find_by_id(resource_type, resource_id)
        return self._by_id[key]

    def may_have(self, resource_type: ResourceType, resource_id: Id) -> bool:
        if isinstance(resource_id, Unknown) and resource_id not in self._created:
            return True
        return self.by_id(resource_type, resource_id) is not None
