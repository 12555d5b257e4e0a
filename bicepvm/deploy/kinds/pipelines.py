"""Pipelines, their children, stagings and syncs."""

from bicepvm.catalog.resource_types import PIPELINES, STAGINGS, SYNCS
from bicepvm.check.locating import origin_in_body
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import requested_properties
from bicepvm.deploy.kinds.kind import Kind, Planning
from bicepvm.deploy.reports import ChangeKind
from bicepvm.deploy.tenant import Address, OperationError, Stored
from bicepvm.diagnostics import content_codes
from bicepvm.evaluate.instances import Instance
from bicepvm.model.conformance import brief
from bicepvm.model.types import ANY, BOOL, STRING
from bicepvm.model.values import (
    EMPTY_OBJECT,
    UNKNOWN_TEXT,
    Object,
    Unknown,
    Value,
    first_unknown,
    reveal_all,
)

# Facts of a pipeline: how many of the caller's commits on it are pending, and, when it is looked
# up with the directive `endStaging`, why its clone cannot be deleted.
OWN_PENDING = "ownPendingCommits"
CLONE_KEPT = "cloneKeptBecause"

_STAYS_PENDING = "With review: true its commit stays pending: nothing is live until it is merged."


def names_clone(address: Address) -> bool:
    return reveal_all(address.directives.get("stage")) == "staging"


def locked_main(name: Value) -> str:
    return (
        f"The pipeline {brief(name)} is staged, so its main is locked. Write the clone with "
        "stage: 'staging', or end staging first with a sync that has endStaging: true."
    )


def not_staged(name: Value) -> OperationError:
    return OperationError(
        content_codes.NOT_STAGED.id,
        f"The pipeline {brief(name)} has no staging clone. Declare its pipelines/stagings "
        "resource, and name that in dependsOn.",
    )


def not_merged(name: Value) -> OperationError:
    return OperationError(
        content_codes.NOT_MERGED.id,
        f"The pipeline {brief(name)} cannot be staged before the commit that creates it is "
        "merged. Merge that first, or leave out review: true.",
    )


class Committed(Kind):
    """What is written through a commit: a child pipeline, and the base of a pipeline."""

    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        try:
            return planning.tenant.find(address)
        except OperationError as error:
            # A name that is only reserved names nothing to read.
            if result.instance.symbol.existing and error.code == content_codes.NAME_RESERVED.id:
                return None
            raise

    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        if _given(_pipeline_of(result.instance), "review") is not True:
            return
        if result.write is not None:
            unusable = "" if result.current else " Until then, no resource can use its id."
            result.warnings.append(_STAYS_PENDING + unusable)
        if result.current is not None and result.current.facts.get(OWN_PENDING):
            result.warnings.append("Your own pending commits on it are left as they are.")


class Pipeline(Committed):
    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        if not names_clone(address):
            if first_unknown(address.directives) is not None:
                # Whether a stale commit stands in the way is not known yet.
                address = address._replace(directives=EMPTY_OBJECT)
            return super().find(planning, result, address)
        main = super().find(planning, result, address._replace(directives=EMPTY_OBJECT))
        if _is_staged(planning, address.name, main) is False:
            raise not_staged(address.name)
        # A clone that is only planned will start as a copy of the main pipeline.
        return planning.tenant.find(address) or (main and main._replace(address=address))

    def writes_itself(self, address: Address) -> bool:
        return not names_clone(address)

    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        instance, stage = result.instance, reveal_all(requested.get("stage"))
        if isinstance(stage, Unknown) and result.current is not None:
            result.change, result.deltas, result.write = ChangeKind.UNKNOWN, [], None
            result.reason = f"Its stage is known only as the deployment runs: {stage.cause}."
            instance.settle(Unknown(STRING, stage.cause), Unknown(ANY, stage.cause))
            return
        super().review(planning, result, requested)
        if stage == "staging":
            if not planning.is_running and _planned_staging(planning, instance.name) is True:
                instance.settle(Unknown(STRING, "its clone is yet to be made"), _read(instance))
        elif _surely_changes(result) and _is_staged(planning, instance.name, result.current):
            planning.cannot_take(result, locked_main(instance.name), "properties", "stage")


class Staging(Kind):
    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        pipeline = _pipeline_of(result.instance)
        is_new = planning.assessed[pipeline].change is ChangeKind.CREATE
        if is_new and _given(pipeline, "review") is True:
            error = not_merged(pipeline.name)
            place = origin_in_body(planning.bindings, result.instance.symbol, ("name",)).value
            result.fail(error.code, error.message, place)


class Sync(Kind):
    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        """Only a warning: the sync checks at its turn, and the cause may be gone by then."""
        pipeline = _pipeline_of(result.instance)
        if planning.is_running or reveal_all(requested.get("endStaging")) is not True:
            return
        if planning.assessed[pipeline].current is None:
            return
        asking = Address(PIPELINES, pipeline.name, None, Object({"endStaging": True}))
        main = planning.tenant.find(asking)
        if main is not None and CLONE_KEPT in main.facts:
            result.warnings.append(f"As things stand, it will be refused. {main.facts[CLONE_KEPT]}")


def _read(instance: Instance) -> Value:
    return instance.view.get("properties") if isinstance(instance.view, Object) else instance.view


def _surely_changes(result: Assessment) -> bool:
    """A value that is not known yet may turn out to be the stored one."""
    return result.current is not None and any(each.after != UNKNOWN_TEXT for each in result.deltas)


def _pipeline_of(instance: Instance) -> Instance:
    while isinstance(instance.parent, Instance):
        instance = instance.parent
    return instance


def _given(instance: Instance, key: str) -> Value:
    requested = requested_properties(instance.type, instance.properties)
    return (
        first_unknown(instance.properties) if requested is None else reveal_all(requested.get(key))
    )


def _is_staged(planning: Planning, name: Value, main: Stored | None) -> bool | None:
    """At this resource's turn. None if that cannot be told yet."""
    planned = None if planning.is_running else _planned_staging(planning, name)
    if isinstance(planned, Unknown):
        return None
    if planned is not None:
        return planned
    return main is not None and planning.tenant.find(Address(STAGINGS, "staging", main)) is not None


def _planned_staging(planning: Planning, name: Value) -> bool | Unknown | None:
    """Whether the resources so far make the clone (True), delete it (False) or do neither."""
    planned: bool | Unknown | None = None
    for instance in planning.assessed:
        if instance.type not in (STAGINGS, SYNCS) or instance.symbol.existing:
            continue
        ends = _given(instance, "endStaging") if instance.type is SYNCS else None
        if instance.deploys is False or (instance.type is SYNCS and not ends):
            continue
        pipeline = _pipeline_of(instance)
        whose = reveal_all(pipeline.name) if pipeline.type is PIPELINES else None
        if isinstance(whose, str) and whose != reveal_all(name):
            continue
        change = planning.assessed[instance].change
        if change is ChangeKind.UNKNOWN or isinstance(ends, Unknown):
            planned = Unknown(BOOL, "an earlier resource may start or end its staging")
        elif change is not ChangeKind.NO_CHANGE:
            planned = instance.type is STAGINGS
    return planned
