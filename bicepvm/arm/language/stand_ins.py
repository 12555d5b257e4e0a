"""Made-up values for the read-only properties that templates most often read.

Only an Azure service could give the real ones. They are no part of any document: `reference()`
falls back on them where a template reads a property that the document lacks.
"""

from itertools import islice
from uuid import NAMESPACE_URL, uuid5

from bicepvm.arm.errors import Json
from bicepvm.arm.ids import Address
from bicepvm.diagnostics.evaluation_codes import NO_PROPERTY, NOT_READABLE
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import close_matches, did_you_mean, suggested_matches
from bicepvm.evaluate import access
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.conformance import brief
from bicepvm.model.plain import from_plain
from bicepvm.model.strings import lower
from bicepvm.model.values import EMPTY_OBJECT, Array, Object, Secret, Value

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
    made_up = _properties(address, tenant_id)
    parts = (("properties", made_up), ("identity", _principal(address, tenant_id)))
    for key, stand_ins in parts:
        stored = document.get(key) or (EMPTY_OBJECT if key == "properties" else None)
        if isinstance(stored, Object):
            entries[document.spelling(key) or key] = ReferencedObject(stored, address.id, stand_ins)
    return Object(entries)


def read_part(value: Value, key: Value, budget: Budget, *, safe: bool) -> Value:
    """Read a property, its stand-in or an item, for `.name`, `[key]` and `tryGet()`."""
    if isinstance(key, str):
        budget.fold([key])
        if isinstance(value, ReferencedObject):
            return value.read(key, budget, safe=safe)
        if isinstance(value, Secret) and isinstance(provided := value.reveal(), ReferencedObject):
            return value.part(provided.read(key, budget, safe=safe))
    try:
        return access.read(value, key, safe=safe)
    except EvaluationError as error:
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
