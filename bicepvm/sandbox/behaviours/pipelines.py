"""Pipelines and their children, each written through a commit of its own, and their staging.

A staging's row is the clone: it has the clone's id and properties, and under it stand the
children that were written to the clone. The others are still those of the main pipeline.
"""

import re
from abc import ABC, abstractmethod

from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES, STAGINGS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.pipelines import (
    CLONE_KEPT,
    OWN_PENDING,
    is_reviewed,
    locked_main,
    names_clone,
    not_merged,
    not_staged,
    refuse_if_reserved,
)
from bicepvm.deploy.tenant import Address, OperationError, Outcome, Stored, Write
from bicepvm.diagnostics import content_codes, operation_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import EMPTY_OBJECT, Array, reveal_all
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.behaviour import Behaviour
from bicepvm.sandbox.store import Store

# The kind of record that locks the pipeline whose id is its key.
GITOPS_LOCK = "gitopsLock"


class _Committed(Behaviour, ABC):
    """A resource that is written through a commit, which may be left pending."""

    @abstractmethod
    def live(self, store: Store, address: Address) -> Stored | None:
        """The resource as its merged commits have left it."""

    def find(self, store: Store, address: Address) -> Stored | None:
        found, waiting = self.live(store, address), commits.pending(store, address)
        if found is None:
            for commit in waiting:
                author, is_stale = commit["author"], commit["stale"]
                is_own = author == store.caller
                refuse_if_reserved(address, commit["id"], author, is_stale=is_stale, is_own=is_own)
            return None
        own = sum(each["author"] == store.caller for each in waiting)
        return found._replace(facts={**found.facts, OWN_PENDING: own}) if own else found

    def write(self, store: Store, write: Write) -> Outcome:
        current = self.find(store, write.address)
        if is_reviewed(write.address):
            return _propose(store, write, current)
        warnings = []
        for commit in commits.pending(store, write.address):
            if commit["stale"] or commit["author"] == store.caller:
                commits.save(store, write.address, commit | {"status": commits.REJECTED})
                warnings.append(
                    f"The pending commit {commit['id']} was out of date, and is rejected."
                )
        commits.merge(store, write.address)
        outcome = self.apply(store, write._replace(current=current))
        return outcome._replace(warnings=tuple(warnings))


class Pipelines(_Committed):
    def live(self, store: Store, address: Address) -> Stored | None:
        main = main_of(store, address)
        found = clone_of(store, main) if names_clone(address) else main
        asks = address.directives.get("endStaging")
        if main and asks and (refusal := why_clone_stays(store, main)):
            return main._replace(facts={**main.facts, CLONE_KEPT: refusal.message})
        return found and found._replace(address=address)

    def write(self, store: Store, write: Write) -> Outcome:
        # Checked again under the lock: another deployment may have started or ended staging.
        name = write.address.name
        is_staged = clone_of(store, main_of(store, write.address)) is not None
        if names_clone(write.address) and not is_staged:
            raise not_staged(name)
        if is_staged and not names_clone(write.address):
            raise OperationError(operation_codes.TEMPLATE_INVALID.id, locked_main(name))
        return super().write(store, write)


class Children(_Committed):
    def live(self, store: Store, address: Address) -> Stored | None:
        assert address.parent is not None
        found = store.first(address)
        if not found and names_clone(address.parent.address):
            found = store.first(address._replace(parent=main_of(store, address.parent.address)))
        return found and found._replace(address=address)

    def find_all(self, store: Store, resource_type: ResourceType) -> list[Stored]:
        """The children of main pipelines."""
        return [
            each
            for each in store.all(resource_type)
            if each.address.parent and each.address.parent.address.type is not STAGINGS
        ]

    def apply(self, store: Store, write: Write) -> Outcome:
        # A child that a clone still shares with its main pipeline gets a row of its own.
        has_row = bool(store.named(write.address))
        return Outcome(store.put(write if has_row else write._replace(current=None)))


def _propose(store: Store, write: Write, current: Stored | None) -> Outcome:
    """Leave a pending commit. What it would create has an id, but cannot be found yet."""
    address, change = write.address, commits.fingerprint(store, write.properties)
    waiting = commits.pending(store, address)
    own = [each for each in waiting if each["author"] == store.caller and not each["stale"]]
    reserved = next((each["resourceId"] for each in own if each.get("resourceId")), None)
    resource_id = current.id if current else reserved or store.new_id()
    same = next((each for each in own if each.get("fingerprint") == change), None)
    warnings = []
    if same is not None:
        warnings.append(f"Your pending commit {same['id']} has this change: no other is made.")
    else:
        commits.add(store, address, commits.PENDING, resourceId=resource_id, fingerprint=change)
        if own and current is None:
            warnings.append("Your own pending commits on it are left as they are.")
    return Outcome(Stored(resource_id, address, write.properties), tuple(warnings))


def main_of(store: Store, pipeline: Address) -> Stored | None:
    return store.first(Address(PIPELINES, pipeline.name))


def clone_of(store: Store, main: Stored | None) -> Stored | None:
    return main and store.first(Address(STAGINGS, "staging", main))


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
    mentions = store.mentioning(f'"{clone.id}"') if clone else []
    if clone and (user := next((each for each in mentions if _uses(each, clone)), None)):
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
