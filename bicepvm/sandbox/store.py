"""The sandbox's resources, as rows."""

import json
from collections.abc import Mapping
from typing import Any

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.tenant import Address, Stored
from bicepvm.model.plain import Plain
from bicepvm.model.strings import well_formed
from bicepvm.model.values import Object, Secret
from bicepvm.sandbox.database import DamagedError, Database
from bicepvm.sandbox.digests import Digest, decode, digest_of, encode

_SELECT = (
    "SELECT id, type, parent_id, name, name_is_secret, properties, secrets, facts FROM resources"
)


class Store:
    """Changes must be made inside `database.transaction()`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._salt = ""
        # Who is deploying: whose commits are their own, and who may see one-time outputs.
        self.caller = "you"

    @property
    def salt(self) -> str:
        """Empty while there is no file."""
        if not self._salt:
            rows = self.database.query("SELECT value FROM settings WHERE name = 'salt'")
            self._salt = rows[0][0] if rows else ""
        return self._salt

    def named(self, address: Address) -> list[Stored]:
        """Whether a name was secret when it was stored need not be what it is now."""
        name = address.name
        plain = name.reveal() if isinstance(name, Secret) else name
        rows = self.database.query(
            f"{_SELECT} WHERE type = ? AND parent_id = ? AND name IN (?, ?) ORDER BY id",
            address.type.name,
            _parent_id(address),
            well_formed(str(plain)),
            digest_of(name, self.salt),
        )
        return [
            Stored(str(row[0]), address, self._properties(row), self._json(row[7])) for row in rows
        ]

    def by_id(self, resource_id: str) -> Stored | None:
        rows = self.database.query(f"{_SELECT} WHERE id = ?", resource_id)
        return self._stored(rows[0]) if rows and str(rows[0][0]) == resource_id else None

    def all(self, resource_type: ResourceType | None = None) -> list[Stored]:
        if resource_type is None:
            rows = self.database.query(f"{_SELECT} ORDER BY id")
        else:
            rows = self.database.query(f"{_SELECT} WHERE type = ? ORDER BY id", resource_type.name)
        return [self._stored(row) for row in rows]

    def insert(self, address: Address, properties: Object) -> Stored:
        is_secret = isinstance(address.name, Secret)
        new_id = self.database.execute(
            "INSERT INTO resources (type, parent_id, name, name_is_secret, properties, secrets) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            address.type.name,
            _parent_id(address),
            digest_of(address.name, self.salt) if is_secret else well_formed(str(address.name)),
            is_secret,
            *encode(properties, self.salt),
        )
        return Stored(str(new_id), address, properties)

    def update(self, resource: Stored, properties: Object) -> Stored:
        self.database.execute(
            "UPDATE resources SET properties = ?, secrets = ? WHERE id = ?",
            *encode(properties, self.salt),
            resource.id,
        )
        return resource._replace(properties=properties)

    def set_facts(self, resource: Stored, facts: Mapping[str, Plain]) -> Stored:
        self.database.execute(
            "UPDATE resources SET facts = ? WHERE id = ?", json.dumps(dict(facts)), resource.id
        )
        return resource._replace(facts=facts)

    def record(self, kind: str, key: str) -> dict[str, Any] | None:
        rows = self.database.query("SELECT data FROM records WHERE kind = ? AND key = ?", kind, key)
        return self._json(rows[0][0]) if rows else None

    def records(self, kind: str) -> dict[str, dict[str, Any]]:
        rows = self.database.query(
            "SELECT key, data FROM records WHERE kind = ? ORDER BY rowid", kind
        )
        return {key: self._json(data) for key, data in rows}

    def put_record(self, kind: str, key: str, data: Mapping[str, object]) -> None:
        self.database.execute(
            "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (kind, key) DO UPDATE SET data = excluded.data",
            kind,
            key,
            json.dumps(dict(data)),
        )

    def drop_record(self, kind: str, key: str) -> None:
        self.database.execute("DELETE FROM records WHERE kind = ? AND key = ?", kind, key)

    def _json(self, text: str) -> dict[str, Any]:
        try:
            return {} if text == "{}" else dict(json.loads(text))
        except (ValueError, TypeError):
            raise DamagedError(self.database.path, "a record in it is damaged") from None

    def _properties(self, row: Any) -> Object:
        try:
            return decode(row[5], row[6], self.salt)
        except ValueError:
            raise DamagedError(self.database.path, f"its resource {row[0]} is damaged") from None

    def _stored(self, row: Any) -> Stored:
        resource_id, type_name, parent_id, name, name_is_secret = row[:5]
        resource_type = RESOURCE_TYPES.get(type_name)
        if resource_type is None or not 0 <= parent_id < resource_id:
            raise DamagedError(self.database.path, f"its resource {resource_id} is damaged")
        parent = self.by_id(str(parent_id)) if parent_id else None
        address = Address(
            resource_type, Digest(name, self.salt) if name_is_secret else name, parent
        )
        return Stored(str(resource_id), address, self._properties(row), self._json(row[7]))


def _parent_id(address: Address) -> int:
    return int(address.parent.id) if address.parent else 0
