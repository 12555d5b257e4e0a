"""The routes that tell of the tenant itself, and of what no template can make."""

import hashlib
import uuid
from collections.abc import Iterable, Mapping

from bicepvm.api.profile import WireProfile
from bicepvm.catalog.resource_types import PACKS, PIPELINES, VAULT_SECRETS
from bicepvm.emulator.endpoint import (
    PAGE_QUERY,
    Call,
    Endpoint,
    Schema,
    object_schema,
    page,
    page_schema,
)
from bicepvm.emulator.refusals import require_access
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.packs import AVAILABLE_PACK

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
    return page(
        call,
        [
            _item(call, "provider", {"id": key, **data}, _PROVIDER)
            for key, data in providers.items()
        ],
    )


def _commits(call: Call) -> object:
    """They reserve names that no listing shows. `parent` is the name of a child's pipeline."""
    require_access(call, PIPELINES)
    every = commits.all_commits(call.sandbox.store)
    waiting = [each for each in every if each["status"] == commits.PENDING]
    return page(call, waiting, lambda commit: _item(call, "commit", commit, _COMMIT))


def _available_packs(call: Call) -> object:
    """While there is none, any key is accepted."""
    require_access(call, PACKS)
    keys = list(call.sandbox.store.records(AVAILABLE_PACK))
    return page(call, keys, lambda key: _item(call, "pack", {"name": key}, _PACK))


def _item(call: Call, group: str, data: Mapping[str, object], keys: Iterable[str]) -> object:
    return {call.profile.field(f"{group}.{key}"): data[key] for key in keys}


def _page_of(group: str, schemas: Mapping[str, Schema]) -> Schema:
    return page_schema(object_schema({_field(f"{group}.{k}"): v for k, v in schemas.items()}))


_field = WireProfile().field
_TENANT = object_schema(
    {_field(f"tenant.{key}"): _TEXT for key in ("id", "name", "caller")}
    | {_field(f"tenant.{key}"): _TEXTS for key in ("permissions", "features")}
)
_PROVIDER = {"id": _TEXT, "name": _TEXT, "type": _TEXT}
_COMMIT: dict[str, Schema] = {
    **dict.fromkeys(("id", "name", "stage", "author"), _TEXT),
    "parent": {"type": ["string", "null"]},
    "stale": {"type": "boolean"},
}
_PACK = {"name": _TEXT}

ENDPOINTS = [
    Endpoint("tenant.get", _tenant, None, _TENANT),
    Endpoint("providers.list", _providers, None, _page_of("provider", _PROVIDER), query=PAGE_QUERY),
    Endpoint("commits.list", _commits, None, _page_of("commit", _COMMIT), query=PAGE_QUERY),
    Endpoint("hub.list", _available_packs, None, _page_of("pack", _PACK), query=PAGE_QUERY),
]
