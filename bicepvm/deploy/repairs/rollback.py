"""Plans a rollback: what a deployment modified goes back to how it was."""

from bicepvm.catalog.resource_types import PACKS, PIPELINES, QUICK_ROUTES, RESOURCE_TYPES
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import desired_state, with_plain_secrets_hidden
from bicepvm.deploy.diff import Comparison, Difference
from bicepvm.deploy.history.modifications import Modification, SavedState
from bicepvm.deploy.history.records import Record
from bicepvm.deploy.prepared import OneOff
from bicepvm.deploy.repairs.patch import Patch, RefusedRepairError
from bicepvm.deploy.reports import (
    Caveat,
    CaveatKind,
    ChangeKind,
    DeploymentStatus,
    Operation,
    OperationStatus,
)
from bicepvm.deploy.review.inventory import Inventory, Place
from bicepvm.deploy.review.left_behind import left_behind
from bicepvm.deploy.tenant import Address, Identity, Stored, Tenant
from bicepvm.diagnostics import operation_codes
from bicepvm.model.plain import from_plain
from bicepvm.model.values import HIDDEN_TEXT, Object, Secret, Value
from bicepvm.text import listing

_MOST_NAMED = 5


class Rollback:
    """The `patches` that undo a deployment, and the `report` of what they do not.

    Raises `RefusedRepairError` if it cannot be undone.
    """

    def __init__(
        self,
        record: Record,
        modifications: dict[int, Modification],
        tenant: Tenant,
        identity: Identity,
        catalog: Catalog,
    ) -> None:
        _require_earlier_values(record)
        self._tenant, self._catalog = tenant, catalog
        self._inventory = Inventory(tenant, identity)
        self._changed_since: list[str] = []
        self.patches: list[Patch] = []
        self.report = OneOff([], [])
        # Backwards, so that a port that one device gave to another is free again in time.
        for position, operation in reversed(list(enumerate(record.operations))):
            if position in modifications:
                self._restore(operation, modifications[position])
            elif operation.status is not OperationStatus.SKIPPED:
                self._note(operation)
        if self._changed_since:
            more = len(self._changed_since) - _MOST_NAMED
            named = self._changed_since[:_MOST_NAMED] + ([f"{more} more"] if more > 0 else [])
            raise RefusedRepairError(
                operation_codes.CHANGED_SINCE.id,
                f"The tenant has changed since that deployment: {'; '.join(named)}. Roll back the "
                "later deployments first, or deploy the template as it should be.",
            )

    def _note(self, operation: Operation) -> None:
        """Report a write that no rollback undoes."""
        resource_type = RESOURCE_TYPES[operation.type]
        place = Place(resource_type, operation.name or "")
        has_succeeded = operation.status is OperationStatus.SUCCEEDED
        if operation.change is ChangeKind.RUN and has_succeeded:
            self._not_restored(f"The {place} was run, which cannot be undone.")
        elif operation.change is ChangeKind.CREATE:
            found = self._inventory.by_id(resource_type, operation.id)
            if found is None and not has_succeeded:
                # Its answer may have been lost.
                found = self._by_place(place)
            if found is not None and self._inventory.is_live(found, {}):
                reason = "The deployment created it, and a rollback deletes nothing."
                self.report.left_behind.append(left_behind(self._inventory, found, reason))

    def _restore(self, operation: Operation, made: Modification) -> None:
        place = Place(RESOURCE_TYPES[operation.type], operation.name or "", made.parent)
        if HIDDEN_TEXT in f"{place.name} {place.parent}":
            self._not_restored(f"The {place} is left as it is, as its name is secret.")
            return
        if place.type is PACKS:
            self._not_restored(f"The {place} keeps its optional packs, as nothing is uninstalled.")
            return
        current = self._find(place, made)
        if current is None:
            self._changed_since.append(f"{place} is gone")
            return
        to_restore = self._differences(current, made.before)
        if to_restore and (since := self._differences(current, made.after)):
            paths = listing(list(dict.fromkeys(each.key for each in since)))
            self._changed_since.append(f"{place} differs in {paths}")
            return
        requested, values = _requested(current, made.before), {}
        for key in dict.fromkeys(each.key for each in to_restore):
            declared = place.type.find(key)
            if declared is not None and declared.create_only:
                self._not_restored(f"'{key}' of {place} stays as it is, as it is fixed once set.")
            else:
                values[key] = requested[key]
        cleared = [f"properties.{key}" for key, each in values.items() if each is None]
        for path in made.secrets:
            if path not in cleared:
                self._not_restored(
                    f"{path} of {place} stays as it is, as the history keeps no secret. To "
                    "change it, deploy the old value."
                )
        if values:
            self.patches.append(Patch(place, current, values, made.directives))

    def _not_restored(self, message: str) -> None:
        self.report.caveats.append(Caveat(CaveatKind.NOT_RESTORED, message))

    def _by_place(self, place: Place) -> Stored | None:
        everything = self._inventory.all(place.type).values()
        return next((each for each in everything if self._inventory.place(each) == place), None)

    def _find(self, place: Place, made: Modification) -> Stored | None:
        if place.type is QUICK_ROUTES:
            return self._by_place(place)
        directives = Object({key: from_plain(each) for key, each in made.directives.items()})
        address = Address(place.type, place.name, None, directives)
        if place.parent is not None:
            parent = self._tenant.find(Address(PIPELINES, place.parent, None, directives))
            if parent is None:
                return None
            address = Address(place.type, place.name, parent)
        found = self._tenant.find(address)
        return found and with_plain_secrets_hidden(self._catalog, found)

    def _differences(self, current: Stored, saved: SavedState) -> list[Difference]:
        """What would change if the resource were set to the saved state, secrets aside."""
        resource_type, stored = current.address.type, current.properties
        requested = Object(_requested(current, saved))
        desired = desired_state(self._catalog, resource_type, requested, stored)
        found = Comparison(self._catalog, resource_type, stored, desired).differences
        return [each for each in found if not isinstance(each.new, Secret)]


def _requested(current: Stored, saved: SavedState) -> dict[str, Value]:
    """The saved properties, and null for each that the resource has gained."""
    values = dict.fromkeys(current.properties.entries) | saved.value().entries
    return {key: each for key, each in values.items() if _is_writable(current.address.type, key)}


def _is_writable(resource_type: ResourceType, key: str) -> bool:
    return resource_type.open_body or resource_type.find(key) is not None


def _require_earlier_values(record: Record) -> None:
    if record.status is DeploymentStatus.RUNNING:
        problem = "is still running. Wait for its end, or cancel it."
    elif record.missing_permissions:
        problem = (
            f"has resources that you may not read without {listing(record.missing_permissions)}."
        )
    elif record.provenance is None:
        problem = (
            "was recorded by an older bicepvm, which did not keep the values from before. To go "
            "back, deploy the earlier template."
        )
    else:
        return
    raise RefusedRepairError(
        operation_codes.CANNOT_UNDO.id, f"The deployment {record.id} {problem}"
    )
