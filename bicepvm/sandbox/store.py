"""The sandbox's resources, as rows."""

import json
from collections.abc import Mapping
from ipaddress import IPv4Address
from typing import Any

from bicepvm.catalog.resource_types import CHILD_PIPELINES, DIRECTORS, PIPELINES, RESOURCE_TYPES
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.claims import Claim, Id, claims_of, text_of
from bicepvm.deploy.tenant import Address, Stored, Write
from bicepvm.model.plain import Plain
from bicepvm.model.strings import well_formed
from bicepvm.model.values import EMPTY_OBJECT, Object, Secret
from bicepvm.storage.database import Database
from bicepvm.storage.digests import Digest, decode, digest_of, encode, stored_digest

_SELECT = (
    "SELECT id, type, parent_id, name, name_is_secret, properties, secrets, facts FROM resources"
)


class Store:
    """Reads and writes resources and records. Change them inside `database.transaction()`."""

    def __init__(self, database: Database, caller: str) -> None:
        self.database = database
        self._salt = ""
        # Who is deploying: whose commits are their own, and who may see one-time outputs.
        self.caller = caller

    @property
    def salt(self) -> str:
        """The salt of the digests. Empty while there is no file."""
        if not self._salt:
            rows = self.database.query("SELECT value FROM settings WHERE name = 'salt'")
            self._salt = rows[0][0] if rows else ""
        return self._salt

    def named(self, address: Address) -> list[Stored]:
        """The resources at this address, whether or not their name was stored as a secret."""
        if not self.salt:
            return []
        name = address.name
        plain = name.reveal() if isinstance(name, Secret) else name
        rows = self.database.query(
            f"{_SELECT} WHERE type = ? AND parent_id = ? AND name IN (?, ?) ORDER BY id",
            address.type.name,
            _parent_id(address),
            well_formed(str(plain)),
            digest_of(name, self.salt),
        )
        return [self._stored_at(address, row) for row in rows]

    def first(self, address: Address) -> Stored | None:
        return next(iter(self.named(address)), None)

    def by_id(self, resource_id: str) -> Stored | None:
        rows = self.database.query(f"{_SELECT} WHERE id = ?", resource_id)
        return self._stored(rows[0]) if rows and str(rows[0][0]) == resource_id else None

    def of_type(self, resource_type: ResourceType, resource_id: Id) -> Stored | None:
        found = self.by_id(well_formed(resource_id)) if isinstance(resource_id, str) else None
        return found if found and found.address.type is resource_type else None

    def holders(self, resource_type: ResourceType, claim: Claim) -> list[Stored]:
        return self.claiming(resource_type, text_of(claim) or "")

    def claiming(self, resource_type: ResourceType, claim: str) -> list[Stored]:
        self._index_older_resources()
        # CROSS JOIN makes SQLite start from the claim rather than from the type.
        rows = self.database.query(
            f"{_SELECT.replace('FROM', 'FROM claims CROSS JOIN')} "
            "WHERE claim = ? AND id = resource_id AND type = ?",
            claim,
            resource_type.name,
        )
        return [self._stored(row) for row in rows]

    def provider_type(self, provider_id: str) -> str | None:
        provider = self.record("provider", well_formed(provider_id))
        return str(provider.get("type")) if provider else None

    def all(self, resource_type: ResourceType | None = None) -> list[Stored]:
        if resource_type is None:
            return self._select("")
        return self._select("WHERE type = ?", resource_type.name)

    def children(self, parent: Stored) -> list[Stored]:
        return self._select("WHERE type = ? AND parent_id = ?", CHILD_PIPELINES.name, parent.id)

    def put(self, write: Write) -> Stored:
        """Create the resource, or update the current one."""
        if write.current is None:
            return self.insert(write.address, write.properties)
        return self.update(write.current, write.properties)

    def insert(self, address: Address, properties: Object, with_id: str | None = None) -> Stored:
        is_secret = isinstance(address.name, Secret)
        new_id = self.database.execute(
            "INSERT INTO resources "
            "(id, type, parent_id, name, name_is_secret, properties, secrets) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            with_id,
            address.type.name,
            _parent_id(address),
            digest_of(address.name, self.salt) if is_secret else well_formed(str(address.name)),
            is_secret,
            *encode(properties, self.salt),
        )
        return self._index(Stored(str(new_id), address, properties))

    def update(self, resource: Stored, properties: Object) -> Stored:
        self.database.execute(
            "UPDATE resources SET properties = ?, secrets = ? WHERE id = ?",
            *encode(properties, self.salt),
            resource.id,
        )
        return self._index(resource._replace(properties=properties))

    def mentioning(self, text: str) -> list[Stored]:
        """The resources whose properties, as JSON, hold this text."""
        return self._select("WHERE instr(properties, ?)", text)

    def new_id(self) -> str:
        """An id that no resource has or will get."""
        placeholder = self.insert(Address(PIPELINES, ""), EMPTY_OBJECT)
        self.remove(placeholder)
        return placeholder.id

    def remove(self, resource: Stored) -> None:
        self.database.execute("DELETE FROM resources WHERE id = ?", resource.id)
        self.database.execute("DELETE FROM claims WHERE resource_id = ?", resource.id)

    def clear(self, kept_kind: str) -> None:
        """Every resource goes, and every record of another kind."""
        self.database.execute("DELETE FROM resources")
        self.database.execute("DELETE FROM claims")
        self.database.execute("DELETE FROM owners")
        self.database.execute("DELETE FROM records WHERE kind != ?", kept_kind)

    def move_children(self, source: Stored, parent: Stored) -> None:
        """Move children to `parent`. One whose name is taken there updates that child."""
        by_name: dict[str, Stored] = {}
        for each in self.children(parent):
            by_name.setdefault(stored_digest(each.address.name, self.salt), each)
        for child in self.children(source):
            existing = by_name.setdefault(stored_digest(child.address.name, self.salt), child)
            if existing is not child:
                self.update(existing, child.properties)
                self.remove(child)
            else:
                self.database.execute(
                    "UPDATE resources SET parent_id = ? WHERE id = ?", parent.id, child.id
                )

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
            "INSERT INTO records VALUES (?, ?, ?) "
            "ON CONFLICT (kind, key) DO UPDATE SET data = excluded.data",
            kind,
            key,
            json.dumps(dict(data)),
        )

    def drop_record(self, kind: str, key: str) -> None:
        self.database.execute("DELETE FROM records WHERE kind = ? AND key = ?", kind, key)

    def _select(self, condition: str, *arguments: object) -> list[Stored]:
        rows = self.database.query(f"{_SELECT} {condition} ORDER BY id", *arguments)
        return [self._stored(row) for row in rows]

    def _index(self, resource: Stored) -> Stored:
        self.database.execute("DELETE FROM claims WHERE resource_id = ?", resource.id)
        for claim in claims_of(resource.address.type, resource.properties):
            self.database.execute("INSERT INTO claims VALUES (?, ?)", text_of(claim), resource.id)
        return resource

    def _index_older_resources(self) -> None:
        if not self.database.query("SELECT 1 FROM settings WHERE name = 'claims'"):
            return
        with self.database.transaction():
            for resource in self.all():
                self._index(resource)
            self.database.execute("DELETE FROM settings WHERE name = 'claims'")

    def _json(self, text: str) -> dict[str, Any]:
        try:
            return dict(json.loads(text))
        except (ValueError, TypeError):
            raise self.database.damaged("a record in it is damaged") from None

    def _stored(self, row: Any) -> Stored:
        resource_id, type_name, parent_id, name, name_is_secret = row[:5]
        resource_type = RESOURCE_TYPES.get(type_name)
        if resource_type is None or not 0 <= parent_id < resource_id:
            raise self.database.damaged(f"its resource {resource_id} is damaged")
        parent = self.by_id(str(parent_id)) if parent_id else None
        address = Address(
            resource_type, Digest(name, self.salt) if name_is_secret else name, parent
        )
        return self._stored_at(address, row)

    def _stored_at(self, address: Address, row: Any) -> Stored:
        try:
            properties = decode(row[5], row[6], self.salt)
        except ValueError:
            raise self.database.damaged(f"its resource {row[0]} is damaged") from None
        facts = self._json(row[7])
        if address.type is DIRECTORS:
            # A real director reports its address; this one gets a private one of its own.
            facts.setdefault("address", str(IPv4Address("10.0.0.0") + row[0] % 2**24))
        return Stored(str(row[0]), address, properties, facts)


def _parent_id(address: Address) -> int:
    return int(address.parent.id) if address.parent else 0
