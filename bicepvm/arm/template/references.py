"""Answers `reference()` and the `list*()` functions."""

from typing import Protocol

from bicepvm.arm import ids
from bicepvm.arm.errors import UndecidedError
from bicepvm.arm.ids import Address
from bicepvm.arm.language.stand_ins import ReferencedObject, with_stand_ins
from bicepvm.arm.template.addresses import has_secret_name
from bicepvm.arm.template.resources import Resource, Resources
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.values import Object, Unknown, Value, conceal


class World(Protocol):
    """The resources as one phase of a deployment sees them."""

    def get(self, address: Address) -> Object | Unknown: ...
    def action(self, address: Address, name: str) -> Value: ...


class Undeployed:
    """Before anything is deployed, nothing can be read."""

    def get(self, address: Address) -> Unknown:
        return Unknown(types.OBJECT, f"it reads '{address.label}'")

    def action(self, address: Address, name: str) -> Unknown:
        return self.get(address)


class References:
    """Answers `reference()` and `list*()` for one template.

    `named` collects the resources that were read by name, which are implicit dependencies.

    `outer` answers for the names that only the parent of an outer-scope template declares.
    """

    def __init__(self, resources: Resources, world: World, outer: "References | None") -> None:
        self._resources, self._world, self._outer = resources, world, outer
        self._context = resources.names.context
        self._warnings = resources.names.work.stand_in_warnings
        self.named: list[Resource] = []
        self.has_read = False
        self._locating: set[Resource] = set()

    def reference(self, target: str, api_version: Value, *, is_full: bool) -> Value:
        address, is_secret = self._address(target)
        document = self._world.get(address) if isinstance(address, Address) else address
        if isinstance(document, Unknown) or isinstance(address, Unknown):
            return document
        # A deployment's record lacks nothing that Azure would have.
        is_complete = ids.same(address.type, ids.DEPLOYMENTS)
        if not is_complete:
            document = with_stand_ins(address, document, self._context.tenant_id, self._warnings)
        found = document.get("properties")
        if is_full:
            entries = _in_full(document, address, api_version).entries
            found = (
                Object(entries)
                if is_complete
                else ReferencedObject(entries, address, self._warnings)
            )
        return conceal(found, secure=False) if is_secret else found

    def action(self, target: str, name: str) -> Value:
        address, is_secret = self._address(target)
        if isinstance(address, Unknown):
            return address
        found = self._world.action(address, name)
        if isinstance(found, Object) and not ids.same(address.type, ids.DEPLOYMENTS):
            found = ReferencedObject(found.entries, address, self._warnings)
        return conceal(found, secure=False) if is_secret else found

    def _declares(self, target: str) -> bool:
        return bool(
            self._resources.named(target) or (self._outer and self._outer._declares(target))
        )

    def _address(self, target: str) -> tuple[Address | Unknown, bool]:
        """The address of a target, and whether a secret names it, which its keys would show."""
        self.has_read = True
        if not target.startswith("/"):
            if found := self._resources.named(target):
                return self._located(found, target)
            if self._outer and self._outer._declares(target):
                return self._outer._address(target)
        is_typed = ids.starts_with_namespace(target)
        path = f"{self._context.scope.id}/providers/{target}" if is_typed else target
        address = ids.parse_address(path) if path.startswith("/") else None
        if address is None or address.is_collection:
            hint = did_you_mean(close_matches(target, self._resources.labels()))
            raise EvaluationError(
                f"'{target[:300]}' is neither a resource of this template nor a resource's id."
                f"{hint or ' For a resource from elsewhere, use resourceId().'}"
            )
        return address, False

    def _located(self, found: list[Resource], target: str) -> tuple[Address | Unknown, bool]:
        resource, *others = [each for each in found if each.deploys] or found[:1]
        if others:
            raise EvaluationError(f"Several resources are named '{target}'. Use resourceId().")
        if resource in self._locating:
            raise EvaluationError(f"The name of '{target}' depends on itself.")
        self.named.append(resource)
        self._locating.add(resource)
        try:
            address = resource.locate(self)
            return address, has_secret_name(resource.declaration, resource.expander(self))
        except UndecidedError:
            return Unknown(types.OBJECT, f"it reads '{target}', whose name is not known yet"), False
        finally:
            self._locating.remove(resource)


def _in_full(document: Object, address: Address, api_version: Value) -> Object:
    """The document with what Azure adds to say which resource it is."""
    scope, extended = address.scope, ids.parse_address(address.holder)
    group = "" if address.is_group else scope.group
    added: dict[str, Value] = {
        "apiVersion": api_version,
        "subscriptionId": scope.subscription or None,
        "resourceGroupName": group or None,
        "scope": "" if extended is None or extended.is_group else extended.id,
        "resourceId": address.relative_id,
    }
    return Object({key: each for key, each in added.items() if each is not None} | document.entries)
