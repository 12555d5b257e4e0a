"""Content Hub packs and their routes.

The real Hub's keys are not public, so a sandbox that has been told of no pack accepts any.
"""

from bicepvm.catalog.resource_types import PACKS
from bicepvm.deploy.kinds.packs import (
    OPTIONAL,
    has_key,
    not_installed,
    optional_packs,
    with_optional_packs,
)
from bicepvm.deploy.tenant import Address, OperationError, Outcome, Stored, Write
from bicepvm.diagnostics import content_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import EMPTY_OBJECT, reveal_all
from bicepvm.sandbox.behaviours.behaviour import Behaviour
from bicepvm.sandbox.store import Store

# The kind of record whose key is a pack's. Its data may list the pack's optional packs.
AVAILABLE_PACK = "availablePack"

_UNCHECKED = (
    "The sandbox knows of no available packs, so it accepts any key. To have keys checked, "
    "run: bicepvm sandbox add available-packs KEY"
)


class Packs(Behaviour):
    def find(self, store: Store, address: Address) -> Stored | None:
        found = super().find(store, address)
        hub = store.records(AVAILABLE_PACK) if found is None else {}
        if hub and reveal_all(address.name) not in hub:
            raise OperationError(
                content_codes.PACK_NOT_AVAILABLE.id,
                f"The Content Hub has no pack {brief(address.name)}. If the real one has, run: "
                "bicepvm sandbox add available-packs KEY",
            )
        return found

    def apply(self, store: Store, write: Write) -> Outcome:
        current, hub = write.current, store.records(AVAILABLE_PACK)
        stored = current.properties if current else EMPTY_OBJECT
        available = hub.get(str(reveal_all(write.address.name)), {}).get(OPTIONAL)
        for key in optional_packs(write.properties):
            if available is not None and not has_key([*optional_packs(stored), *available], key):
                raise OperationError(
                    content_codes.PACK_NOT_AVAILABLE.id,
                    f"The pack {brief(write.address.name)} has no optional pack {brief(key)}. "
                    f"It has {', '.join(available) or 'none'}.",
                )
        merged = write._replace(properties=with_optional_packs(stored, write.properties))
        return super().apply(store, merged)._replace(warnings=() if hub else (_UNCHECKED,))


class PackRoutes(Behaviour):
    def write(self, store: Store, write: Write) -> Outcome:
        key, current = write.properties.get("pack"), self.find(store, write.address)
        if current is None and store.records(AVAILABLE_PACK):
            packs = store.all(PACKS)
            keys = [k for p in packs for k in (p.address.name, *optional_packs(p.properties))]
            if not has_key(keys, key):
                raise OperationError(content_codes.PACK_NOT_INSTALLED.id, not_installed(key))
        return Outcome(store.put(write._replace(current=current)))
