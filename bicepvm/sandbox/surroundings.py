"""What a tenant has and no template can make: `sandbox add` makes it, `sandbox list` shows it."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.deploy.kinds.packs import OPTIONAL
from bicepvm.deploy.tenant import Address, Stored
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.strings import well_formed
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.packs import AVAILABLE_PACK
from bicepvm.sandbox.behaviours.stagings import GITOPS_LOCK
from bicepvm.sandbox.store import Store

_PROVIDER = "provider"
_Given = Mapping[str, object]


class Surrounding(NamedTuple):
    """One kind of them. `takes` has each property's Python type, and `add` returns the id."""

    noun: str
    takes: Mapping[str, type]
    add: Callable[[Store, str, Stored | None, _Given], str]


def find_pipeline(store: Store, name: str) -> Stored:
    found = store.named(Address(PIPELINES, name))
    if not found:
        raise InputError(f"The sandbox has no pipeline '{name}'. Add that first.")
    return found[0]


def add(store: Store, kind: str, name: str, parent: str | None, given: _Given) -> str:
    noun, takes, make = SURROUNDINGS[kind]
    if not name:
        raise InputError("The name '' is refused: it is empty.")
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


def listed(store: Store) -> list[dict[str, Plain]]:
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
    rule = address.type.name_rule
    if rule and not re.fullmatch(rule.pattern, name):
        raise InputError(f"The name '{name}' is refused: {rule.wording}.")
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
