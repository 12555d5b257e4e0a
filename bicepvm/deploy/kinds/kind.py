"""The hooks through which a type departs from the usual lookup and comparison."""

from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.binding.origins import Origin, origin_in_body
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import desired_state
from bicepvm.deploy.kinds.ledger import Ledger
from bicepvm.deploy.kinds.references import require_references
from bicepvm.deploy.tenant import Address, OperationError, Stored, Tenant, Write
from bicepvm.diagnostics import resource_codes
from bicepvm.diagnostics.finding import Finding, Severity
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

    def origin(self, result: Assessment, *path: str) -> Origin:
        """Where a part of the resource's body is written."""
        return origin_in_body(self.bindings, result.instance.symbol, path)

    def refuse_change(self, result: Assessment, reason: str, *path: str) -> None:
        """Report VM043, at a path such as `"properties", "stage"`."""
        finding = resource_codes.REFUSED_CHANGE.at(self.origin(result, *path).value, reason=reason)
        result.refuse([finding], blocks_start=True)


class Kind:
    """One type's hooks. An `OperationError` from one is a failed lookup, which stops the start."""

    # The code of a failed lookup that, for an `existing` resource, only means that it is missing.
    code_if_missing: str | None = None

    def find(self, planning: Planning, result: Assessment, address: Address) -> Stored | None:
        try:
            return planning.tenant.find(address)
        except OperationError as error:
            if result.instance.symbol.existing and error.code == self.code_if_missing:
                return None
            raise

    def desired(self, planning: Planning, result: Assessment, requested: Object) -> Object:
        stored = result.current.properties if result.current else EMPTY_OBJECT
        return desired_state(planning.catalog, result.instance.type, requested, stored)

    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        """Add warnings and refusals once the change and its deltas are known.

        What the tenant will refuse at the write fails the what-if. The deployment does start,
        and writes the resources before this one.
        """
        if result.write is None or result.error or planning.is_running:
            return
        try:
            self.check_write(planning, result, result.write)
        except OperationError as error:
            result.warnings.append(f"This would fail with {error.code}. {error.message}")
            place = result.instance.symbol.node
            finding = Finding(error.code, Severity.ERROR, error.message, place.start, place.end)
            result.findings.append(finding)

    def check_write(self, planning: Planning, result: Assessment, write: Write) -> None:
        """Raise the `OperationError` that the tenant would."""
        require_references(write, planning.ledger.may_have)
