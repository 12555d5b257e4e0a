"""The commits through which pipelines change. They are records, and hold no secret."""

from typing import Any

from bicepvm.deploy.kinds.pipelines import names_clone
from bicepvm.deploy.tenant import Address
from bicepvm.model.plain import to_plain
from bicepvm.model.values import Object
from bicepvm.sandbox.store import Store
from bicepvm.storage.digests import digest_of, encode, stored_digest

Commit = dict[str, Any]

PENDING, MERGED, REJECTED = "pending", "merged", "rejected"
_COMMIT = "commit"
# The ids of the pending commits of one pipeline or child, so that a lookup reads no others.
_WAITING = "pendingCommits"


def all_commits(store: Store) -> list[Commit]:
    return list(store.records(_COMMIT).values())


def pending(store: Store, address: Address) -> list[Commit]:
    waiting = store.record(_WAITING, _key(store, address)) or {}
    commits = (store.record(_COMMIT, each) for each in waiting.get("ids", ()))
    return [each for each in commits if each is not None]


def fingerprint(store: Store, properties: Object) -> str:
    return digest_of("".join(encode(properties, store.salt)), store.salt)


def add(store: Store, address: Address, status: str, **details: object) -> Commit:
    """Record a new commit. `details`: `author`, `stale`, `resourceId`, `fingerprint`."""
    number = (store.record("counter", _COMMIT) or {}).get("last", 0) + 1
    store.put_record("counter", _COMMIT, {"last": number})
    pipeline = address.parent.address if address.parent else address
    commit: Commit = {
        "id": str(number),
        "name": to_plain(address.name),
        "parent": to_plain(pipeline.name) if address.parent else None,
        "stage": "staging" if names_clone(pipeline) else "main",
        "author": store.caller,
        "stale": False,
        **details,
    }
    save(store, address, commit | {"status": status})
    return commit


def merge(store: Store, address: Address) -> None:
    """Record a change that has gone live. What is still pending on it is stale from now on."""
    for commit in pending(store, address):
        save(store, address, commit | {"stale": True})
    add(store, address, MERGED)


def save(store: Store, address: Address, commit: Commit) -> None:
    store.put_record(_COMMIT, commit["id"], commit)
    key = _key(store, address)
    ids = [each["id"] for each in pending(store, address) if each["status"] == PENDING]
    if commit["status"] == PENDING and commit["id"] not in ids:
        ids.append(commit["id"])
    if ids:
        store.put_record(_WAITING, key, {"ids": ids})
    else:
        store.drop_record(_WAITING, key)


def _key(store: Store, address: Address) -> str:
    lineage = [address, address.parent.address] if address.parent else [address]
    return "/".join(
        stored_digest(each.name, store.salt) + ("@staging" if names_clone(each) else "")
        for each in lineage
    )
