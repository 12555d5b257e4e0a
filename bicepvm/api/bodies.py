"""A resource as JSON on the wire, in both directions. The client and the emulator share it."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.api.profile import WireProfile
from bicepvm.catalog.resource_types import CHILD_PIPELINES
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import with_secrets_as
from bicepvm.deploy.tenant import Address, Stored, Withheld, Write
from bicepvm.functions.json_text import parse_json
from bicepvm.model.budget import Budget, BudgetExhaustedError, EvaluationError
from bicepvm.model.plain import Plain, from_plain, to_plain
from bicepvm.model.values import HIDDEN_TEXT, Array, Object, Secret, Value

_INNER = "properties"


class ShapeError(ValueError):
    """A body is not as the profile says. The message names the field and never quotes a value."""


class Received(NamedTuple):
    """A resource as it was read from the wire. `id` is empty in a request."""

    id: str
    name: str
    parent_id: str | None
    properties: Object
    facts: Mapping[str, Plain]


def _on_the_wire(value: Value, *, reveal: bool) -> Plain:
    """Return a value as JSON. A secret is empty unless revealed, which keeps the stored one."""
    if isinstance(value, Secret):
        is_sent = reveal and not isinstance(value, Withheld)
        return _on_the_wire(value.reveal(), reveal=True) if is_sent else ""
    if isinstance(value, Object):
        return {key: _on_the_wire(item, reveal=reveal) for key, item in value.entries.items()}
    if isinstance(value, Array):
        return [_on_the_wire(item, reveal=reveal) for item in value.items]
    return to_plain(value)


def _body(
    profile: WireProfile, address: Address, properties: Object, *, reveal: bool
) -> dict[str, Plain]:
    body = {key: _on_the_wire(item, reveal=reveal) for key, item in properties.entries.items()}
    if _INNER in address.type.properties and _INNER in body:
        body[profile.field("resource.settings")] = json.dumps(body.pop(_INNER))
    body[profile.field("resource.name")] = _on_the_wire(address.name, reveal=reveal) or HIDDEN_TEXT
    return body


def directing_address(write: Write) -> Address:
    """The address whose directives apply.

    A child's id alone does not tell the clone's child from the main one, nor ask for a review.
    """
    address = write.address
    return address.parent.address if address.type is CHILD_PIPELINES and address.parent else address


def request_body(profile: WireProfile, write: Write) -> dict[str, Plain]:
    """Return the body of a write. It holds secrets in the clear: send it, and never log it."""
    state = Object(write.properties.entries | directing_address(write).directives.entries)
    return _body(profile, write.address, state, reveal=True)


def reply_body(profile: WireProfile, resource: Stored) -> dict[str, Plain]:
    address = resource.address
    body = _body(profile, address, resource.properties, reveal=False)
    body[profile.field("resource.id")] = resource.id
    if address.parent is not None:
        body[profile.field("resource.parent")] = address.parent.id
    if resource.facts:
        body[profile.field("resource.facts")] = dict(resource.facts)
    return body


def read_request(profile: WireProfile, resource_type: ResourceType, body: object) -> Received:
    """Read the body of a write, whose secrets are still plain. Raises `ShapeError`."""
    fields = _fields(body)
    name = _text(fields, profile.field("resource.name"))
    return Received("", name, None, _properties(profile, resource_type, fields), {})


def read_reply(
    catalog: Catalog, profile: WireProfile, resource_type: ResourceType, body: object
) -> Received:
    """Read a resource, with each secret `Withheld` even if it was sent. Raises `ShapeError`."""
    fields = _fields(body)
    resource_id = _text(fields, profile.field("resource.id"))
    name = _text(fields, profile.field("resource.name"))
    parent_id = None
    if resource_type.parent_name:
        parent_id = _text(fields, profile.field("resource.parent"))
    facts = fields.pop(profile.field("resource.facts"), None) or {}
    if not isinstance(facts, dict):
        raise ShapeError(f"its '{profile.field('resource.facts')}' is not an object")
    properties = _properties(profile, resource_type, fields)
    withheld = with_secrets_as(catalog, resource_type, properties, lambda secret: Withheld())
    return Received(resource_id, name, parent_id, withheld, facts)


def _fields(body: object) -> dict[str, object]:
    if not isinstance(body, dict):
        raise ShapeError("a resource is not a JSON object")
    return dict(body)


def _text(fields: dict[str, object], key: str) -> str:
    value = fields.pop(key, None)
    if type(value) not in (str, int) or value == "":
        raise ShapeError(f"a resource has no '{key}' that is text")
    return str(value)


def _properties(
    profile: WireProfile, resource_type: ResourceType, fields: dict[str, object]
) -> Object:
    key = profile.field("resource.settings")
    inner = fields.pop(key, None) if _INNER in resource_type.properties else None
    try:
        entries = {name: from_plain(item) for name, item in fields.items() if item is not None}
        if inner in (None, ""):
            return Object(entries)
        is_json = isinstance(inner, str)
        entries[_INNER] = parse_json(str(inner), Budget()) if is_json else from_plain(inner)
    except (EvaluationError, BudgetExhaustedError) as error:
        raise ShapeError(f"a resource's properties cannot be read. {error}".rstrip(". ")) from None
    if not isinstance(entries[_INNER], Object):
        raise ShapeError(f"a resource's '{key}' does not hold a JSON object")
    return Object(entries)
