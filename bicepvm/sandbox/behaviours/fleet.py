"""Directors, devices, quick routes, datasets, profiles and the vault."""

import secrets

from bicepvm.catalog import resource_types as types
from bicepvm.deploy.kinds import fleet, quick_routes, vault
from bicepvm.deploy.kinds.claims import claims_of
from bicepvm.deploy.tenant import Address, OperationError, Outcome, Stored, Write
from bicepvm.diagnostics import operation_codes
from bicepvm.model.values import reveal_all
from bicepvm.sandbox.behaviours.behaviour import Behaviour
from bicepvm.sandbox.store import Store


class Directors(Behaviour):
    """A new director gets an API key, which is shown once."""

    def apply(self, store: Store, write: Write) -> Outcome:
        outcome = super().apply(store, write)
        if write.current is not None:
            return outcome
        key = f"sandbox-{secrets.token_hex(24)}"
        script = f"echo 'A sandbox director has nothing to install. Its API key is {key}'"
        return outcome._replace(outputs={"apiKey": key, "installScript": script})


class Devices(Behaviour):
    def apply(self, store: Store, write: Write) -> Outcome:
        if write.current is not None and fleet.is_agent(write.current):
            raise OperationError(operation_codes.TEMPLATE_INVALID.id, fleet.AGENT_IS_READ_ONLY)
        fleet.require_free_ports(write, store.holders)
        return super().apply(store, write)


class QuickRoutes(Behaviour):
    def find(self, store: Store, address: Address) -> Stored | None:
        # Two routes share a name when the names of their ends hold a '/'.
        return store.first(address)

    def current(self, store: Store, write: Write) -> Stored | None:
        if write.current is not None:
            return write.current
        for edge in claims_of(types.QUICK_ROUTES, write.properties):
            for route in store.holders(types.QUICK_ROUTES, edge):
                name = quick_routes.proper_name(edge, store.of_type)
                if name != reveal_all(write.address.name):
                    raise quick_routes.already_connected(name)
                return route
        return None

    def apply(self, store: Store, write: Write) -> Outcome:
        for edge in claims_of(types.QUICK_ROUTES, write.properties):
            for end, noun in zip(edge, ("device", "target"), strict=True):
                store.put_record("canvas", str(end), {"type": noun})
            # A label is not kept.
            if name := quick_routes.proper_name(edge, store.of_type):
                write = write._replace(address=write.address._replace(name=name))
        return super().apply(store, write)


class Groups(Behaviour):
    def apply(self, store: Store, write: Write) -> Outcome:
        left, warnings = fleet.departures(write, store.holders, store.of_type)
        for group in left:
            store.update(group, group.properties)
        return super().apply(store, write)._replace(warnings=tuple(warnings))


class VaultSecrets(Behaviour):
    def apply(self, store: Store, write: Write) -> Outcome:
        vault.require_provider(write.properties, store.provider_type)
        return super().apply(store, write)
