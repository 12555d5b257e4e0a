"""The routes of each resource type: list, get, create, update and run."""

from collections.abc import Iterator
from functools import partial

from bicepvm.api.bodies import read_request, reply_body
from bicepvm.catalog import resource_types as types
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.access.permissions import COMMIT_MERGE, read_permission
from bicepvm.deploy.desired import with_plain_secrets_hidden
from bicepvm.deploy.kinds.claims import claims_of
from bicepvm.deploy.kinds.quick_routes import already_connected, proper_name
from bicepvm.deploy.tenant import Address, Write
from bicepvm.emulator import schemas
from bicepvm.emulator.addresses import DIRECTIVES, TAKE_DIRECTIVES, by_id, directives_of, parent_of
from bicepvm.emulator.endpoint import PAGE_QUERY, ApiError, Call, Endpoint, page, page_schema
from bicepvm.emulator.refusals import require_access
from bicepvm.emulator.validation import invalid, new_state, require_valid_name
from bicepvm.emulator.views import ResourceView
from bicepvm.model.values import EMPTY_OBJECT, HIDDEN_TEXT, Object


def _list(resource_type: ResourceType, call: Call) -> object:
    """A page of resources. A clone's own children are listed too, under the clone's id."""
    require_access(call, resource_type)
    return page(call, call.sandbox.store.all(resource_type), ResourceView(call).body)


def _get(resource_type: ResourceType, call: Call) -> object:
    require_access(call, resource_type)
    return ResourceView(call).body(by_id(call, resource_type, directives_of(call, resource_type)))


def _create(resource_type: ResourceType, call: Call) -> object:
    name, given, directives = _request(call, resource_type, "CREATE")
    require_valid_name(resource_type, name)
    state = new_state(call.catalog, resource_type, given, None)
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
            raise invalid(f"{resource_type.a_noun} cannot be renamed. Send the name that it has.")
        if resource_type is types.STAGINGS:
            current = current._replace(properties=EMPTY_OBJECT)
        state = new_state(call.catalog, resource_type, given, current)
        return _write(call, Write(current.address, state, current))


def _request(call: Call, resource_type: ResourceType, action: str) -> tuple[str, Object, Object]:
    """The name, the properties and the directives, once the caller is found to be allowed."""
    require_access(call, resource_type, read_permission(resource_type).replace("READ", action))
    received = read_request(call.profile, resource_type, call.body)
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
    outcome, field = call.sandbox.write(write), call.profile.field
    return {
        field("write.resource"): reply_body(call.profile, outcome.resource),
        field("write.warnings"): list(outcome.warnings),
        field("write.outputs"): dict(outcome.outputs or {}),
    }


def _endpoints(of: ResourceType) -> Iterator[Endpoint]:
    request, reply, written = schemas.request(of), schemas.reply(of), schemas.written(of)
    query = schemas.DIRECTIVE_QUERY if of in TAKE_DIRECTIVES else {}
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
