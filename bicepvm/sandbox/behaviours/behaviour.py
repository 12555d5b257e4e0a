"""How the sandbox finds and writes a resource, unless its type says otherwise."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.references import require_references
from bicepvm.deploy.tenant import Address, Outcome, Stored, Write, name_shared
from bicepvm.sandbox.store import Store


class Behaviour:
    """The usual behaviour. Its rules are those by which a what-if foresees the write.

    `write` runs in a transaction, so an `OperationError` from it leaves nothing behind.
    """

    def find(self, store: Store, address: Address) -> Stored | None:
        found = store.named(address)
        if len(found) > 1:
            raise name_shared(address, [each.id for each in found])
        return found[0] if found else None

    def find_all(self, store: Store, resource_type: ResourceType) -> list[Stored]:
        return store.all(resource_type)

    def write(self, store: Store, write: Write) -> Outcome:
        """Write a resource, or run an action."""
        write = write._replace(current=self.current(store, write))
        require_references(write, lambda *held: store.of_type(*held) is not None)
        return self.apply(store, write)

    def current(self, store: Store, write: Write) -> Stored | None:
        """The resource, looked up again under the lock so that two deployments make only one."""
        return self.find(store, write.address)

    def apply(self, store: Store, write: Write) -> Outcome:
        return Outcome(store.put(write))
