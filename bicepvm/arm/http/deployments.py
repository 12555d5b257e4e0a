"""The routes of Microsoft.Resources/deployments, at every scope."""

from collections.abc import Callable
from functools import partial

from bicepvm.arm.deploy import whatif
from bicepvm.arm.deploy.plan import Plan
from bicepvm.arm.deploy.service import Service
from bicepvm.arm.errors import ArmError, bad_request
from bicepvm.arm.http.calls import ApiCall, Reply, no_such_path
from bicepvm.arm.ids import Scope, same
from bicepvm.arm.storage.history import ACCEPTED, Record, Slot
from bicepvm.arm.storage.provider import ENDED
from bicepvm.arm.template.hashing import minified, template_hash
from bicepvm.model.values import Object

# Azure sends none, and its clients then wait up to 30 seconds between polls.
_POLL_SOON = {"Retry-After": "1"}


def calculate_hash(call: ApiCall) -> Reply:
    text = minified(call.body())
    return Reply(200, {"minifiedTemplate": text, "templateHash": template_hash(text)})


def answer(service: Service, call: ApiCall, scope: Scope, segments: list[str]) -> Reply:
    """Route a request. `segments` follow `deployments` in the path."""
    service.provider.require_group(scope)
    if not segments:
        return call.choose(GET=lambda: _list(service, call, scope))
    name, *rest = segments
    one = _Deployment(service, call, Slot(scope, name, call.tenant_id))
    action = rest[0].lower() if rest else ""
    posted: dict[str, Callable[[], Reply]] = {
        "validate": one.validate,
        "whatif": one.what_if,
        "cancel": one.cancel,
        "exporttemplate": one.export,
    }
    match action, rest[1:]:
        case "", _:
            return call.choose(PUT=one.put, GET=one.get, HEAD=one.head, DELETE=one.delete)
        case _, [] if action in posted:
            return call.choose(POST=posted[action])
        case "operations", []:
            return call.choose(GET=one.operations)
        case "operations", [operation_id]:
            return call.choose(GET=lambda: one.operation(operation_id))
        case "operationstatuses", [status_id]:
            return call.choose(GET=lambda: one.status(status_id))
    raise no_such_path()


def _list(service: Service, call: ApiCall, scope: Scope) -> Reply:
    (state,) = call.filter_on("provisioningState")
    return call.paged(partial(service.history.page, scope, call.tenant_id, state))


class _Deployment:
    """The handlers for one deployment."""

    def __init__(self, service: Service, call: ApiCall, slot: Slot) -> None:
        self._service, self._history, self._call, self._slot = service, service.history, call, slot

    def _plan(self, body: Object) -> Plan:
        return self._service.prepare(*self._slot, body)

    def _record(self) -> Record:
        return self._history.get(self._slot)

    def put(self) -> Reply:
        run = self._service.accept(self._plan(self._call.body()))
        accepted = run.document
        self._service.start(run)
        version = {k: v for k, v in self._call.query.items() if k == "api-version"}
        poll = self._call.url(f"{run.plan.request.id}/operationStatuses/{run.position}", version)
        headers = {"Azure-AsyncOperation": poll, **_POLL_SOON}
        return Reply(200 if run.replaces else 201, accepted, headers)

    def get(self) -> Reply:
        record = self._record()
        return Reply(200, record.document, {} if record.state in ENDED else _POLL_SOON)

    def head(self) -> Reply:
        self._record()
        return Reply(204)

    def delete(self) -> Reply:
        self._history.delete(self._slot)
        return Reply(204)

    def status(self, status_id: str) -> Reply:
        record = self._record()
        if status_id != str(record.position):
            message = f"This is not the status of the latest run of '{self._slot.name}'."
            raise ArmError(404, "DeploymentOperationNotFound", message)
        if record.state not in ENDED:
            return Reply(200, {"status": ACCEPTED}, _POLL_SOON)
        error = record.document["properties"].get("error")
        return Reply(200, {"status": record.state} | ({"error": error} if error else {}))

    def operations(self) -> Reply:
        return self._call.paged(partial(self._history.operations, self._record()))

    def operation(self, operation_id: str) -> Reply:
        for _, each in self._history.operations(self._record()):
            if same(each["operationId"], operation_id):
                return Reply(200, each)
        message = f"Deployment '{self._slot.name}' has no such operation."
        raise ArmError(404, "DeploymentOperationNotFound", message)

    def cancel(self) -> Reply:
        self._history.cancel(self._slot)
        return Reply(204)

    def export(self) -> Reply:
        return Reply(200, {"template": self._history.template(self._record())})

    def validate(self) -> Reply:
        return Reply(200, self._service.validation(self._plan(self._call.body())))

    def what_if(self) -> Reply:
        body = self._call.body()
        plan, ids_only = self._plan(body), _wants_ids_only(body)
        result = whatif.result_json(self._service.predict(plan), ids_only=ids_only)
        return Reply(200, plan.work.masker.json(result))


def _wants_ids_only(body: Object) -> bool:
    properties = body.get("properties")
    settings = properties.get("whatIfSettings") if isinstance(properties, Object) else None
    form = settings.get("resultFormat") if isinstance(settings, Object) else None
    if form is not None and str(form).lower() not in ("resourceidonly", "fullresourcepayloads"):
        raise bad_request("A resultFormat is 'ResourceIdOnly' or 'FullResourcePayloads'.")
    return same(str(form), "ResourceIdOnly")
