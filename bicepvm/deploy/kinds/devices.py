"""Devices: agents are read-only, and a port has one listener."""

from collections.abc import Callable

from bicepvm.catalog.resource_types import DEVICES
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.kinds.claims import Claim, claims_of
from bicepvm.deploy.kinds.kind import Planning
from bicepvm.deploy.kinds.references import Referring
from bicepvm.deploy.tenant import Address, OperationError, Stored, Write
from bicepvm.diagnostics import refusal_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import Object

AGENT_IS_READ_ONLY = (
    "This device is an agent, which only the agent API can change. "
    "Declare it as existing, or give this device another name."
)


class Devices(Referring):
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
