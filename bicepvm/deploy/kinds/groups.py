"""Datasets and profiles. A device is in groups of one of the two types, never of both."""

from collections.abc import Callable

from bicepvm.catalog.resource_types import DATASETS, DEVICES, PROFILES
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.kinds.claims import Claim, Id, claims_of, id_in, items_of
from bicepvm.deploy.kinds.kind import Planning
from bicepvm.deploy.kinds.references import Referring
from bicepvm.deploy.tenant import Address, Stored, Write
from bicepvm.model.conformance import brief
from bicepvm.model.values import Array, Object


class Groups(Referring):
    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        found = planning.tenant.find(address)
        # An earlier resource may take devices out of it.
        return found and planning.ledger.latest(found)

    def check_write(self, planning: Planning, result: Assessment, write: Write) -> None:
        super().check_write(planning, result, write)
        ledger = planning.ledger
        changed, warnings = departures(write, ledger.holders, ledger.by_id)
        for group in changed:
            ledger.put(group)
        result.warnings += warnings


def departures(
    write: Write,
    holders: Callable[[ResourceType, Claim], list[Stored]],
    by_id: Callable[[ResourceType, Id], Stored | None],
) -> tuple[list[Stored], list[str]]:
    """The groups of the other type without the write's devices, and a warning for each one left."""
    rival = PROFILES if write.address.type is DATASETS else DATASETS
    claims = claims_of(write.address.type, write.properties)
    left: dict[str, Stored] = {}
    warnings = []
    for claim in claims:
        for group in holders(rival, claim):
            left[group.id] = group
            device = by_id(DEVICES, claim[0])
            warnings.append(
                f"The device {brief(device.address.name if device else claim[0])} leaves the "
                f"{rival.noun} {brief(group.address.name)}: it cannot have a dataset and a "
                "profile at once."
            )
    moving = {device for (device,) in claims}
    return [_without(group, moving) for group in left.values()], warnings


def _without(group: Stored, devices: set[Id]) -> Stored:
    kept = [e for e in items_of(group.properties.get("deviceIds")) if id_in(e) not in devices]
    return group._replace(properties=Object(group.properties.entries | {"deviceIds": Array(kept)}))
