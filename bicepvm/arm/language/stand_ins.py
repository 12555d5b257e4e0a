"""Made-up values for the read-only properties that templates most often read.

Only an Azure service could give the real ones. They are no part of any document: `reference()`
falls back on them where a template reads a property that the document lacks.
"""

from collections.abc import Callable
from itertools import islice
from uuid import NAMESPACE_URL, uuid5

from bicepvm.arm.errors import Json
from bicepvm.arm.ids import Address
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.conformance import brief
from bicepvm.model.plain import from_plain
from bicepvm.model.strings import lower
from bicepvm.model.values import EMPTY_OBJECT, Array, Object, Value

_STORAGE_SERVICES = ("blob", "dfs", "file", "queue", "table", "web")


def _guid(address: Address, purpose: str) -> str:
    return str(uuid5(NAMESPACE_URL, ascii(f"{lower(address.id)}#{purpose}")))


def _principal(address: Address, tenant_id: str) -> Json:
    return {"principalId": _guid(address, "principal"), "tenantId": tenant_id}


def _bus(address: Address, tenant_id: str) -> Json:
    return {"serviceBusEndpoint": f"https://{address.name}.servicebus.windows.net:443/"}


def _ingestion(address: Address) -> str:
    return f"https://{address.name}.ingest.monitor.azure.com"


_PROPERTIES: dict[str, Callable[[Address, str], Json]] = {
    "Microsoft.EventHub/namespaces": _bus,
    "Microsoft.Insights/dataCollectionEndpoints": lambda at, _: {
        "logsIngestion": {"endpoint": _ingestion(at)}
    },
    "Microsoft.Insights/dataCollectionRules": lambda at, _: {
        "immutableId": f"dcr-{_guid(at, 'immutable').replace('-', '')}",
        "endpoints": {"logsIngestion": _ingestion(at)},
    },
    "Microsoft.KeyVault/vaults": lambda at, _: {"vaultUri": f"https://{at.name}.vault.azure.net/"},
    "Microsoft.Kusto/clusters": lambda at, _: {
        "uri": f"https://{at.name}.kusto.windows.net",
        "dataIngestionUri": f"https://ingest-{at.name}.kusto.windows.net",
    },
    "Microsoft.ManagedIdentity/userAssignedIdentities": lambda at, tenant_id: (
        _principal(at, tenant_id) | {"clientId": _guid(at, "client")}
    ),
    "Microsoft.OperationalInsights/workspaces": lambda at, _: {"customerId": _guid(at, "customer")},
    "Microsoft.ServiceBus/namespaces": _bus,
    "Microsoft.Storage/storageAccounts": lambda at, _: {
        "primaryEndpoints": {
            each: f"https://{at.name}.{each}.core.windows.net/" for each in _STORAGE_SERVICES
        }
    },
}
_BY_FOLDED_TYPE = {lower(name): each for name, each in _PROPERTIES.items()}


class ReferencedObject(Object):
    """A part of a resource as `reference()` answers it."""

    __slots__ = ("_owner", "_stand_ins")

    def __init__(self, stored: Object, owner: str, stand_ins: Json) -> None:
        super().__init__(stored.entries)
        self._owner, self._stand_ins = owner, stand_ins

    def read(self, key: str, budget: Budget, *, safe: bool) -> Value:
        for holder in (self, from_plain(self._stand_ins)):
            if isinstance(holder, Object) and (spelling := holder.spelling(key)) is not None:
                return self._part(spelling, holder.get(key), budget)
        if safe:
            return None
        hint = did_you_mean(close_matches(key, [*self._stand_ins, *islice(self.entries, 100)]))
        raise EvaluationError(
            f"The resource has no property {brief(key)}.{hint} bicepvm runs no Azure service, so "
            "a resource has only what was written to it."
        )

    def _part(self, key: str, part: Value, budget: Budget) -> Value:
        """A named item of a list, such as a subnet, is a child of the resource and has an id."""
        if isinstance(part, Array):
            budget.spend(part.size)
            return Array([self._part(key, each, budget) for each in part.items])
        if not isinstance(part, Object):
            return part
        budget.spend(len(part.entries))
        name = part.get("name")
        child = f"{self._owner}/{key}/{name}" if isinstance(name, str) else None
        return ReferencedObject(part, child or self._owner, {"id": child} if child else {})


def with_stand_ins(address: Address, document: Object, tenant_id: str) -> Object:
    entries = dict(document.entries)
    made_up = _BY_FOLDED_TYPE.get(lower(address.type), lambda *_: {})(address, tenant_id)
    parts = (("properties", made_up), ("identity", _principal(address, tenant_id)))
    for key, stand_ins in parts:
        stored = document.get(key) or (EMPTY_OBJECT if key == "properties" else None)
        if isinstance(stored, Object):
            entries[document.spelling(key) or key] = ReferencedObject(stored, address.id, stand_ins)
    return Object(entries)
