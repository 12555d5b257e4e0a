"""The generic resource provider. It keeps any resource as a document, and runs no service.

A deployment and a direct request both write through `put`.
"""

import base64
import hmac
import re
import time
from typing import NamedTuple

from bicepvm.arm import ids, shapes
from bicepvm.arm.errors import ArmError, Json, bad_request
from bicepvm.arm.ids import Address, Scope
from bicepvm.arm.storage.state import State, key_of, keys_below
from bicepvm.model import kinds
from bicepvm.model.strings import lower
from bicepvm.model.values import (
    EMPTY_OBJECT,
    HIDDEN,
    HIDDEN_TEXT,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    kind_of,
    reveal_all,
    unfold,
)
from bicepvm.storage import digests

SUCCEEDED, FAILED, CANCELED = ENDED = ("Succeeded", "Failed", "Canceled")
_COLUMNS = "key, document, secrets, ready_at"
_GROUP_NAME = r"[-\w.()]{0,89}[-\w()]"


class PutResult(NamedTuple):
    """A resource after a write, and before it."""

    document: Object
    before: Object | None


def provisioning_state(document: Object) -> str:
    properties = document.get("properties")
    state = properties.get("provisioningState") if isinstance(properties, Object) else None
    return state if isinstance(state, str) else SUCCEEDED


def is_location(value: Value) -> bool:
    return isinstance(text := reveal_all(value), str) and bool(text)


def location_key(location: Value) -> str:
    """A location as it is compared: 'West Europe' is 'westeurope'."""
    return lower(str(reveal_all(location))).replace(" ", "")


class Provider:
    """The resources in the state. Each is being provisioned for `delay` seconds after a write."""

    def __init__(self, state: State, delay: float = 0) -> None:
        self._state, self._delay = state, delay
        # The state has only digests. A template may read back what this process has written.
        self._with_secrets: dict[str, tuple[tuple[str, str], Object]] = {}

    def find(self, address: Address) -> Object | None:
        rows = self._state.query(
            f"SELECT {_COLUMNS} FROM resources WHERE key = ?", key_of(address.id)
        )
        return self._document(*rows[0]) if rows else None

    def get(self, address: Address) -> Object:
        found = self.find(address)
        if found is not None:
            return found
        self.require_group(address.scope)
        where = f" under resource group '{address.scope.group}'" if address.scope.group else ""
        raise ArmError(
            404,
            "ResourceNotFound",
            f"The resource '{address.label}'{where} was not found.",
        )

    def require_group(self, scope: Scope) -> None:
        if scope.group and not self._exists(scope.id):
            raise ArmError(
                404,
                "ResourceGroupNotFound",
                f"Resource group '{scope.group}' could not be found. Create it first.",
            )

    def put(self, address: Address, body: Object) -> PutResult:
        with self._state.transaction():
            before = self.find(address)
            if not address.is_group:
                self.require_group(address.scope)
                self._require_parent(address)
            document = new_document(address, body, before)
            key, columns = key_of(address.id), digests.encode(document, self._state.salt)
            ready_at = time.time() + self._delay if self._delay and not address.is_group else 0
            self._state.execute(
                "INSERT INTO resources VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE "
                "SET document = excluded.document, secrets = excluded.secrets, "
                "ready_at = excluded.ready_at",
                *(key, key_of(_as_in_its_id(address).type), *columns, ready_at),
            )
            if document.marks & HIDDEN:
                self._with_secrets[key] = (columns, document)
        return PutResult(_in_state(document, "Creating") if ready_at else document, before)

    def patch(self, address: Address, changes: Object) -> Object:
        with self._state.transaction():
            stored = self.get(address)
            given, kept = changes.get("properties"), stored.get("properties")
            if isinstance(given, Object) and isinstance(kept, Object):
                merged = shapes.updated(kept, given.entries)
                changes = shapes.updated(changes, {"properties": merged})
            return self.put(address, shapes.updated(stored, changes.entries)).document

    def delete(self, address: Address) -> bool:
        """With its children and extensions, or all that a group holds. False if there is none."""
        key = key_of(address.id)
        with self._state.transaction():
            self.require_group(address.scope)
            existed = self._exists(key)
            self._state.execute(
                "DELETE FROM resources WHERE key = ? OR key > ? AND key < ?", key, *keys_below(key)
            )
            for gone in [k for k in self._with_secrets if f"{k}/".startswith(f"{key}/")]:
                del self._with_secrets[gone]
        return existed

    def page(
        self, holder: str, resource_type: str, after: int, most: int
    ) -> list[tuple[int, Object]]:
        """Resources with their positions. Without a type, the top-level ones of every type."""
        condition = "type = ?" if resource_type else "type != ? AND type NOT LIKE '%/%/%'"
        # The tenant's id is empty, and so the start of every other.
        below = keys_below(key_of(holder or "/providers"))
        rows = self._state.query(
            f"SELECT position, {_COLUMNS} FROM resources WHERE {condition} "
            "AND key > ? AND key < ? AND position > ? ORDER BY position LIMIT ?",
            *(key_of(resource_type or ids.GROUPS), *below, after, most),
        )
        return [(position, self._document(*row)) for position, *row in rows]

    def subscriptions(self) -> list[str]:
        """The default subscription, then those with a resource group. Any other id works too."""
        rows = self._state.query("SELECT key FROM resources WHERE type = ?", key_of(ids.GROUPS))
        used = {ids.split_scope(key)[0].subscription for (key,) in rows}
        return [ids.DEFAULT_SUBSCRIPTION, *sorted(used - {ids.DEFAULT_SUBSCRIPTION})]

    def action(self, address: Address, name: str) -> Json:
        """Answer a `list*` action. Only the root must exist, as children often come with it."""
        self.get(address.root)
        return _made_up_keys(address, name, self._state.salt)

    def _exists(self, resource_id: str) -> bool:
        return bool(self._state.query("SELECT 1 FROM resources WHERE key = ?", key_of(resource_id)))

    def _require_parent(self, address: Address) -> None:
        parent = needed_parent(address)
        if parent is not None and not self._exists(parent.id):
            raise ArmError(
                404,
                missing_parent_code(address, parent),
                f"'{address.label}' needs '{parent.label}', "
                "which was not found. Create that first.",
            )

    def _document(self, key: str, text: str, secrets: str, ready_at: float) -> Object:
        columns, document = self._with_secrets.get(key, (None, EMPTY_OBJECT))
        if columns != (text, secrets):
            try:
                document = digests.decode(
                    text, secrets, self._state.salt if secrets != "[]" else ""
                )
            except ValueError:
                raise self._state.damaged("a resource in it is damaged") from None
        return _in_state(document, "Creating") if ready_at > time.time() else document


def needed_parent(address: Address) -> Address | None:
    """The top-level resource that must exist first. Those between often exist by themselves."""
    if len(address.names) > 1:
        return address.root
    extended = None if address.holder == address.scope.id else ids.parse_address(address.holder)
    return extended.root if extended and extended.scope.group else None


def missing_parent_code(address: Address, parent: Address) -> str:
    """The error's code. To Azure, what an extension resource extends is not its parent."""
    return "ParentResourceNotFound" if parent.holder == address.holder else "ResourceNotFound"


def check_body(address: Address, body: Object) -> None:
    """Refuse a body that is wrong whatever exists. Unknown parts get the benefit of the doubt."""
    if not kind_of(body.get("properties")) & (kinds.OBJECT | kinds.NULL):
        raise bad_request("A resource's properties must be an object.")
    if not address.is_group:
        return
    name, location = address.name, body.get("location")
    if not re.fullmatch(_GROUP_NAME, name):
        raise ArmError(
            400,
            "InvalidResourceGroup",
            "A resource group's name has up to 90 letters, digits, '-', '_', '.' and parentheses, "
            "and does not end in '.'.",
        )
    if not is_location(location) and not isinstance(location, Unknown):
        raise ArmError(400, "LocationRequired", f"Resource group '{name}' needs a location.")


def _as_in_its_id(address: Address) -> Address:
    """The address that its id gives, as an extension may be declared as `…/providers/locks`."""
    is_extension = "providers" in map(lower, address.types)
    return (ids.parse_address(address.id) if is_extension else None) or address


def as_written(address: Address, body: Object, before: Object | None) -> Object:
    """The body with its id, name and type."""
    check_body(address, body)
    properties, address = unfold(body.get("properties")), _as_in_its_id(address)
    own: dict[str, Value] = {"id": address.id, "name": address.names[-1], "type": address.type}
    own |= {key: before.get(key) for key in own} if before else {}
    document = Object(own | shapes.without(body, own).entries)
    if properties is not None:
        document = shapes.updated(document, {"properties": properties})
    if before is not None and before.marks & HIDDEN:
        document = shapes.as_object(_with_secrets_of(before, document), ())
    return document


def new_document(address: Address, body: Object, before: Object | None) -> Object:
    """The document to store. To rehearse a failure, a body may ask to be Failed or Canceled."""
    document = as_written(address, body, before)
    known = before.get("location") if before and address.is_group else None
    if isinstance(known, str) and location_key(known) != location_key(body.get("location")):
        message = (
            f"Resource group '{address.name}' exists already in '{known}', and cannot be moved."
        )
        raise ArmError(409, "InvalidResourceGroupLocation", message)
    state = provisioning_state(document)
    return _in_state(document, state if state in ENDED else SUCCEEDED)


def _with_secrets_of(old: Value, new: Value) -> Value:
    """The new value with the old secrets, where a client has sent back the `***` that it read."""
    if isinstance(old, Secret) and new == HIDDEN_TEXT:
        return old
    if isinstance(old, Object) and isinstance(new, Object):
        return Object(
            {key: _with_secrets_of(old.get(key), each) for key, each in new.entries.items()}
        )
    if isinstance(old, Array) and isinstance(new, Array):
        kept = list(map(_with_secrets_of, old.items, new.items))
        return Array([*kept, *new.items[len(kept) :]])
    return new


def _in_state(document: Object, state: str) -> Object:
    return shapes.with_properties(document, {"provisioningState": state})


def _made_up_keys(address: Address, action: str, salt: str) -> Json:
    """What a `list*` action answers: keys that open nothing, under all their common names."""
    answer: Json = {"keys": []}
    for number, rank in enumerate(("primary", "secondary"), 1):
        digest = hmac.digest(salt.encode(), key_of(f"{address.id}#{number}").encode(), "sha512")
        key = base64.b64encode(digest).decode()
        answer["keys"].append({"keyName": f"key{number}", "value": key, "permissions": "FULL"})
        names = (f"key{number}", f"{rank}Key", f"{rank}MasterKey", f"{rank}SharedKey")
        answer |= dict.fromkeys(names, key)
        answer[f"{rank}ConnectionString"] = (
            f"Endpoint=sb://{address.names[0]}.servicebus.windows.net/;"
            f"SharedAccessKeyName={address.names[-1]};SharedAccessKey={key}"
        )
    if ids.same(address.type, "Microsoft.Storage/storageAccounts") and ids.same(action, "listKeys"):
        return {"keys": answer["keys"]}
    signature = "sig=" + hmac.digest(salt.encode(), key_of(address.id).encode(), "sha256").hex()
    if ids.same(action, "listCallbackUrl"):
        base = f"https://{address.names[0]}.logic.azure.com/triggers/{address.names[-1]}/invoke"
        return {"value": f"{base}?{signature}", "basePath": base, "method": "POST"}
    if lower(action) in ("listaccountsas", "listservicesas"):
        return dict.fromkeys(("accountSasToken", "serviceSasToken"), signature)
    return answer | {"keyName": address.names[-1], "value": []}
