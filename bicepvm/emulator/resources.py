"""The routes of each resource type: list, get, create, update and run."""

import re
from collections.abc import Iterator
from functools import cached_property, partial

from bicepvm.api.bodies import read_request, reply_body
from bicepvm.catalog import resource_types as types
from bicepvm.catalog.resource_types import PIPELINES, STAGINGS
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.access.permissions import COMMIT_MERGE, read_permission
from bicepvm.deploy.desired import (
    desired_state,
    requested_properties,
    with_plain_secrets_hidden,
    with_secrets_as,
)
from bicepvm.deploy.diff import Sameness
from bicepvm.deploy.kinds.claims import claims_of
from bicepvm.deploy.kinds.pipelines import CLONE_KEPT, OWN_PENDING, THE_CLONE, names_clone
from bicepvm.deploy.kinds.quick_routes import already_connected, proper_name
from bicepvm.deploy.tenant import Address, OperationError, Stored, Withheld, Write
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.emulator import openapi
from bicepvm.emulator.addresses import DIRECTIVES, TAKE_DIRECTIVES, by_id, directives_of, parent_of
from bicepvm.emulator.endpoint import (
    PROFILE,
    ApiError,
    Call,
    Endpoint,
    page,
    require_access,
    wire_name,
)
from bicepvm.emulator.openapi import PAGE_QUERY, page_schema
from bicepvm.model.conformance import brief, find_mismatch
from bicepvm.model.values import EMPTY_OBJECT, HIDDEN_TEXT, Array, Object, Value, conceal
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.pipelines import GITOPS_LOCK, why_clone_stays


def _list(resource_type: ResourceType, call: Call) -> object:
    """A page of resources. A clone's own children are listed too, under the clone's id."""
    require_access(call, resource_type)
    return page(call, call.sandbox.store.all(resource_type), _ResourceView(call).body)


def _get(resource_type: ResourceType, call: Call) -> object:
    require_access(call, resource_type)
    return _ResourceView(call).body(by_id(call, resource_type, directives_of(call, resource_type)))


def _create(resource_type: ResourceType, call: Call) -> object:
    name, given, directives = _request(call, resource_type, "CREATE")
    rule = resource_type.name_rule
    if rule and not re.fullmatch(rule.pattern, name):
        raise _invalid(f"The name is refused: {rule.wording}.")
    state = _new_state(call.catalog, resource_type, given, None)
    with call.sandbox.store.database.transaction():
        parent = parent_of(call, resource_type, directives)
        address = Address(resource_type, name, parent, EMPTY_OBJECT if parent else directives)
        _require_new(call, address, state)
        return _write(call, Write(address, state, None))


def _require_new(call: Call, address: Address, state: Object) -> None:
    store = call.sandbox.store
    if address.type is types.QUICK_ROUTES:
        # Its ends tell it from another, not its name.
        for edge in claims_of(address.type, state):
            if store.holders(address.type, edge):
                raise already_connected(proper_name(edge, store.of_type))
    elif not address.type.is_action and (found := call.sandbox.find(address)):
        message = f"The {address.type.noun} with id {found.id} has this name. Update that one."
        raise ApiError(409, "RESOURCE_ALREADY_EXISTS", message)


def _update(resource_type: ResourceType, call: Call) -> object:
    name, given, directives = _request(call, resource_type, "EDIT")
    with call.sandbox.store.database.transaction():
        current = with_plain_secrets_hidden(call.catalog, by_id(call, resource_type, directives))
        known = current.address.name
        is_label = resource_type is types.QUICK_ROUTES or not isinstance(known, str)
        if not is_label and name not in (known, HIDDEN_TEXT):
            raise _invalid(f"{resource_type.a_noun} cannot be renamed. Send the name that it has.")
        if resource_type is types.STAGINGS:
            current = current._replace(properties=EMPTY_OBJECT)
        state = _new_state(call.catalog, resource_type, given, current)
        return _write(call, Write(current.address, state, current))


def _request(call: Call, resource_type: ResourceType, action: str) -> tuple[str, Object, Object]:
    """The name, the properties and the directives, once the caller is found to be allowed."""
    require_access(call, resource_type, read_permission(resource_type).replace("READ", action))
    received = read_request(PROFILE, resource_type, call.body)
    given = received.properties
    directives = directives_of(call, resource_type, given)
    if resource_type in TAKE_DIRECTIVES:
        given = Object({k: v for k, v in given.entries.items() if k.lower() not in DIRECTIVES})
        if directives.get("review") is not True:
            require_access(call, resource_type, COMMIT_MERGE)
    elif resource_type is types.SYNCS and given.get("endStaging") is True:
        require_access(call, resource_type, "PIPELINE_DELETE")
    elif resource_type is types.PACKS:
        require_access(call, resource_type, "PIPELINE_CREATE")
    return received.name, given, directives


def _write(call: Call, write: Write) -> object:
    outcome = call.sandbox.write(write)
    return {
        wire_name("write.resource"): reply_body(PROFILE, outcome.resource),
        wire_name("write.warnings"): list(outcome.warnings),
        wire_name("write.outputs"): dict(outcome.outputs or {}),
    }


def _invalid(message: str) -> OperationError:
    return OperationError(operation_codes.TEMPLATE_INVALID.id, message)


def _new_state(
    catalog: Catalog, resource_type: ResourceType, given: Object, current: Stored | None
) -> Object:
    """The whole state to store, with its secrets concealed. Raises `OperationError`."""
    stored = current.properties if current else EMPTY_OBJECT
    requested = requested_properties(resource_type, _with_blanks_withheld(given, stored))
    assert requested is not None
    if requested.get("type") is None and stored.get("type") is not None:
        # Which settings are secret depends on it.
        requested = Object(requested.entries | {"type": stored.get("type")})
    # Concealed first, so that no message below can quote one.
    requested = with_secrets_as(catalog, resource_type, requested, _concealed)
    _require_fit(resource_type, requested)
    if current is None and (missing := resource_type.missing_to_create(requested)):
        raise _invalid(f"{resource_type.a_noun} cannot be created without '{missing[0]}'.")
    dropped: dict[str, Value] = {
        key: None
        for key, value in stored.entries.items()
        if requested.spelling(key) is None and not isinstance(value, Withheld)
    }
    state = desired_state(catalog, resource_type, Object(requested.entries | dropped), stored)
    _require_fixed_kept(resource_type, stored, state)
    return state


def _concealed(value: Value) -> Value:
    return value if isinstance(value, Withheld) else conceal(value)


def _with_blanks_withheld(new: Value, old: Value) -> Value:
    """A secure value in an ordinary property is read as empty too, and may be sent back so."""
    if new == "" and isinstance(old, Withheld):
        return Withheld()
    if isinstance(new, Object) and isinstance(old, Object) and old.marks:
        return Object({k: _with_blanks_withheld(v, old.get(k)) for k, v in new.entries.items()})
    if isinstance(new, Array) and isinstance(old, Array) and old.marks:
        pairs = map(_with_blanks_withheld, new.items, old.items)
        return Array([*pairs, *new.items[len(old.items) :]])
    return new


def _require_fit(resource_type: ResourceType, requested: Object) -> None:
    noun = resource_type.a_noun
    for key, value in requested.entries.items():
        declared = resource_type.find(key)
        if declared is None and not resource_type.open_body:
            hint = did_you_mean(close_matches(key, resource_type.properties))
            raise _invalid(f"{noun} has no property {brief(key)}.{hint}")
        if declared is None or isinstance(value, Withheld):
            continue
        if problem := find_mismatch(value, declared.type):
            raise _invalid(f"{noun} refuses this: {problem.text((key,))}.")
    for key, declared in resource_type.properties.items():
        if declared.required and requested.get(key) is None:
            raise _invalid(f"{noun} needs '{key}'.")


def _require_fixed_kept(resource_type: ResourceType, stored: Object, state: Object) -> None:
    for key, declared in resource_type.properties.items():
        old, new = stored.get(key), state.get(key)
        if declared.create_only and old is not None and not Sameness().is_same(old, new):
            raise _invalid(
                f"'{key}' is fixed once the {resource_type.noun} is created. Leave it as it is."
            )


class _ResourceView:
    """Renders resources. One serves a whole page, so that the sandbox is searched only once."""

    def __init__(self, call: Call) -> None:
        self._catalog = call.catalog
        self._store = call.sandbox.store

    def body(self, resource: Stored) -> object:
        resource = with_plain_secrets_hidden(self._catalog, resource)
        address, facts = resource.address, dict(resource.facts)
        if address.type is STAGINGS:
            resource = resource._replace(properties=EMPTY_OBJECT)
        if address.type in TAKE_DIRECTIVES and (own := self._own_pending(address)):
            facts[OWN_PENDING] = own
        if self._may_keep_clone(resource) and (refusal := why_clone_stays(self._store, resource)):
            facts[CLONE_KEPT] = refusal.message
        return reply_body(PROFILE, resource._replace(facts=facts))

    def _own_pending(self, address: Address) -> int:
        parent = address.parent
        if parent is not None and (main := parent.address.parent):
            # The parent is a staging's row, and commits know it as the clone that it is.
            clone = parent._replace(address=main.address._replace(directives=THE_CLONE))
            address = address._replace(parent=clone)
        waiting = commits.pending(self._store, address)
        return sum(each["author"] == self._store.caller for each in waiting)

    def _may_keep_clone(self, resource: Stored) -> bool:
        if resource.address.type is not PIPELINES or names_clone(resource.address):
            return False
        is_named = f"{resource.address.name}_staging" in self._calls_of_clones
        return is_named or resource.id in self._staged_or_locked

    @cached_property
    def _staged_or_locked(self) -> set[str]:
        mains = (each.address.parent for each in self._store.all(STAGINGS))
        return {*(each.id for each in mains if each), *self._store.records(GITOPS_LOCK)}

    @cached_property
    def _calls_of_clones(self) -> str:
        callers = self._store.mentioning("_staging")
        return "\n".join(str(each.properties.get("content")) for each in callers)


def _endpoints(of: ResourceType) -> Iterator[Endpoint]:
    request, reply = openapi.request_schema(of), openapi.reply_schema(of)
    written = openapi.written_schema(of)
    query = openapi.DIRECTIVE_QUERY if of in TAKE_DIRECTIVES else {}
    if of.is_action:
        yield Endpoint(f"{of.short_name}.run", partial(_create, of), request, written)
        return
    yield Endpoint(
        f"{of.short_name}.list", partial(_list, of), None, page_schema(reply), query=PAGE_QUERY
    )
    yield Endpoint(f"{of.short_name}.get", partial(_get, of), None, reply, query=query)
    yield Endpoint(f"{of.short_name}.create", partial(_create, of), request, written, 201, query)
    yield Endpoint(f"{of.short_name}.update", partial(_update, of), request, written, query=query)


ENDPOINTS = [each for of in types.RESOURCE_TYPES.values() for each in _endpoints(of)]
