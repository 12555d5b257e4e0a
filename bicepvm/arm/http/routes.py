"""The routes. Paths ignore case and have any depth, so they are matched by hand."""

from functools import partial
from uuid import uuid4

from bicepvm.arm import ids
from bicepvm.arm.deploy import whatif
from bicepvm.arm.deploy.records import deployment_document, minified, template_hash
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import ArmError, Json, bad_request
from bicepvm.arm.http import identity
from bicepvm.arm.http.calls import ApiCall, Reply
from bicepvm.arm.ids import Address, Scope
from bicepvm.arm.language.scopes import subscription_document, tenant_document
from bicepvm.arm.storage.history import ACCEPTED, Record, Slot
from bicepvm.arm.storage.provider import ENDED, SUCCEEDED
from bicepvm.model.plain import to_plain
from bicepvm.model.values import Object

# Azure sends none, and its clients then wait up to 30 seconds between polls.
_POLL_SOON = {"Retry-After": "1"}


def answer(service: Service, call: ApiCall, salt: str) -> Reply:
    scope, segments = ids.split_scope(call.path)
    match [each.lower() for each in segments]:
        case ["providers", "microsoft.resources", "deployments", *_]:
            return _deployments(service, call, scope, segments[3:])
        case ["deployments", _, "operations", *_]:
            return _deployments(service, call, scope, segments[1:])
        case ["providers", "microsoft.resources", "calculatetemplatehash"]:
            call.allow("POST")
            text = minified(call.body())
            return Reply(200, {"minifiedTemplate": text, "templateHash": template_hash(text)})
        case ["identity", "token"]:
            call.allow("GET")
            tenant_id = call.query.get("tenant") or ids.DEFAULT_TENANT
            audience = call.query.get("resource", "")
            return Reply(200, identity.issue_token(tenant_id, audience, salt))
    return _resources(service, call, scope, segments)


def _deployments(service: Service, call: ApiCall, scope: Scope, segments: list[str]) -> Reply:
    """The routes of deployments, at every scope. `segments` follow `deployments` in the path."""
    service.provider.require_group(scope)
    history = service.history
    if not segments:
        call.allow("GET")
        (state,) = call.filter_on("provisioningState")
        return call.paged(partial(history.page, scope, call.tenant_id, state))
    slot = Slot(scope, segments[0], call.tenant_id)
    match [each.lower() for each in segments[1:]]:
        case []:
            call.allow("PUT", "GET", "HEAD", "DELETE")
            return _deployment(service, call, slot)
        case ["validate" | "whatif" | "cancel" | "exporttemplate" as action]:
            call.allow("POST")
            return _action(service, call, slot, action)
        case ["operations"]:
            call.allow("GET")
            return call.paged(partial(history.operations, history.get(slot)))
        case ["operations", operation_id]:
            call.allow("GET")
            for _, each in history.operations(history.get(slot)):
                if ids.same(each["operationId"], operation_id):
                    return Reply(200, each)
            message = f"Deployment '{slot.name}' has no such operation."
            raise ArmError(404, "DeploymentOperationNotFound", message)
        case ["operationstatuses", status_id]:
            call.allow("GET")
            return _status(history.get(slot), slot.name, status_id)
    raise _no_such_path()


def _deployment(service: Service, call: ApiCall, slot: Slot) -> Reply:
    if call.method == "PUT":
        run = service.accept(service.prepare(*slot, call.body()))
        accepted = run.document
        service.start(run)
        version = {k: v for k, v in call.query.items() if k == "api-version"}
        poll = call.url(f"{run.plan.request.id}/operationStatuses/{run.position}", version)
        headers = {"Azure-AsyncOperation": poll, **_POLL_SOON}
        return Reply(200 if run.replaces else 201, accepted, headers)
    if call.method == "DELETE":
        service.history.delete(slot)
        return Reply(204)
    record = service.history.get(slot)
    if call.method == "HEAD":
        return Reply(204)
    return Reply(200, record.document, {} if record.state in ENDED else _POLL_SOON)


def _status(record: Record, name: str, status_id: str) -> Reply:
    if status_id != str(record.position):
        message = f"This is not the status of the latest run of '{name}'."
        raise ArmError(404, "DeploymentOperationNotFound", message)
    if record.state not in ENDED:
        return Reply(200, {"status": ACCEPTED}, _POLL_SOON)
    error = record.document["properties"].get("error")
    return Reply(200, {"status": record.state} | ({"error": error} if error else {}))


def _action(service: Service, call: ApiCall, slot: Slot, action: str) -> Reply:
    if action == "cancel":
        service.history.cancel(slot)
        return Reply(204)
    if action == "exporttemplate":
        return Reply(200, {"template": service.history.template(service.history.get(slot))})
    body = call.body()
    plan = service.prepare(*slot, body)
    if action == "validate":
        result = deployment_document(plan, SUCCEEDED, str(uuid4()))
        validated = [{"id": each.locate().id} for each in plan.written]
        result["properties"]["validatedResources"] = validated
    else:
        ids_only = _wants_ids_only(body)
        changes = [whatif.change_json(each, ids_only=ids_only) for each in whatif.predict(plan)]
        result = {"status": SUCCEEDED, "properties": {"changes": changes}}
    return Reply(200, plan.work.masker.json(result))


def _wants_ids_only(body: Object) -> bool:
    properties = body.get("properties")
    settings = properties.get("whatIfSettings") if isinstance(properties, Object) else None
    form = settings.get("resultFormat") if isinstance(settings, Object) else None
    if form is not None and str(form).lower() not in ("resourceidonly", "fullresourcepayloads"):
        raise bad_request("A resultFormat is 'ResourceIdOnly' or 'FullResourcePayloads'.")
    return ids.same(str(form), "ResourceIdOnly")


def _resources(service: Service, call: ApiCall, scope: Scope, segments: list[str]) -> Reply:
    """Subscriptions, groups and resources. `segments` follow the scope in the path."""
    match scope.level, [each.lower() for each in segments]:
        case "tenant", ["tenants"]:
            call.allow("GET")
            return Reply(200, {"value": [tenant_document(call.tenant_id)]})
        case "tenant", ["subscriptions"]:
            call.allow("GET")
            known = service.provider.subscriptions()
            return Reply(200, {"value": [_subscription(each, call) for each in known]})
        case "subscription", []:
            call.allow("GET")
            return Reply(200, _subscription(scope.subscription, call))
        case "subscription", ["resourcegroups"]:
            call.allow("GET")
            call.filter_on()
            return _list(service, call, scope, scope.id, ids.GROUPS)
        case "subscription" | "resource group", ["resources"]:
            kind, group = call.filter_on("resourceType", "resourceGroup")
            call.allow("GET")
            scope = Scope(scope.subscription, scope.group or group)
            return _list(service, call, scope, scope.id, kind)
    address = ids.parse_address(call.path)
    if address is None or ids.same(address.root.type, ids.DEPLOYMENTS):
        raise _no_such_path()
    if not address.is_collection:
        return _resource(service, call, address)
    holder = address._replace(types=address.types[:-1])
    if call.method == "POST" and address.names and address.types[-1].lower().startswith("list"):
        return Reply(200, service.provider.action(holder, address.types[-1]))
    if call.method != "GET":
        raise _no_such_path()
    if address.names:
        service.provider.get(address.root)
    return _list(service, call, scope, holder.id if address.names else address.holder, address.type)


def _subscription(subscription: str, call: ApiCall) -> Json:
    return {**subscription_document(subscription, call.tenant_id), "state": "Enabled"}


def _list(service: Service, call: ApiCall, scope: Scope, holder: str, kind: str) -> Reply:
    service.provider.require_group(scope)

    def fetch(after: int, most: int) -> list[tuple[int, object]]:
        found = service.provider.page(holder, kind, after, most)
        return [(position, to_plain(each)) for position, each in found]

    return call.paged(fetch)


def _resource(service: Service, call: ApiCall, address: Address) -> Reply:
    call.allow("PUT", "GET", "HEAD", "PATCH", "DELETE")
    if call.method == "PUT":
        document, before = service.provider.put(address, call.body())
        return Reply(201 if before is None else 200, to_plain(document))
    if call.method == "PATCH":
        return Reply(200, to_plain(service.provider.patch(address, call.body())))
    if call.method == "DELETE":
        return Reply(200 if service.delete(address) else 204)
    document = service.provider.get(address)
    return Reply(204) if call.method == "HEAD" else Reply(200, to_plain(document))


def _no_such_path() -> ArmError:
    return ArmError(404, "ResourceNotFound", "Nothing is served at this path.")
