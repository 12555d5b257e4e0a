"""Staging clones and their syncs.

A staging's row is the clone: it has the clone's id and properties, and under it stand the
children that were written to the clone. The others are still those of the main pipeline.
"""

import re

from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES, STAGINGS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.pipelines import not_merged, not_staged
from bicepvm.deploy.tenant import Address, OperationError, Outcome, Stored, Write
from bicepvm.diagnostics import content_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import EMPTY_OBJECT, Array, reveal_all
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.behaviour import Behaviour
from bicepvm.sandbox.store import Store

# The kind of record that locks the pipeline whose id is its key.
GITOPS_LOCK = "gitopsLock"


def main_of(store: Store, pipeline: Address) -> Stored | None:
    found = store.named(Address(PIPELINES, pipeline.name))
    return found[0] if found else None


def clone_of(store: Store, main: Stored | None) -> Stored | None:
    found = store.named(Address(STAGINGS, "staging", main)) if main else []
    return found[0] if found else None


class Stagings(Behaviour):
    def find(self, store: Store, address: Address) -> Stored | None:
        assert address.parent is not None
        clone = clone_of(store, main_of(store, address.parent.address))
        return clone and clone._replace(properties=EMPTY_OBJECT)

    def find_all(self, store: Store, resource_type: ResourceType) -> list[Stored]:
        return [each._replace(properties=EMPTY_OBJECT) for each in store.all(resource_type)]

    def write(self, store: Store, write: Write) -> Outcome:
        assert write.address.parent is not None
        pipeline = write.address.parent.address
        main = main_of(store, pipeline)
        if main is None:
            raise not_merged(pipeline.name)
        address = write.address._replace(parent=main)
        clone = clone_of(store, main) or store.insert(address, main.properties)
        return Outcome(clone._replace(properties=EMPTY_OBJECT))


class Syncs(Behaviour):
    def write(self, store: Store, write: Write) -> Outcome:
        staging = write.address.parent
        assert staging is not None and staging.address.parent is not None
        pipeline = staging.address.parent.address
        main = main_of(store, pipeline)
        clone = clone_of(store, main)
        if main is None or clone is None:
            raise not_staged(pipeline.name)
        ends = reveal_all(write.properties.get("endStaging")) is True
        if ends and (refusal := why_clone_stays(store, main)):
            raise refusal
        before, after = (commits.fingerprint(store, each.properties) for each in (main, clone))
        if before != after or store.children(clone):
            store.update(main, clone.properties)
            commits.merge(store, main.address)
        store.move_children(clone, main)
        if ends:
            store.remove(clone)
        return Outcome(Stored(clone.id, write.address, write.properties))


def why_clone_stays(store: Store, main: Stored) -> OperationError | None:
    """The refusal that ending this pipeline's staging would get, if any."""
    problem = f"The staging clone of {brief(main.address.name)} cannot be deleted"
    if store.record(GITOPS_LOCK, main.id) is not None:
        return OperationError(
            content_codes.GITOPS_LOCKED.id,
            f"{problem}: GitOps locks the pipeline. Lift the lock, or leave out endStaging.",
        )
    clone = clone_of(store, main)
    if clone and (user := _user_of(store, clone)):
        return OperationError(
            content_codes.CLONE_IN_USE.id,
            f"{problem}: the {user.address.type.noun} {brief(user.address.name)} uses it. "
            "Point that at the main pipeline first.",
        )
    called = f"{reveal_all(main.address.name)}_staging"
    own = {main.id, clone.id} if clone else {main.id}
    if store.named(Address(PIPELINES, called)):
        # A call of that name goes to this pipeline, and not to the clone.
        return None
    for caller in store.mentioning(called):
        parent = caller.address.parent
        if caller.id not in own and not (parent and parent.id in own) and _invokes(caller, called):
            shown = parent if parent and caller.address.type is STAGINGS else caller
            return OperationError(
                content_codes.CLONE_INVOKED.id,
                f"{problem}: the {shown.address.type.noun} {brief(shown.address.name)} invokes "
                "it. Make that call the main pipeline first.",
            )
    return None


def _user_of(store: Store, clone: Stored) -> Stored | None:
    return next((each for each in store.mentioning(f'"{clone.id}"') if _uses(each, clone)), None)


def _uses(user: Stored, clone: Stored) -> bool:
    declared = user.address.type.properties.values()
    values = (user.properties.get(each.name) for each in declared if "pipelines" in each.refers_to)
    return any(clone.id in (each.items if isinstance(each, Array) else [each]) for each in values)


def _invokes(caller: Stored, name: str) -> bool:
    """Whether it calls this pipeline. Read as text, as stored content need not be valid YAML."""
    content = caller.properties.get("content")
    is_pipeline = caller.address.type in (PIPELINES, CHILD_PIPELINES, STAGINGS)
    if not is_pipeline or not isinstance(content, str):
        return False
    text = re.sub(r"(?m)(?<!\S)#.*", "", content)
    processors = re.split(r"(?m)^[ \t]*-\s", text)[1:]
    call = rf"""\bname:\s*["']?(\{{\{{\s*IngestPipeline\s+\\?["'])?{re.escape(name)}(?![\w-])"""
    return any(re.match(r"\s*pipeline:", each) and re.search(call, each) for each in processors)
