"""Pipelines and their children, each of which is written through a commit of its own."""

from abc import ABC, abstractmethod

from bicepvm.catalog.resource_types import STAGINGS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.pipelines import (
    CLONE_KEPT,
    OWN_PENDING,
    locked_main,
    names_clone,
    not_staged,
)
from bicepvm.deploy.name_refusals import is_reviewed, refuse_if_reserved
from bicepvm.deploy.tenant import Address, OperationError, Outcome, Stored, Write
from bicepvm.diagnostics import operation_codes
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.behaviour import Behaviour
from bicepvm.sandbox.behaviours.stagings import clone_of, main_of, why_clone_stays
from bicepvm.sandbox.store import Store


class _Committed(Behaviour, ABC):
    """A resource that is written through a commit, which may be left pending."""

    @abstractmethod
    def live(self, store: Store, address: Address) -> Stored | None:
        """The resource as its merged commits have left it."""

    def find(self, store: Store, address: Address) -> Stored | None:
        found, waiting = self.live(store, address), commits.pending(store, address)
        if found is None:
            for commit in waiting:
                author = commit["author"]
                refuse_if_reserved(
                    address,
                    commit["id"],
                    author,
                    is_stale=commit["stale"],
                    is_own=author == store.caller,
                )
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
        found = store.named(address)
        if not found and names_clone(address.parent.address):
            found = store.named(address._replace(parent=main_of(store, address.parent.address)))
        return found[0]._replace(address=address) if found else None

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
