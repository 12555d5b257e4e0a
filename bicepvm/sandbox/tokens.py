"""The bearer tokens that `bicepvm serve` accepts. Only their hashes are kept."""

import hashlib
import secrets
from typing import NamedTuple

from bicepvm.deploy.access.permissions import permissions_of
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.model.strings import well_formed
from bicepvm.sandbox.store import Store

TOKEN = "token"


class Holder(NamedTuple):
    """Whose a token is."""

    role: str
    caller: str


def mint(store: Store, role: str, caller: str | None = None) -> str:
    """Make a token. Without `caller`, it is a caller of its own. Raises `InputError`."""
    permissions_of(role)
    if caller == "":
        raise InputError("The caller's name is empty. Give one, or leave out --caller.")
    token = f"bvm_{secrets.token_urlsafe(32)}"
    with store.database.transaction():
        caller = well_formed(caller or f"token {len(store.records(TOKEN)) + 1}")
        store.put_record(TOKEN, _hashed(token), Holder(role, caller)._asdict())
    return token


def holder_of(store: Store, token: str) -> Holder | None:
    found = store.record(TOKEN, _hashed(token))
    return Holder(found["role"], found["caller"]) if found else None


def any_minted(store: Store) -> bool:
    return bool(store.records(TOKEN))


def _hashed(token: str) -> str:
    # 256 random bits cannot be guessed, so neither a salt nor a slow hash would add anything.
    return hashlib.sha256(token.encode()).hexdigest()
