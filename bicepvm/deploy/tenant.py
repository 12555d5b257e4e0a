"""What the engine needs of a tenant: to look up, write or run one resource at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Protocol, runtime_checkable

from bicepvm.catalog.schema import ResourceType
from bicepvm.diagnostics import refusal_codes
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.evaluate.instances import Instance
from bicepvm.model.conformance import brief
from bicepvm.model.plain import Plain
from bicepvm.model.values import EMPTY_OBJECT, Object, Secret, Value, reveal_all

# A sandbox's label is this and its path.
SANDBOX_LABEL = "sandbox "


class TenantError(BicepvmError):
    """The tenant cannot be reached or read. The message names the cause and the fix."""


class StorageError(TenantError):
    """Its storage failed, as on a full disk."""


class OperationError(BicepvmError):
    """The tenant refuses one lookup or write, under a code such as `RESOURCE_NOT_FOUND`."""

    def __init__(self, code: str, problem: str, *, advice: str = "") -> None:
        self.code = code
        self.problem = problem
        self.message = f"{problem} {advice}" if advice else problem
        super().__init__(self.message)


class Withheld(Secret):
    """A secret that a tenant has and does not give back. It reads as empty.

    In a write it means "keep what is stored".
    """

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__("")

    def matches(self, value: Value) -> bool | None:
        """Whether it is this value. None if this tenant cannot compare secrets."""
        return None


def is_stored_as(value: Value, stored: Value) -> bool:
    """Whether a scalar is the stored one, either of which may be secret."""
    if isinstance(stored, Withheld):
        return bool(stored.matches(value))
    return reveal_all(stored) == reveal_all(value)


class Identity(NamedTuple):
    """A tenant and its `caller`. `label` tells a user which tenant it is.

    `permissions` and `features` are None where a tenant cannot tell. `access_fault` is why one
    that can has failed to.
    """

    id: str
    name: str
    label: str
    caller: str = "you"
    permissions: frozenset[str] | None = None
    features: frozenset[str] | None = None
    access_fault: str = ""


def in_prose(label: str) -> str:
    """A tenant's label within a sentence: a sandbox takes an article, and a URL none."""
    return f"the {label}" if label.startswith(SANDBOX_LABEL) else label


class Address(NamedTuple):
    """How a resource is found. The name is a string, or a secret string.

    `directives` are the properties that steer a deployment, such as a pipeline's `stage`.
    """

    type: ResourceType
    name: Value
    parent: Stored | None = None
    directives: Object = EMPTY_OBJECT


class Stored(NamedTuple):
    """A resource in a tenant. `facts` are what is known of it besides, such as `managedBy`."""

    id: str
    address: Address
    properties: Object
    facts: Mapping[str, Plain] = MappingProxyType({})


class Write(NamedTuple):
    """A resource's whole new state. `current` is None to create it."""

    address: Address
    properties: Object
    current: Stored | None


class Outcome(NamedTuple):
    """The answer to a write. `outputs` are shown once, to whoever deploys."""

    resource: Stored
    warnings: tuple[str, ...] = ()
    outputs: Mapping[str, str] | None = None


class Tenant(Protocol):
    """A sandbox or a REST API. Its methods may raise `TenantError` and `OperationError`."""

    def identify(self) -> Identity: ...

    def find(self, address: Address) -> Stored | None: ...

    def find_by_id(self, resource_type: ResourceType, resource_id: str) -> Stored | None: ...

    def find_by_claim(self, resource_type: ResourceType, claim: str) -> list[Stored]:
        """The resources that hold a claim, given as its `text_of`."""

    def provider_type(self, provider_id: str) -> str | None:
        """The type of the vault provider with this id, if there is one."""

    def find_all(self, resource_type: ResourceType) -> list[Stored]:
        """A child type's resources under every parent."""

    def write(self, write: Write) -> Outcome:
        """Create or update a resource, or run an action."""

    def how_to_add(self, address: Address) -> str:
        """A sentence on how to get a resource that is missing."""


@runtime_checkable
class Remote(Protocol):
    """A tenant whose lookups cost requests, and which is therefore told of them in advance."""

    def hide(self, parameters: Iterable[Value], instances: Iterable[Instance]) -> None:
        """Keep the secure values among these out of whatever is read back."""

    def prefetch(self, resource_types: Iterable[ResourceType]) -> None:
        """Forget what was read, and read these types."""


def name_shared(address: Address, ids: Sequence[str]) -> OperationError:
    """The refusal of a name that several resources have, in the same words for every tenant."""
    return OperationError(
        refusal_codes.NAME_SHARED.id,
        f"{len(ids)} {address.type.noun}s are named {brief(address.name)} (ids {', '.join(ids)}).",
        advice="Rename all but one.",
    )
