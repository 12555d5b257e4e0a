"""The routes that tell of the tenant itself, and of what no template can make."""

import hashlib
import uuid

from bicepvm.api.profile import WireProfile
from bicepvm.catalog.resource_types import VAULT_SECRETS
from bicepvm.emulator.endpoint import PAGE_QUERY, Call, Endpoint, object_schema, page, page_schema
from bicepvm.emulator.refusals import require_access

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}


def _tenant(call: Call) -> object:
    caller, field = call.sandbox.identify(), call.profile.field
    # The salt is made with the file and never changes. Its hash gives nothing of it away.
    own = hashlib.sha256(f"tenant {call.sandbox.store.salt}".encode()).digest()
    return {
        field("tenant.id"): str(uuid.UUID(bytes=own[:16], version=4)),
        field("tenant.name"): caller.name,
        field("tenant.caller"): caller.caller,
        field("tenant.permissions"): sorted(caller.permissions or ()),
        field("tenant.features"): sorted(caller.features or ()),
    }


def _providers(call: Call) -> object:
    require_access(call, VAULT_SECRETS)
    providers = call.sandbox.store.records("provider")
    return page(call, [{"id": key, **data} for key, data in providers.items()])


_field = WireProfile().field
_TENANT = object_schema(
    {_field(f"tenant.{key}"): _TEXT for key in ("id", "name", "caller")}
    | {_field(f"tenant.{key}"): _TEXTS for key in ("permissions", "features")}
)
_PROVIDER = object_schema({"id": _TEXT, "name": _TEXT, "type": _TEXT})

ENDPOINTS = [
    Endpoint("tenant.get", _tenant, None, _TENANT),
    Endpoint("providers.list", _providers, None, page_schema(_PROVIDER), query=PAGE_QUERY),
]
