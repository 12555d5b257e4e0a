"""Scopes and resource ids. Both ignore case, and keep their spelling."""

from collections.abc import Sequence
from typing import NamedTuple

from bicepvm.model.budget import EvaluationError
from bicepvm.model.strings import lower, quote
from bicepvm.text import count_of, shorten

DEFAULT_SUBSCRIPTION = "00000000-0000-0000-0000-000000000001"
DEFAULT_TENANT = "00000000-0000-0000-0000-000000000002"

DEPLOYMENTS = "Microsoft.Resources/deployments"
GROUPS = "Microsoft.Resources/resourceGroups"


def same(one: str, other: str) -> bool:
    return lower(one) == lower(other)


def starts_with_namespace(path: str) -> bool:
    return "." in path.partition("/")[0]


class Scope(NamedTuple):
    """A resource group, a subscription or, with neither, the tenant."""

    subscription: str = ""
    group: str = ""

    @property
    def id(self) -> str:
        above = f"/subscriptions/{self.subscription}" if self.subscription else ""
        return f"{above}/resourceGroups/{self.group}" if self.group else above

    @property
    def level(self) -> str:
        if self.group:
            return "resource group"
        return "subscription" if self.subscription else "tenant"

    def deployment_id(self, name: str) -> str:
        return f"{self.id}/providers/{DEPLOYMENTS}/{name}"


class Address(NamedTuple):
    """A resource id taken apart.

    `holder` is the id of its scope, or of the resource that it extends. A collection has a name
    fewer than it has types. A resource group's `scope` is itself.
    """

    scope: Scope
    holder: str
    namespace: str
    types: tuple[str, ...]
    names: tuple[str, ...]

    @property
    def type(self) -> str:
        return "/".join((self.namespace, *self.types))

    @property
    def name(self) -> str:
        return "/".join(self.names)

    @property
    def label(self) -> str:
        """Its type and name, as a message writes them."""
        return f"{self.type}/{self.name}"

    @property
    def is_group(self) -> bool:
        return same(self.type, GROUPS)

    @property
    def is_collection(self) -> bool:
        return len(self.names) < len(self.types)

    @property
    def id(self) -> str:
        return self.scope.id if self.is_group else self.path

    @property
    def path(self) -> str:
        """The id as `resourceId()` writes it, which differs only for a resource group."""
        return f"{self.holder}/providers/{self.relative_id}"

    @property
    def relative_id(self) -> str:
        segments = [f"{kind}/{name}" for kind, name in zip(self.types, self.names, strict=False)]
        return f"{self.namespace}/{'/'.join(segments)}"

    @property
    def root(self) -> "Address":
        """Its top-level ancestor, or itself."""
        return self._replace(types=self.types[:1], names=self.names[:1])


def group_address(scope: Scope) -> Address:
    namespace, kind = GROUPS.split("/")
    return Address(scope, Scope(scope.subscription).id, namespace, (kind,), (scope.group,))


def split_scope(path: str) -> tuple[Scope, list[str]]:
    """The scope that a path starts with, and the segments after it."""
    segments = [each for each in path.split("/") if each]
    if len(segments) < 2 or not same(segments[0], "subscriptions"):
        return Scope(), segments
    if len(segments) < 4 or not same(segments[2], "resourceGroups"):
        return Scope(segments[1]), segments[2:]
    return Scope(segments[1], segments[3]), segments[4:]


def parse_address(path: str) -> Address | None:
    """The resource or collection that a path names, or None if it names neither."""
    scope, rest = split_scope(path)
    if not rest:
        return group_address(scope) if scope.group else None
    found = None
    while rest:
        if len(rest) < 3 or not same(rest[0], "providers"):
            return None
        # A name may be "providers" too, so only the places of types are searched.
        end = next((at for at in range(4, len(rest), 2) if same(rest[at], "providers")), len(rest))
        holder = found.id if found else scope.id
        found = Address(scope, holder, rest[1], tuple(rest[2:end:2]), tuple(rest[3:end:2]))
        rest = rest[end:]
    if found and found.is_group:
        is_whole = scope.subscription and found.names
        return group_address(Scope(scope.subscription, found.names[0])) if is_whole else None
    return found


def address_in(holder: str, resource_type: str, names: Sequence[str]) -> Address:
    """The address of a resource inside `holder`.

    Raises `EvaluationError`, which quotes no name, unless there is a name for each type.
    """
    namespace, *types = resource_type.strip("/").split("/")
    shown = quote(shorten(resource_type, 120))
    if not types or not all(types):
        raise EvaluationError(f"{shown} is not a resource type, such as 'Namespace/type'.")
    if len(names) != len(types):
        raise EvaluationError(
            f"The type {shown} takes {count_of(len(types), 'name segment')}, "
            f"but is given {len(names)}."
        )
    return Address(split_scope(holder)[0], holder, namespace, tuple(types), tuple(names))
