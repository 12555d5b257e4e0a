"""A deployment and its operations as Azure describes them. No secret is in them."""

import json
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from http import HTTPStatus
from uuid import uuid4

from bicepvm import limits
from bicepvm.arm import ids
from bicepvm.arm.deploy.plan import Plan
from bicepvm.arm.errors import REFUSED_BY_AZURE, STAND_IN, ArmError, Json
from bicepvm.arm.template.reader import TypedName
from bicepvm.arm.template.resources import Resource
from bicepvm.functions.hashes import murmur64
from bicepvm.model import kinds
from bicepvm.model.masking import masker_of
from bicepvm.model.paths import path_text
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import lower, upper
from bicepvm.model.values import Object, Value, kind_of

_KIND_NAMES = {kinds.STRING: "String", kinds.INT: "Int", kinds.BOOL: "Bool", kinds.ARRAY: "Array"}


def minified(template: Object) -> str:
    return upper(json.dumps(to_plain(template), ensure_ascii=False, separators=(",", ":")))


def template_hash(text: str) -> str:
    """The hash of a `minified` template, which thus ignores its spacing and its case."""
    return str(murmur64(text.encode()))


def timing(started: float) -> Json:
    now = time.time()
    timestamp = datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
    return {"timestamp": timestamp, "duration": f"PT{max(now - started, 0):.3f}S"}


def typed_values(values: Iterable[tuple[TypedName, Value]]) -> Object:
    """Parameters or outputs, each with its type. A secure one has no value."""
    typed: dict[str, Value] = {}
    for each, value in values:
        kind = each.kind or _KIND_NAMES.get(kind_of(value), "Object")
        shown = {} if each.is_secure else {"value": value}
        typed[each.name] = Object({"type": kind, **shown})
    return Object(typed)


def deployment_document(plan: Plan, state: str, correlation_id: str) -> Json:
    request, names = plan.request, plan.names
    declared = dict(plan.template.parameters)
    outer = names.outer
    while outer is not None:
        declared, outer = declared | outer.template.parameters, outer.outer
    values = [(each, names.parameter(each.name)) for each in declared.values()]
    copies = masker_of(value for _, value in values)
    concealed = [(each, copies.conceal_copies(value)) for each, value in values]
    properties: Json = {
        **{key: to_plain(each) for key, each in request.echoed.entries.items()},
        "templateHash": template_hash(minified(request.template)),
        "parameters": to_plain(typed_values(concealed)),
        "mode": "Incremental",
        "provisioningState": state,
        **timing(time.time()),
        "correlationId": correlation_id,
        "providers": _providers(plan),
        "dependencies": _dependencies(plan),
    }
    if plan.warnings:
        properties["diagnostics"] = diagnostics(plan, ())
    document: Json = {"id": request.id, "name": request.name, "type": ids.DEPLOYMENTS}
    if request.location:
        document["location"] = to_plain(request.location)
    if request.tags:
        document["tags"] = to_plain(request.tags)
    return document | {"properties": properties}


def diagnostics(plan: Plan, stand_in_warnings: Iterable[str]) -> list[Json]:
    found = [(REFUSED_BY_AZURE, text, place) for text, place in dict.fromkeys(plan.warnings)]
    found += [(STAND_IN, text, ()) for text in stand_in_warnings]
    return [
        {"level": "Warning", "code": code, "message": text, "target": path_text(place)}
        for code, text, place in found
    ]


def target_of(resource: Resource) -> Json:
    address = resource.locate()
    target = {"id": address.id, "resourceType": address.type, "resourceName": address.name}
    return target | {"symbolicName": resource.symbol} if resource.symbol else target


def _providers(plan: Plan) -> list[Json]:
    by_namespace: dict[str, tuple[str, dict[str, Json]]] = {}
    for resource in plan.written:
        address, location = resource.locate(), plan.locations.get(resource)
        kinds_used = by_namespace.setdefault(lower(address.namespace), (address.namespace, {}))[1]
        kind = "/".join(address.types)
        used = kinds_used.setdefault(lower(kind), {"resourceType": kind, "locations": []})
        if location not in used["locations"]:
            used["locations"].append(location)
    return [
        {"namespace": namespace, "resourceTypes": list(used.values())}
        for namespace, used in by_namespace.values()
    ]


def _dependencies(plan: Plan) -> list[Json]:
    """What each resource waits for, cut short: two loops can give hundreds of thousands."""
    found, left = [], limits.ARM_LISTED_DEPENDENCIES
    for resource in plan.order:
        awaited = [each for each in resource.depends_on[:left] if each.address]
        if awaited and resource.is_written:
            left -= len(awaited)
            found.append(
                {"dependsOn": [target_of(each) for each in awaited], **target_of(resource)}
            )
    return found


class Operation:
    """One step of a deployment. `resource` is None for the evaluation of the outputs."""

    def __init__(self, plan: Plan, deployment: int, resource: Resource | None) -> None:
        self._plan, self._deployment, self._resource = plan, deployment, resource
        self._id = uuid4().hex[:16].upper()
        self._started = time.time()
        self._position: int | None = None

    def save(self, state: str, status: int | None = None, error: ArmError | None = None) -> None:
        """Record its latest state in the history."""
        properties: Json = {
            "provisioningOperation": "Create" if self._resource else "EvaluateDeploymentOutput",
            "provisioningState": state,
            **timing(self._started),
            "trackingId": str(uuid4()),
        }
        if status is not None:
            properties["statusCode"] = HTTPStatus(status).phrase.replace(" ", "")
        if error is not None:
            properties["statusMessage"] = {"status": "Failed", "error": error.to_json()}
        if self._resource is not None:
            properties["targetResource"] = target_of(self._resource)
        document = {
            "id": f"{self._plan.request.id}/operations/{self._id}",
            "operationId": self._id,
            "properties": properties,
        }
        history = self._plan.preparation.history
        masked = self._plan.work.masker.json(document)
        self._position = history.save_operation(self._deployment, self._position, masked)
