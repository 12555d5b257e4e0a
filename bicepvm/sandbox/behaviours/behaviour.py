"""How the sandbox finds and writes a resource, unless its type says otherwise."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.name_refusals import name_shared
from bicepvm.deploy.tenant import Address, Outcome, Stored, Write
from bicepvm.sandbox.store import Store


class Behaviour:
    """`write` runs in a transaction, so an `OperationError` from it leaves nothing behind."""

    def find(self, store: Store, address: Address) -> Stored | None:
        found = store.named(address)
        if len(found) > 1:
            raise name_shared(address, [each.id for each in found])
        return found[0] if found else None

    def find_all(self, store: Store, resource_type: ResourceType) -> list[Stored]:
        return store.all(resource_type)

    def write(self, store: Store, write: Write) -> Outcome:
        """Also runs an action."""
        # Looked up again under the lock, so that two deployments make no duplicate.
        current = self.find(store, write.address)
        if current is None:
            return Outcome(store.insert(write.address, write.properties))
        return Outcome(store.update(current, write.properties))
