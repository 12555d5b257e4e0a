"""The routes of Microsoft.Resources/deployments, at every scope."""

from functools import partial
from uuid import uuid4

from bicepvm.arm.deploy import whatif
from bicepvm.arm.deploy.records import deployment_document
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import ArmError, bad_request
from bicepvm.arm.http.calls import ApiCall, Reply, no_such_path
from bicepvm.arm.ids import Scope, same
from bicepvm.arm.storage.history import ACCEPTED, Record, Slot
from bicepvm.arm.storage.provider import ENDED, SUCCEEDED
from bicepvm.model.values import Object

# Azure sends none, and its clients then wait up to 30 seconds between polls.
_POLL_SOON = {"Retry-After": "1"}


def answer(service: Service, call: ApiCall, scope: Scope, segments: list[str]) -> Reply:
    """Route a request. `segments` follow `deployments` in the path."""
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
                if same(each["operationId"], operation_id):
                    return Reply(200, each)
            message = f"Deployment '{slot.name}' has no such operation."
            raise ArmError(404, "DeploymentOperationNotFound", message)
        case ["operationstatuses", status_id]:
            call.allow("GET")
            return _status(history.get(slot), slot.name, status_id)
    raise no_such_path()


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
    return same(str(form), "ResourceIdOnly")
