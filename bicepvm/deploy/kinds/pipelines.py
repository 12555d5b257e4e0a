"""Pipelines, their children, stagings and syncs."""

from bicepvm.catalog.resource_types import PIPELINES, STAGINGS
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import given
from bicepvm.deploy.kinds.kind import Kind, Planning
from bicepvm.deploy.kinds.ledger import pipeline_of
from bicepvm.deploy.reports import ChangeKind
from bicepvm.deploy.tenant import Address, OperationError, Stored
from bicepvm.diagnostics import content_codes
from bicepvm.model.conformance import brief
from bicepvm.model.types import ANY, STRING
from bicepvm.model.values import (
    EMPTY_OBJECT,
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

THE_CLONE = Object({"stage": "staging"})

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


def is_reviewed(address: Address) -> bool:
    """A child's commit is left pending with its pipeline's."""
    pipeline = address.parent.address if address.parent else address
    return reveal_all(pipeline.directives.get("review")) is True


def refuse_if_reserved(
    address: Address, commit_id: str, author: str, *, is_stale: bool, is_own: bool
) -> None:
    """The commit is pending on this pipeline or child, which does not exist yet."""
    if is_stale and is_reviewed(address):
        state, advice = "stale", "Reject it, or deploy without review: true, which does."
    elif not is_stale and not is_own:
        state, advice = "pending", "Merge or reject it first."
    else:
        return
    raise OperationError(
        content_codes.NAME_RESERVED.id,
        f"The {address.type.noun} name {brief(address.name)} is reserved by the {state} commit "
        f"{commit_id}, made by {author}. {advice}",
    )


class Committed(Kind):
    """What is written through a commit: a child pipeline, and the base of a pipeline."""

    # A name that is only reserved names nothing to read.
    code_if_missing = content_codes.NAME_RESERVED.id

    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        if given(pipeline_of(result.instance), "review") is not True:
            return
        if result.write is not None:
            unusable = "" if result.current else " Until then, no resource can use its id."
            result.warnings.append(_STAYS_PENDING + unusable)
        if result.current is not None and result.current.facts.get(OWN_PENDING):
            result.warnings.append("Your own pending commits on it are left as they are.")


class Child(Committed):
    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        found, parent = super().find(planning, result, address), address.parent
        if parent is None or not planning.ledger.stagings.is_synced(parent.address.name):
            return found
        # A sync that is only planned will have brought the clone's children.
        clone = planning.tenant.find(parent.address._replace(directives=THE_CLONE))
        synced = clone and super().find(planning, result, address._replace(parent=clone))
        return (found or synced)._replace(properties=synced.properties) if synced else found


class Pipeline(Committed):
    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        if not names_clone(address):
            if first_unknown(address.directives) is not None:
                # Whether a stale commit stands in the way is not known yet.
                address = address._replace(directives=EMPTY_OBJECT)
            return _after_sync(planning, super().find(planning, result, address))
        main = super().find(planning, result, address._replace(directives=EMPTY_OBJECT))
        if _is_staged(planning, address.name, main) is False:
            raise not_staged(address.name)
        # A clone that is only planned will start as a copy of the main pipeline.
        return planning.tenant.find(address) or (main and main._replace(address=address))

    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        instance, stage = result.instance, reveal_all(requested.get("stage"))
        if isinstance(stage, Unknown) and result.current is not None:
            result.change, result.differences, result.write = ChangeKind.UNKNOWN, [], None
            result.reason = f"Its stage is known only as the deployment runs: {stage.cause}."
            instance.settle(Unknown(STRING, stage.cause), Unknown(ANY, stage.cause))
            return
        super().review(planning, result, requested)
        if stage == "staging":
            if planning.ledger.stagings.is_staged(instance.name) is True:
                view = instance.view
                properties = view.get("properties") if isinstance(view, Object) else view
                instance.settle(Unknown(STRING, "its clone is yet to be made"), properties)
        elif _surely_changes(result) and _is_staged(planning, instance.name, result.current):
            planning.refuse_change(result, locked_main(instance.name), "properties", "stage")


class Staging(Kind):
    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        pipeline = pipeline_of(result.instance)
        is_new = planning.assessed[pipeline].change is ChangeKind.CREATE
        if is_new and given(pipeline, "review") is True:
            error = not_merged(pipeline.name)
            result.fail(error.code, error.message, planning.origin(result, "name").value)


class Sync(Kind):
    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        """Only a warning: the sync checks at its turn, and the cause may be gone by then."""
        pipeline = pipeline_of(result.instance)
        if planning.is_running or reveal_all(requested.get("endStaging")) is not True:
            return
        if planning.assessed[pipeline].current is None:
            return
        asking = Address(PIPELINES, pipeline.name, None, Object({"endStaging": True}))
        main = planning.tenant.find(asking)
        if main is not None and CLONE_KEPT in main.facts:
            result.warnings.append(f"As things stand, it will be refused. {main.facts[CLONE_KEPT]}")


def _after_sync(planning: Planning, main: Stored | None) -> Stored | None:
    """The main pipeline, with the clone's properties if a sync of it is planned."""
    stagings = planning.ledger.stagings
    if main is None or not stagings.is_synced(main.address.name):
        return main
    if (written := stagings.synced_write(main.address.name)) is not None:
        return main._replace(properties=written)
    clone = planning.tenant.find(main.address._replace(directives=THE_CLONE))
    return main._replace(properties=clone.properties) if clone else main


def _surely_changes(result: Assessment) -> bool:
    """A value that is not known yet may turn out to be the stored one."""
    is_known = (not isinstance(each.new, Unknown) for each in result.differences)
    return result.current is not None and any(is_known)


def _is_staged(planning: Planning, name: Value, main: Stored | None) -> bool | None:
    """Whether the pipeline is staged at this resource's turn. None if that cannot be told yet."""
    planned = planning.ledger.stagings.is_staged(name)
    if isinstance(planned, Unknown):
        return None
    if planned is not None:
        return planned
    return main is not None and planning.tenant.find(Address(STAGINGS, "staging", main)) is not None
