"""Clusters: each member gets an address and a port."""

from bicepvm.catalog.resource_types import DIRECTORS
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.kinds.claims import items_of
from bicepvm.deploy.kinds.kind import Planning
from bicepvm.deploy.kinds.references import Referring
from bicepvm.deploy.tenant import is_stored_as
from bicepvm.model import types
from bicepvm.model.values import (
    EMPTY_OBJECT,
    RUNTIME,
    Array,
    Object,
    Unknown,
    Value,
    reveal_all,
)

_MEMBER_PORT = 8081


class Clusters(Referring):
    def desired(self, planning: Planning, result: Assessment, requested: Object) -> Object:
        state = super().desired(planning, result, requested)
        members = items_of(state.get("directors"))
        if not members or requested.get("directors") is None:
            return state
        stored = result.current.properties.get("directors") if result.current else None
        completed = Array([_completed(planning, each, stored) for each in members])
        return Object(state.entries | {"directors": completed})


def _completed(planning: Planning, member: Value, stored: Value) -> Value:
    if not isinstance(member, Object):
        return member
    member_id = member.get("id")
    own = _stored_member(member_id, stored)
    address = member.get("ipAddress") or own.get("ipAddress") or _address(planning, member_id)
    port = member.get("port") or own.get("port") or _MEMBER_PORT
    entries = dict(member.entries)
    for key, value in (("ipAddress", address), ("port", port)):
        if value is not None:
            entries[member.spelling(key) or key] = value
    return Object(entries)


def _stored_member(member_id: Value, stored: Value) -> Object:
    if isinstance(member_id, Unknown):
        return EMPTY_OBJECT
    for each in items_of(stored):
        if isinstance(each, Object) and is_stored_as(member_id, each.get("id")):
            return each
    return EMPTY_OBJECT


def _address(planning: Planning, director_id: Value) -> Value:
    director_id = reveal_all(director_id)
    if isinstance(director_id, Unknown):
        return Unknown(types.STRING, director_id.cause, RUNTIME)
    director = planning.ledger.by_id(DIRECTORS, str(director_id))
    address = director.facts.get("address") if director else None
    return address if isinstance(address, str) else None
