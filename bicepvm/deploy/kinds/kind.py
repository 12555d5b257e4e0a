"""The hooks through which a type departs from the usual lookup and comparison."""

from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import desired_state
from bicepvm.deploy.kinds.ledger import Ledger
from bicepvm.deploy.tenant import Address, Stored, Tenant
from bicepvm.diagnostics import operation_codes, resource_codes
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import EMPTY_OBJECT, Object


class Planning(NamedTuple):
    """What a hook can look at. `assessed` is every resource up to this one, in order.

    `is_running`: the earlier ones are written already; in a what-if they are only planned.
    """

    tenant: Tenant
    catalog: Catalog
    bindings: Bindings
    assessed: Mapping[Instance, Assessment]
    is_running: bool
    ledger: Ledger

    def refuse_change(self, result: Assessment, reason: str, *path: str) -> None:
        """Report VM043, at a path such as `"properties", "stage"`."""
        place = origin_in_body(self.bindings, result.instance.symbol, path).value
        finding = resource_codes.REFUSED_CHANGE.at(place, reason=reason)
        result.refuse(operation_codes.TEMPLATE_INVALID.id, [finding], blocks_start=True)


class Kind:
    """One type's hooks. An `OperationError` from one is a failed lookup, which stops the start."""

    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        return planning.tenant.find(address)

    def writes_itself(self, address: Address) -> bool:
        """False where a write goes elsewhere than to what `existing` reads, such as to a clone."""
        return True

    def desired(self, planning: Planning, result: Assessment, requested: Object) -> Object:
        stored = result.current.properties if result.current else EMPTY_OBJECT
        return desired_state(planning.catalog, result.instance.type, requested, stored)

    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        """Add warnings and refusals once the change and its deltas are known."""
