"""What the stagings and syncs planned so far will have done to each pipeline."""

from bicepvm.catalog.resource_types import PIPELINES, STAGINGS, SYNCS
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import requested_properties
from bicepvm.deploy.reports import ChangeKind
from bicepvm.evaluate.instances import Instance
from bicepvm.model.types import BOOL
from bicepvm.model.values import Object, Unknown, Value, first_unknown, reveal_all


class StagingPlan:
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


def given(instance: Instance, key: str) -> Value:
    requested = requested_properties(instance.type, instance.properties)
    return (
        first_unknown(instance.properties) if requested is None else reveal_all(requested.get(key))
    )
