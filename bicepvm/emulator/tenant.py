"""The routes that tell of the tenant itself, and of what no template can make."""

import hashlib
import uuid
from collections.abc import Iterable, Mapping

from bicepvm.catalog.resource_types import PACKS, PIPELINES, VAULT_SECRETS
from bicepvm.emulator.endpoint import Call, Endpoint, Schema, page, require_access, wire_name
from bicepvm.emulator.openapi import PAGE_QUERY, TEXT, object_schema, page_schema
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.packs import AVAILABLE_PACK

_TEXTS = {"type": "array", "items": TEXT}


def _tenant(call: Call) -> object:
    caller = call.sandbox.identify()
    # The salt is made with the file and never changes. Its hash gives nothing of it away.
    own = hashlib.sha256(f"tenant {call.sandbox.store.salt}".encode()).digest()
    return {
        wire_name("tenant.id"): str(uuid.UUID(bytes=own[:16], version=4)),
        wire_name("tenant.name"): caller.name,
        wire_name("tenant.caller"): caller.caller,
        wire_name("tenant.permissions"): sorted(caller.permissions or ()),
        wire_name("tenant.features"): sorted(caller.features or ()),
    }


def _providers(call: Call) -> object:
    require_access(call, VAULT_SECRETS)
    records = call.sandbox.store.records("provider")
    providers = [{"id": key, **data} for key, data in records.items()]
    return page(call, providers, lambda provider: _item("provider", provider, _PROVIDER))


def _commits(call: Call) -> object:
    """The pending commits, which reserve names that no listing shows."""
    require_access(call, PIPELINES)
    every = commits.all_commits(call.sandbox.store)
    waiting = [each for each in every if each["status"] == commits.PENDING]
    return page(call, waiting, lambda commit: _item("commit", commit, _COMMIT))


def _available_packs(call: Call) -> object:
    """The Content Hub's packs. While there is none, any key is accepted."""
    require_access(call, PACKS)
    keys = list(call.sandbox.store.records(AVAILABLE_PACK))
    return page(call, keys, lambda key: _item("pack", {"name": key}, _PACK))


def _item(group: str, data: Mapping[str, object], keys: Iterable[str]) -> object:
    return {wire_name(f"{group}.{key}"): data[key] for key in keys}


def _page_of(group: str, schemas: Mapping[str, Schema]) -> Schema:
    return page_schema(object_schema({wire_name(f"{group}.{k}"): v for k, v in schemas.items()}))


_TENANT = object_schema(
    {wire_name(f"tenant.{key}"): TEXT for key in ("id", "name", "caller")}
    | {wire_name(f"tenant.{key}"): _TEXTS for key in ("permissions", "features")}
)
_PROVIDER = {"id": TEXT, "name": TEXT, "type": TEXT}
_COMMIT: dict[str, Schema] = {
    **dict.fromkeys(("id", "name", "stage", "author"), TEXT),
    "parent": {"type": ["string", "null"]},
    "stale": {"type": "boolean"},
}
_PACK = {"name": TEXT}

ENDPOINTS = [
    Endpoint("tenant.get", _tenant, None, _TENANT),
    Endpoint("providers.list", _providers, None, _page_of("provider", _PROVIDER), query=PAGE_QUERY),
    Endpoint("commits.list", _commits, None, _page_of("commit", _COMMIT), query=PAGE_QUERY),
    Endpoint("hub.list", _available_packs, None, _page_of("pack", _PACK), query=PAGE_QUERY),
]
