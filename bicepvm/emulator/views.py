"""A resource as a reader gets it, with the facts that a lookup in the sandbox would have."""

from functools import cached_property

from bicepvm.api.bodies import reply_body
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES, STAGINGS
from bicepvm.deploy.desired import with_plain_secrets_hidden
from bicepvm.deploy.kinds.pipelines import CLONE_KEPT, OWN_PENDING, names_clone
from bicepvm.deploy.tenant import Address, Stored
from bicepvm.emulator.addresses import TAKE_DIRECTIVES, as_pipeline
from bicepvm.emulator.endpoint import Call
from bicepvm.model.values import EMPTY_OBJECT
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.stagings import GITOPS_LOCK, why_clone_stays


class ResourceView:
    """Renders resources. One serves a whole page, so that the sandbox is searched only once."""

    def __init__(self, call: Call) -> None:
        self._profile = call.profile
        self._catalog = call.catalog
        self._store = call.sandbox.store

    def body(self, resource: Stored) -> object:
        resource = with_plain_secrets_hidden(self._catalog, resource)
        address, facts = resource.address, dict(resource.facts)
        if address.type is STAGINGS:
            resource = resource._replace(properties=EMPTY_OBJECT)
        if address.type in TAKE_DIRECTIVES and (own := self._own_pending(address)):
            facts[OWN_PENDING] = own
        if self._may_keep_clone(resource) and (refusal := why_clone_stays(self._store, resource)):
            facts[CLONE_KEPT] = refusal.message
        return reply_body(self._profile, resource._replace(facts=facts))

    def _own_pending(self, address: Address) -> int:
        if address.type is CHILD_PIPELINES and address.parent is not None:
            address = address._replace(parent=as_pipeline(address.parent))
        waiting = commits.pending(self._store, address)
        return sum(each["author"] == self._store.caller for each in waiting)

    def _may_keep_clone(self, resource: Stored) -> bool:
        if resource.address.type is not PIPELINES or names_clone(resource.address):
            return False
        is_named = f"{resource.address.name}_staging" in self._calls_of_clones
        return is_named or resource.id in self._staged_or_locked

    @cached_property
    def _staged_or_locked(self) -> set[str]:
        mains = (each.address.parent for each in self._store.all(STAGINGS))
        return {*(each.id for each in mains if each), *self._store.records(GITOPS_LOCK)}

    @cached_property
    def _calls_of_clones(self) -> str:
        callers = self._store.mentioning("_staging")
        return "\n".join(str(each.properties.get("content")) for each in callers)
