"""Copies a tenant into a sandbox, without its secrets.

A resource keeps its id where the sandbox can hold that, so ids that a template spells out work
on the copy too. Otherwise it gets a new one, and what refers to it follows.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from bicepvm.catalog.resource_types import RESOURCE_TYPES, STAGINGS, VAULT_SECRETS
from bicepvm.catalog.schema import PROVIDER, ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.access.permissions import take_inventory
from bicepvm.deploy.desired import with_plain_secrets_hidden
from bicepvm.deploy.kinds.pipelines import CLONE_KEPT, OWN_PENDING
from bicepvm.deploy.kinds.references import LIKE_PIPELINES
from bicepvm.deploy.tenant import Address, Stored, Tenant, Withheld
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.model.values import Array, Object, Secret, Value
from bicepvm.sandbox.store import Store
from bicepvm.sandbox.tokens import TOKEN

# The sandbox's id of each resource, by its type's short name and the tenant's id.
_Ids = dict[tuple[str, str], str]


class Pulled(NamedTuple):
    """What a pull copied. `counts` are by type."""

    source: str
    counts: dict[str, int]
    warnings: list[str]


def pull_tenant(store: Store, source: Tenant, catalog: Catalog, *, replace: bool) -> Pulled:
    """All is read first, and written in one transaction. The sandbox's history and tokens stay."""
    _refuse_to_overwrite(store, replace=replace)
    identity = source.identify()
    resources, warnings = take_inventory(source, identity)
    # Parents first.
    resources.sort(key=lambda each: each.address.parent is not None)
    providers = {
        provider_id: source.provider_type(provider_id)
        for each in resources
        if each.address.type is VAULT_SECRETS
        and isinstance(provider_id := each.properties.get("providerId"), str)
    }
    ids = _sandbox_ids(resources)
    with store.database.transaction():
        _refuse_to_overwrite(store, replace=replace)
        store.clear(TOKEN)
        for each in resources:
            _copy(store, with_plain_secrets_hidden(catalog, each), ids)
        for provider_id, kind in providers.items():
            store.put_record(
                "provider", provider_id, {"name": provider_id, "type": kind or "local"}
            )
    if any(each.address.type is STAGINGS for each in resources):
        warnings.append("A staging clone starts as a copy of its main pipeline.")
    return Pulled(identity.label, Counter(e.address.type.name for e in resources), warnings)


def _refuse_to_overwrite(store: Store, *, replace: bool) -> None:
    holds_any = "SELECT 1 FROM resources UNION ALL SELECT 1 FROM records WHERE kind != ? LIMIT 1"
    if store.database.query(holds_any, TOKEN) and not replace:
        raise InputError(
            f"The sandbox {store.database.path} is not empty. Add --force to replace what it "
            "has, or name another file with --sandbox."
        )


def _sandbox_ids(resources: list[Stored]) -> _Ids:
    """A sandbox's ids are numbers, unique across types, and a child's is above its parent's."""
    usable = {each.id for each in resources if re.fullmatch(r"[1-9][0-9]{0,17}", each.id)}
    last = max(map(int, usable), default=0)
    ids: _Ids = {}
    for each in resources:
        parent_id = int(ids[_key(each.address.parent)]) if each.address.parent else 0
        if each.id in usable and int(each.id) > parent_id:
            usable.remove(each.id)
            ids[_key(each)] = each.id
        else:
            last += 1
            ids[_key(each)] = str(last)
    return ids


def _key(resource: Stored) -> tuple[str, str]:
    return resource.address.type.short_name, resource.id


def _copy(store: Store, resource: Stored, ids: _Ids) -> None:
    resource_type, name, parent, _ = resource.address
    properties = _translated(resource_type, resource.properties, ids)
    parent = parent and store.by_id(ids[_key(parent)])
    if parent is not None and resource_type is STAGINGS:
        properties = parent.properties
    address = Address(resource_type, Withheld() if isinstance(name, Secret) else name, parent)
    copy = store.insert(address, properties, ids[_key(resource)])
    if facts := {k: v for k, v in resource.facts.items() if k not in (OWN_PENDING, CLONE_KEPT)}:
        store.set_facts(copy, facts)


def _translated(resource_type: ResourceType, properties: Object, ids: _Ids) -> Object:
    def secret_link(match: re.Match[str]) -> str:
        return ids.get((VAULT_SECRETS.short_name, match[0]), match[0])

    entries = {}
    for key, value in properties.entries.items():
        value = _mapped(value, lambda text: re.sub(r"(?<=\$secret\{id=)[^}]+", secret_link, text))
        declared = resource_type.properties.get(key)
        type_names = declared.refers_to if declared else ()
        if key == "parentId":
            type_names = (f"{properties.get('parentType')}s".lower(),)
        entries[key] = _reference(value, type_names, ids) if type_names else value
    return Object(entries)


def _mapped(value: Value, text: Callable[[str], str]) -> Value:
    """With each text converted and each secret withheld: not even a digest is copied."""
    if isinstance(value, Secret):
        return Withheld()
    if isinstance(value, Object):
        return Object({key: _mapped(item, text) for key, item in value.entries.items()})
    if isinstance(value, Array):
        return Array([_mapped(item, text) for item in value.items])
    return text(str(without_yaml_secrets(value))) if isinstance(value, str) else value


def _reference(value: Value, type_names: tuple[str, ...], ids: _Ids) -> Value:
    """With the sandbox's ids in an id, an object with an `id`, or a list of either."""
    if isinstance(value, Array):
        return Array([_reference(item, type_names, ids) for item in value.items])
    if isinstance(value, Object) and "id" in value.entries:
        named = f"{value.get('type')}s".lower()
        type_names = (named,) if PROVIDER + named in RESOURCE_TYPES else type_names
        return Object({**value.entries, "id": _reference(value.entries["id"], type_names, ids)})
    if "pipelines" in type_names:
        type_names += LIKE_PIPELINES
    for type_name in type_names:
        if isinstance(value, str) and (type_name, value) in ids:
            return ids[type_name, value]
    return value
