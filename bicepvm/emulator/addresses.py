"""From the ids and directives in a request to the sandbox's addresses."""

from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES, STAGINGS
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.kinds.pipelines import names_clone, not_staged
from bicepvm.deploy.tenant import Address, OperationError, Stored
from bicepvm.diagnostics import operation_codes
from bicepvm.emulator.endpoint import BAD_REQUEST, ApiError, Call, wire_name
from bicepvm.model.values import EMPTY_OBJECT, Object, Value
from bicepvm.sandbox import commits
from bicepvm.sandbox.behaviours.pipelines import clone_of
from bicepvm.sandbox.store import Store

# A child takes its pipeline's directives.
TAKE_DIRECTIVES = (PIPELINES, CHILD_PIPELINES)
DIRECTIVES: dict[str, dict[str, Value]] = {
    "stage": {"main": "main", "staging": "staging"},
    "review": {"true": True, "false": False},
}


def directives_of(call: Call, resource_type: ResourceType, body: Object = EMPTY_OBJECT) -> Object:
    """The directives in the body, or else in the query."""
    if resource_type not in TAKE_DIRECTIVES:
        return EMPTY_OBJECT
    found: dict[str, Value] = {}
    for key, choices in DIRECTIVES.items():
        given = body.get(key)
        if given is None and (name := wire_name(f"query.{key}")) in call.query:
            given = choices.get(call.query[name], "")
        if given is None:
            continue
        if not isinstance(given, str | bool) or given not in choices.values():
            raise ApiError(400, BAD_REQUEST, f"'{key}' takes {' or '.join(choices)}.")
        found[key] = given
    return Object(found)


def by_id(call: Call, resource_type: ResourceType, directives: Object) -> Stored:
    """The resource that the path names. A clone's id names a pipeline too."""
    store, resource_id = call.sandbox.store, call.path["id"]
    if resource_type is PIPELINES:
        found = _pipeline(store, resource_id, directives)
    else:
        found = store.of_type(resource_type, resource_id)
    if found is not None and resource_type is CHILD_PIPELINES:
        assert found.address.parent is not None
        parent = _pipeline(store, found.address.parent.id, directives)
        found = parent and call.sandbox.find(found.address._replace(parent=parent))
    if found is None:
        raise _missing(resource_type)
    return found


def parent_of(call: Call, resource_type: ResourceType, directives: Object) -> Stored | None:
    if resource_type.parent_name is None:
        return None
    store, parent_id = call.sandbox.store, call.path["parentId"]
    if resource_type.parent_name == STAGINGS.name:
        parent_type, found = STAGINGS, store.of_type(STAGINGS, parent_id)
    else:
        parent_type, found = PIPELINES, _pipeline(store, parent_id, directives)
        if found is None and (resource_type is STAGINGS or directives.get("review")):
            found = _proposed(store, parent_id, directives)
    if found is None:
        raise _missing(parent_type)
    return found


def _pipeline(store: Store, pipeline_id: str, directives: Object) -> Stored | None:
    clone = store.of_type(STAGINGS, pipeline_id)
    main = clone.address.parent if clone else store.of_type(PIPELINES, pipeline_id)
    if main is None:
        return None
    if clone is not None:
        directives = Object(directives.entries | {"stage": "staging"})
    address = main.address._replace(directives=directives)
    found = clone_of(store, main) if names_clone(address) else main
    if found is None:
        raise not_staged(address.name)
    return found._replace(address=address)


def _proposed(store: Store, pipeline_id: str, directives: Object) -> Stored | None:
    """A pipeline that so far is only a pending commit of the caller's."""
    wanted = {"resourceId": pipeline_id, "author": store.caller, "status": commits.PENDING}
    for commit in commits.all_commits(store):
        if wanted.items() <= commit.items() and commit["parent"] is None:
            address = Address(PIPELINES, commit["name"], None, directives)
            return Stored(pipeline_id, address, EMPTY_OBJECT)
    return None


def _missing(resource_type: ResourceType) -> OperationError:
    return OperationError(operation_codes.NOT_FOUND.id, f"No {resource_type.noun} has this id.")
