"""Quick routes, which have no name but those of their device and their target."""

from collections.abc import Callable, Iterator

from bicepvm.catalog.resource_types import DEVICES, QUICK_ROUTES, TARGETS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import requested_properties
from bicepvm.deploy.kinds.claims import Claim, Id, claims_of, text_of
from bicepvm.deploy.kinds.kind import Kind, Planning
from bicepvm.deploy.tenant import Address, OperationError, Stored, Write
from bicepvm.diagnostics import refusal_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import EMPTY_OBJECT, Object, Secret, Value, reveal_all


class QuickRoutes(Kind):
    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        routes = {
            edge: route
            for edge in _edges_named(planning, address.name)
            for route in planning.tenant.find_by_claim(QUICK_ROUTES, text_of(edge) or "")
        }
        requested = requested_properties(QUICK_ROUTES, result.instance.properties) or EMPTY_OBJECT
        for edge in claims_of(QUICK_ROUTES, requested):
            if edge in routes:
                return routes[edge]
        if len(routes) > 1:
            raise OperationError(
                refusal_codes.NAME_SHARED.id,
                f"The name {brief(address.name)} fits {len(routes)} quick routes, as device or "
                "target names hold a '/'.",
                advice="Rename one of those.",
            )
        if routes or "/" not in str(reveal_all(address.name)):
            return next(iter(routes.values()), None)
        # One whose ends are secret, or were never given, has only its name to be found by.
        named = planning.tenant.find(address)
        return None if named is None or claims_of(QUICK_ROUTES, named.properties) else named

    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        write = result.write
        if write is not None and write.current is None:
            for edge in claims_of(QUICK_ROUTES, write.properties):
                name = proper_name(edge, planning.ledger.by_id)
                text = text_of(edge)
                if text and planning.tenant.find_by_claim(QUICK_ROUTES, text):
                    error = already_connected(name)
                    place = planning.origin(result, "name")
                    result.fail(error.code, error.message, place.value, blocks_start=True)
                elif name is not None and name != reveal_all(write.address.name):
                    result.warnings.append(
                        "Its name is only a label, so the next deployment will refuse it. "
                        f"Name it {brief(name)}."
                    )
        super().review(planning, result, requested)

    def check_write(self, planning: Planning, result: Assessment, write: Write) -> None:
        super().check_write(planning, result, write)
        if write.current is not None:
            return
        for edge in claims_of(QUICK_ROUTES, write.properties):
            if planning.ledger.holders(QUICK_ROUTES, edge):
                raise already_connected(proper_name(edge, planning.ledger.by_id))


def proper_name(edge: Claim, by_id: Callable[[ResourceType, Id], Stored | None]) -> str | None:
    """'<device name>/<target name>'. None if an end is missing, or has a secret name."""
    ends = by_id(DEVICES, edge[0]), by_id(TARGETS, edge[1])
    names = [end.address.name for end in ends if end and isinstance(end.address.name, str)]
    return "/".join(names) if len(names) == len(ends) else None


def already_connected(name: str | None) -> OperationError:
    return OperationError(
        refusal_codes.ROUTE_EXISTS.id,
        "This device and this target are connected already. To update that route, name it "
        f"'<device name>/<target name>'{f': {brief(name)}' if name else ''}.",
    )


def _edges_named(planning: Planning, name: Value) -> Iterator[Claim]:
    """Each device and target that the name may mean, as their names can hold a '/' too."""
    text = str(reveal_all(name))

    def find(resource_type: ResourceType, part: str) -> Stored | None:
        hidden = name.part(part) if isinstance(name, Secret) else part
        return planning.tenant.find(Address(resource_type, hidden))

    for at in (at for at, character in enumerate(text) if character == "/"):
        if (device := find(DEVICES, text[:at])) and (target := find(TARGETS, text[at + 1 :])):
            yield device.id, target.id
