"""Clusters, devices, and the datasets and profiles that group devices."""

from collections.abc import Callable

from bicepvm.catalog.resource_types import DATASETS, DEVICES, DIRECTORS, PROFILES
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import items_of
from bicepvm.deploy.kinds.claims import Claim, Id, claims_of, id_in
from bicepvm.deploy.kinds.kind import Kind, Planning
from bicepvm.deploy.tenant import Address, OperationError, Stored, Write, is_stored_as
from bicepvm.diagnostics import refusal_codes
from bicepvm.model import types
from bicepvm.model.conformance import brief
from bicepvm.model.values import EMPTY_OBJECT, RUNTIME, Array, Object, Unknown, Value, reveal_all

_MEMBER_PORT = 8081

AGENT_IS_READ_ONLY = (
    "This device is an agent, which only the agent API can change. "
    "Declare it as existing, or give this device another name."
)


class Clusters(Kind):
    """Each member gets an address and a port."""

    def desired(self, planning: Planning, result: Assessment, requested: Object) -> Object:
        state = super().desired(planning, result, requested)
        members = items_of(state.get("directors"))
        if not members or requested.get("directors") is None:
            return state
        stored = result.current.properties.get("directors") if result.current else None
        completed = Array([_completed(planning, each, stored) for each in members])
        return Object(state.entries | {"directors": completed})


def _completed(planning: Planning, member: Value, stored: Value) -> Value:
    if not isinstance(member, Object):
        return member
    member_id = member.get("id")
    known = () if isinstance(member_id, Unknown) else items_of(stored)
    members = (each for each in known if isinstance(each, Object))
    own = next((each for each in members if is_stored_as(member_id, each.get("id"))), EMPTY_OBJECT)
    address = member.get("ipAddress") or own.get("ipAddress") or _address(planning, member_id)
    port = member.get("port") or own.get("port") or _MEMBER_PORT
    entries = dict(member.entries)
    for key, value in (("ipAddress", address), ("port", port)):
        if value is not None:
            entries[member.spelling(key) or key] = value
    return Object(entries)


def _address(planning: Planning, director_id: Value) -> Value:
    director_id = reveal_all(director_id)
    if isinstance(director_id, Unknown):
        return Unknown(types.STRING, director_id.cause, RUNTIME)
    director = planning.ledger.by_id(DIRECTORS, str(director_id))
    address = director.facts.get("address") if director else None
    return address if isinstance(address, str) else None


class Devices(Kind):
    """Agents are read-only, and a port has one listener."""

    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        found = planning.tenant.find(address)
        if found is None or not is_agent(found):
            return found
        if result.instance.symbol.existing:
            return found._replace(
                properties=Object(found.properties.entries | {"managedBy": "agent"})
            )
        planning.refuse_change(result, AGENT_IS_READ_ONLY, "name")
        return found

    def check_write(self, planning: Planning, result: Assessment, write: Write) -> None:
        super().check_write(planning, result, write)
        require_free_ports(write, planning.ledger.holders)


def is_agent(device: Stored) -> bool:
    return device.facts.get("managedBy") == "agent"


def require_free_ports(
    write: Write, holders: Callable[[ResourceType, Claim], list[Stored]]
) -> None:
    """Refuse a port that another device listens on, unless this one has it already."""
    held = claims_of(DEVICES, write.current.properties) if write.current else []
    for claim in claims_of(DEVICES, write.properties):
        if claim not in held and (others := holders(DEVICES, claim)):
            _, transport, port = claim
            raise OperationError(
                refusal_codes.PORT_TAKEN.id,
                f"The device {brief(others[0].address.name)} listens on {transport}/{port} on "
                "the same director or cluster. Give one of the two another port.",
            )


class Groups(Kind):
    """Datasets and profiles. A device is in groups of one of the two types, never of both."""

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
    changed = [g._replace(properties=without_devices(g.properties, moving)) for g in left.values()]
    return changed, warnings


def without_devices(group: Object, devices: set[Id]) -> Object:
    """A group's properties once these devices have left it."""
    kept = [each for each in items_of(group.get("deviceIds")) if id_in(each) not in devices]
    return Object(group.entries | {"deviceIds": Array(kept)})
