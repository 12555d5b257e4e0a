"""Adds to a sandbox without a template: resources, and what no template can make."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from bicepvm.catalog.resource_types import (
    CHILD_PIPELINES,
    CLUSTERS,
    DEVICES,
    PIPELINES,
    STAGINGS,
    VAULT_SECRETS,
    require_type,
)
from bicepvm.catalog.schema import NameRule, ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import desired_state, requested_properties, with_secrets_as
from bicepvm.deploy.kinds.packs import OPTIONAL
from bicepvm.deploy.tenant import Address, Stored
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.budget import EvaluationError
from bicepvm.model.conformance import find_mismatch
from bicepvm.model.plain import Plain, from_plain, to_plain
from bicepvm.model.strings import well_formed
from bicepvm.model.values import EMPTY_OBJECT, Object, conceal
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.packs import AVAILABLE_PACK
from bicepvm.sandbox.behaviours.pipelines import GITOPS_LOCK
from bicepvm.sandbox.store import Store

_AGENTS = "agents"
_AGENT_FACTS = {"managedBy": "agent"}

# What a resource made in the console would have, and templates tend to read.
_DEFAULTS: dict[str, dict[str, object]] = {
    "directors": {"mode": "managed", "status": "active"},
    "pipelines": {"content": "processors: []\n"},
    "pipelines/children": {"content": "processors: []\n"},
}

_PROVIDER = "provider"
_Given = Mapping[str, object]


def describe(kind: str) -> tuple[str, str]:
    """The type and the noun of what `add` makes."""
    if kind in SURROUNDINGS:
        return kind, SURROUNDINGS[kind].noun
    resource_type = _resource_type(kind)
    return resource_type.name, "agent" if kind == _AGENTS else resource_type.noun


def _resource_type(kind: str) -> ResourceType:
    try:
        return DEVICES if kind == _AGENTS else require_type(kind)
    except InputError as error:
        others = ", ".join((_AGENTS, *SURROUNDINGS))
        raise InputError(f"{error} A sandbox also takes {others}.") from None


def add(
    store: Store,
    catalog: Catalog,
    type_name: str,
    name: str,
    parent: str | None,
    given: Mapping[str, object] | None,
    *,
    duplicate: bool = False,
) -> str:
    """Add a resource and return its id. Adding what is there already changes nothing."""
    if duplicate and describe(type_name)[0] not in (CLUSTERS.name, VAULT_SECRETS.name):
        raise InputError("Only clusters and vault secrets can share a name. Leave out --duplicate.")
    if type_name in SURROUNDINGS:
        return _add_surrounding(store, type_name, name, parent, given or {})
    resource_type, is_agent = _resource_type(type_name), type_name == _AGENTS
    if resource_type.is_action:
        raise InputError(f"{resource_type.name} is an action, which leaves nothing to add.")
    _require_name(name, resource_type.name_rule)
    defaults = {"type": "windows"} if is_agent else {}
    properties = _properties(catalog, resource_type, {**defaults, **(given or {})})
    address = Address(resource_type, name, _parent(store, resource_type, parent))
    with store.database.transaction():
        found = [] if duplicate else store.named(address)
        if found and given:
            raise InputError(
                f"The sandbox has the {resource_type.noun} '{name}' already. "
                "Change its properties by deploying a template."
            )
        if found and is_agent and found[0].facts != _AGENT_FACTS:
            raise InputError(f"The sandbox's device '{name}' is no agent. Choose another name.")
        if found:
            return found[0].id
        if resource_type is STAGINGS and address.parent is not None:
            properties = address.parent.properties
        added = store.insert(address, properties)
        return (store.set_facts(added, _AGENT_FACTS) if is_agent else added).id


def _require_name(name: str, rule: NameRule | None) -> None:
    if not name or (rule and not re.fullmatch(rule.pattern, name)):
        reason = rule.wording if rule else "it is empty"
        raise InputError(f"The name '{name}' is refused: {reason}.")


def _parent(store: Store, resource_type: ResourceType, name: str | None) -> Stored | None:
    if resource_type.parent_name is None:
        if name is not None:
            raise InputError(f"{resource_type.a_noun} has no parent. Leave out --parent.")
        return None
    if name is None:
        raise InputError(f"{resource_type.a_noun} belongs to a pipeline. Name it with --parent.")
    return find_pipeline(store, name)


def _properties(
    catalog: Catalog, resource_type: ResourceType, given: Mapping[str, object]
) -> Object:
    try:
        requested = requested_properties(resource_type, from_plain(given))
    except EvaluationError as error:
        raise InputError(f"The properties cannot be used. {error}") from None
    assert requested is not None
    for key, value in requested.entries.items():
        declared = resource_type.find(key)
        if declared is None and not resource_type.open_body:
            hint = did_you_mean(close_matches(key, resource_type.properties))
            raise InputError(f"{resource_type.a_noun} has no property '{key}'.{hint}")
        if declared and value is not None and (problem := find_mismatch(value, declared.type)):
            raise InputError(f"{resource_type.a_noun} refuses this: {problem.text((key,))}.")
    defaults = from_plain(_DEFAULTS.get(resource_type.short_name, {}))
    assert isinstance(defaults, Object)
    state = desired_state(
        catalog, resource_type, Object(defaults.entries | requested.entries), EMPTY_OBJECT
    )
    return with_secrets_as(catalog, resource_type, state, conceal)


class Surrounding(NamedTuple):
    """What no template can make. `takes` has each property's Python type; `add` returns the id."""

    noun: str
    takes: Mapping[str, type]
    add: Callable[[Store, str, Stored | None, _Given], str]


def find_pipeline(store: Store, name: str) -> Stored:
    found = store.first(Address(PIPELINES, name))
    if found is None:
        raise InputError(f"The sandbox has no pipeline '{name}'. Add that first.")
    return found


def _add_surrounding(store: Store, kind: str, name: str, parent: str | None, given: _Given) -> str:
    noun, takes, make = SURROUNDINGS[kind]
    _require_name(name, None)
    if parent is not None and kind != "commits":
        raise InputError(f"The {noun} has no parent. Leave out --parent.")
    for key, value in given.items():
        if key not in takes:
            known = ", ".join(takes) or "none"
            raise InputError(f"The {noun} has no property '{key}'. It has {known}.")
        items = value if isinstance(value, list) else []
        if not isinstance(value, takes[key]) or not all(isinstance(x, str) for x in items):
            wanted = {str: "a string", bool: "true or false", list: "a list of strings"}
            raise InputError(f"The {noun}'s '{key}' must be {wanted[takes[key]]}.")
    pipeline = None if parent is None else find_pipeline(store, parent)
    return make(store, well_formed(name), pipeline, given)


def list_surroundings(store: Store) -> list[dict[str, Plain]]:
    """Each as `{id, type, name, parent, properties}`."""
    rows: list[tuple[str, str, Plain, Plain, dict[str, Plain]]] = [
        (key, "providers", data["name"], None, {"type": data["type"]})
        for key, data in store.records(_PROVIDER).items()
    ]
    rows += [
        (key, "available-packs", key, None, data)
        for key, data in store.records(AVAILABLE_PACK).items()
    ]
    rows += [
        (each.id, "gitops-locks", to_plain(each.address.name), None, {})
        for each in map(store.by_id, store.records(GITOPS_LOCK))
        if each is not None
    ]
    shown = ("status", "author", "stale", "stage")
    rows += [
        (each["id"], "commits", each["name"], each["parent"], {key: each[key] for key in shown})
        for each in commits.all_commits(store)
    ]
    return [dict(zip(("id", "type", "name", "parent", "properties"), r, strict=True)) for r in rows]


def _provider(store: Store, name: str, parent: Stored | None, given: _Given) -> str:
    with store.database.transaction():
        for key, data in store.records(_PROVIDER).items():
            if data["name"] == name:
                if given.get("type", data["type"]) != data["type"]:
                    raise InputError(
                        f"The sandbox has the provider '{name}' already, of type "
                        f"'{data['type']}'. Choose another name."
                    )
                return key
        key = store.new_id()
        store.put_record(_PROVIDER, key, {"name": name, "type": given.get("type", "local")})
        return key


def _available_pack(store: Store, name: str, parent: Stored | None, given: _Given) -> str:
    with store.database.transaction():
        known = store.record(AVAILABLE_PACK, name) or {}
        store.put_record(AVAILABLE_PACK, name, {**known, **given})
    return name


def _lock(store: Store, name: str, parent: Stored | None, given: _Given) -> str:
    pipeline = find_pipeline(store, name)
    with store.database.transaction():
        store.put_record(GITOPS_LOCK, pipeline.id, {})
    return pipeline.id


def _commit(store: Store, name: str, parent: Stored | None, given: _Given) -> str:
    address = Address(CHILD_PIPELINES if parent else PIPELINES, name, parent)
    _require_name(name, address.type.name_rule)
    details = {"author": store.caller, "stale": False, **given}
    with store.database.transaction():
        alike = (c for c in commits.pending(store, address) if details.items() <= c.items())
        commit = next(alike, None) or commits.add(store, address, commits.PENDING, **details)
    return str(commit["id"])


SURROUNDINGS = {
    "providers": Surrounding("vault provider", {"type": str}, _provider),
    "available-packs": Surrounding("available pack", {OPTIONAL: list}, _available_pack),
    "commits": Surrounding("pending commit", {"author": str, "stale": bool}, _commit),
    "gitops-locks": Surrounding("GitOps lock", {}, _lock),
}
