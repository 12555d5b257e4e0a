"""Made-up values for what only an Azure service could give.

`reference()` adds realistic ones for the read-only properties that templates read most. Any other
missing property reads as a marked stand-in, with a warning. That is text, so it survives whatever
a template does with it, and an operation that cannot work with it gives another stand-in.
"""

from itertools import islice
from uuid import NAMESPACE_URL, uuid5

from bicepvm.arm.errors import Json
from bicepvm.arm.ids import Address
from bicepvm.diagnostics.evaluation_codes import NO_PROPERTY, NOT_READABLE
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import close_matches, did_you_mean, suggested_matches
from bicepvm.evaluate import access
from bicepvm.model import kinds
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.conformance import brief
from bicepvm.model.plain import from_plain
from bicepvm.model.strings import lower
from bicepvm.model.values import EMPTY_OBJECT, Array, Object, Secret, Value

_MARK = "bicepvm-stand-in"
_MOST_WARNINGS = 100
_STORAGE_SERVICES = ("blob", "dfs", "file", "queue", "table", "web")


def _guid(address: Address, purpose: str) -> str:
    return str(uuid5(NAMESPACE_URL, ascii(f"{lower(address.id)}#{purpose}")))


def _principal(address: Address, tenant_id: str) -> Json:
    return {"principalId": _guid(address, "principal"), "tenantId": tenant_id}


def _properties(address: Address, tenant_id: str) -> Json:
    name = address.name
    ingestion = f"https://{name}.ingest.monitor.azure.com"
    match lower(address.type):
        case "microsoft.eventhub/namespaces" | "microsoft.servicebus/namespaces":
            return {"serviceBusEndpoint": f"https://{name}.servicebus.windows.net:443/"}
        case "microsoft.insights/datacollectionendpoints":
            return {"logsIngestion": {"endpoint": ingestion}}
        case "microsoft.insights/datacollectionrules":
            digits = _guid(address, "immutable").replace("-", "")
            return {"immutableId": f"dcr-{digits}", "endpoints": {"logsIngestion": ingestion}}
        case "microsoft.keyvault/vaults":
            return {"vaultUri": f"https://{name}.vault.azure.net/"}
        case "microsoft.kusto/clusters":
            host = f"{name}.kusto.windows.net"
            return {"uri": f"https://{host}", "dataIngestionUri": f"https://ingest-{host}"}
        case "microsoft.managedidentity/userassignedidentities":
            return _principal(address, tenant_id) | {"clientId": _guid(address, "client")}
        case "microsoft.operationalinsights/workspaces":
            return {"customerId": _guid(address, "customer")}
        case "microsoft.storage/storageaccounts":
            uris = {each: f"https://{name}.{each}.core.windows.net/" for each in _STORAGE_SERVICES}
            return {"primaryEndpoints": uris}
    return {}


def is_stand_in(value: Value) -> bool:
    """Whether it is text with a marked stand-in, or an array that was split from such text."""
    value = value.reveal() if isinstance(value, Secret) else value
    if isinstance(value, Array):
        return any(isinstance(each, str) and _MARK in each for each in value.items)
    return isinstance(value, str) and _MARK in value


def derived_stand_in(source: Value, step: str) -> Value:
    """The stand-in for a part of a stand-in, or for a function's result."""
    if isinstance(source, Secret):
        return source.part(derived_stand_in(source.reveal(), step))
    return f"{source if isinstance(source, str) else _MARK}.{step}"


def stand_in_as(value: Value, wanted: int) -> Value:
    """A stand-in as a value of one of the wanted kinds. Any other value as it is."""
    if not isinstance(value, str) or not is_stand_in(value) or wanted & kinds.STRING:
        return value
    if wanted & kinds.OBJECT:
        return Object({_MARK: value})
    if wanted & kinds.ARRAY:
        return Array([value])
    return False if wanted & kinds.BOOL else 0


class Outputs(Object):
    """A deployment's outputs. Unlike a resource's properties, they are all known."""

    __slots__ = ()


class ReferencedObject(Object):
    """A part of a resource, or a `list*` answer, in which a missing property has a stand-in.

    `warnings` gets a message for each one that is read. `owner` is the id of the nearest resource.
    """

    __slots__ = ("_address", "_owner", "_warnings")

    def __init__(
        self,
        entries: dict[str, Value],
        address: Address,
        warnings: dict[str, None],
        owner: str = "",
    ) -> None:
        super().__init__(entries)
        self._address, self._warnings, self._owner = address, warnings, owner or address.id

    def with_entries(self, entries: dict[str, Value]) -> "ReferencedObject":
        return ReferencedObject(entries, self._address, self._warnings, self._owner)

    def read(self, key: str, budget: Budget, *, safe: bool) -> Value:
        if (spelling := self.spelling(key)) is not None:
            return self._part(spelling, self.entries[spelling], budget)
        name = self.get("name")
        if lower(key) == "id" and isinstance(name, str) and self._owner != self._address.id:
            return self._owner
        if safe:
            return None
        if len(self._warnings) < _MOST_WARNINGS:
            hint = did_you_mean(close_matches(key, islice(self.entries, 100)))
            message = (
                f"'{self._address.label}' has no property {brief(key)}, so a stand-in was used: "
                f"bicepvm runs no Azure service, which might supply it.{hint}"
            )
            self._warnings[message] = None
        return f"{_MARK}-{_guid(self._address, 'stand-in')[:8]}.{key}"

    def _part(self, key: str, part: Value, budget: Budget) -> Value:
        """A named item of a list, such as a subnet, is a child of the resource and has an id."""
        if isinstance(part, Array):
            budget.spend(part.size)
            return Array([self._part(key, each, budget) for each in part.items])
        if not isinstance(part, Object):
            return part
        budget.spend(len(part.entries))
        entries, name = part.entries, part.get("name")
        owner = f"{self._owner}/{key}/{name}" if isinstance(name, str) else self._owner
        # A name and a value alone, as of an app setting, may be copied into another resource.
        if isinstance(name, str) and part.spelling("properties"):
            entries = _with_defaults(part, {"id": owner})
        return ReferencedObject(entries, self._address, self._warnings, owner)


def _with_defaults(stored: Object, defaults: Json) -> dict[str, Value]:
    missing = {key: from_plain(each) for key, each in defaults.items() if not stored.spelling(key)}
    return stored.entries | missing


def with_stand_ins(
    address: Address, document: Object, tenant_id: str, warnings: dict[str, None]
) -> Object:
    """A resource's document, with the read-only properties that its service would add."""
    entries = dict(document.entries)
    made_up = _properties(address, tenant_id)
    parts = (("properties", made_up), ("identity", _principal(address, tenant_id)))
    for key, stand_ins in parts:
        stored = document.get(key) or (EMPTY_OBJECT if key == "properties" else None)
        if isinstance(stored, Object):
            part = ReferencedObject(_with_defaults(stored, stand_ins), address, warnings)
            entries[document.spelling(key) or key] = part
    return Object(entries)


def read_part(value: Value, key: Value, budget: Budget, *, safe: bool) -> Value:
    """Read a property, its stand-in or an item, for `.name`, `[key]` and `tryGet()`."""
    if isinstance(key, str):
        budget.fold([key])
        if isinstance(value, ReferencedObject):
            return value.read(key, budget, safe=safe)
        if isinstance(value, Secret) and isinstance(provided := value.reveal(), ReferencedObject):
            return value.part(provided.read(key, budget, safe=safe))
        if isinstance(value, Outputs) and not safe and not value.spelling(key):
            hint = did_you_mean(close_matches(key, value.entries))
            raise EvaluationError(f"The deployment has no output {brief(key)}.{hint}")
    try:
        return access.read(value, key, safe=safe)
    except EvaluationError as error:
        source = value.get(_MARK) if isinstance(value, Object) else value
        if is_stand_in(source) and isinstance(key, str | int):
            return derived_stand_in(source, str(key))
        # The advice of `access` is for Bicep.
        reason = error.reason
        if reason.wording == NO_PROPERTY and not suggested_matches(reason):
            hint = " Use tryGet() where it may be missing."
        elif reason.wording == NOT_READABLE and reason.fields["hint"]:
            hint = " Use tryGet() where it may be null."
        else:
            raise
        reworded = EvaluationError(Phrase(reason.wording, **reason.fields | {"hint": hint}))
        reworded.steps = error.steps
        raise reworded from None
