"""The Deployments API: whole templates, run by our own engine over the sandbox."""

import threading
import uuid
from contextlib import ExitStack

from bicepvm.api.report_bodies import report_body
from bicepvm.catalog.resource_types import RESOURCE_TYPES, require_type
from bicepvm.deploy.access.permissions import authorized
from bicepvm.deploy.engine import Engine
from bicepvm.deploy.prepared import Prepared, prepare
from bicepvm.deploy.protocols import NoSuchDeploymentError
from bicepvm.deploy.reports import Deployment
from bicepvm.deploy.tenant import OperationError
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.finding import Severity
from bicepvm.emulator.endpoint import (
    BAD_REQUEST,
    PROFILE,
    ApiError,
    Call,
    Endpoint,
    Reply,
    Schema,
    page,
    wire_name,
)
from bicepvm.emulator.openapi import PAGE_QUERY, TEXT, object_schema, page_schema
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.export.exporter import export_one
from bicepvm.model.strings import well_formed
from bicepvm.model.type_text import type_text
from bicepvm.project.config import Config
from bicepvm.sandbox.history import SqliteHistory
from bicepvm.text import Source

_LONGEST_NAME = 256
_REQUEST_IDS = uuid.UUID("5d0c7a52-9b1e-4f63-8a34-6e2f1c0b97d8")
# Held from the search for a request's deployment until that is in the history.
_STARTING = threading.Lock()


def _validate(call: Call) -> object:
    prepared = authorized(_prepared(call), to_deploy=False)
    return report_body(PROFILE, {"diagnostics": [d.to_json() for d in prepared.diagnostics]})


def _whatif(call: Call) -> object:
    prepared = _without_lint(_prepared(call))
    whatif = _engine(call).whatif(prepared)
    body = report_body(PROFILE, {**whatif.to_json(), "blocksStart": whatif.blocks_start})
    assert isinstance(body, dict)
    return {**body, wire_name("deployment.keep-secrets"): prepared.keep_secrets}


def _create(call: Call) -> object:
    request_id = _text(call, "deployment.request-id", is_optional=True)
    deployment_id = _id_for(call, request_id) if request_id else None
    prepared, engine = _without_lint(_prepared(call)), _engine(call)
    with _STARTING:
        if deployment_id and SqliteHistory(call.sandbox.store.database).ids(deployment_id):
            return Reply(200, _body(engine.get(deployment_id)))
        with ExitStack() as unless_started:
            own = unless_started.enter_context(call.sandbox.another())
            engine = own.deployments(one_time=call.one_time)
            deployment = engine.start(prepared, deployment_id=deployment_id, at_end=own.close)
            if deployment.id:
                unless_started.pop_all()
    return Reply(202 if deployment.id else 200, _body(deployment))


def _list(call: Call) -> object:
    key = wire_name("deployment.request-id")
    if key not in call.query:
        return page(call, _engine(call).list(), _body)
    with _STARTING:
        try:
            found = [_engine(call).get(_id_for(call, call.query[key]))]
        except NoSuchDeploymentError:
            found = []
    return {**page(call, found, _body), key: call.query[key]}


def _get(call: Call) -> object:
    return _body(_engine(call).get(call.path["id"]))


def _cancel(call: Call) -> object:
    return _body(_engine(call).cancel(call.path["id"]))


def _export(call: Call) -> object:
    resource_type, name = require_type(_text(call, "export.type")), _text(call, "export.name")
    try:
        export = export_one(call.sandbox, call.catalog, resource_type, name)
    except OperationError as error:
        if error.code == operation_codes.VM403.id:
            raise ApiError(403, error.code, error.message) from None
        raise
    return {
        wire_name("export.template"): export.template,
        wire_name("export.warnings"): export.warnings,
        wire_name("export.within-limits"): export.within_limits,
    }


def _types(call: Call) -> object:
    served = [
        {
            wire_name("types.type"): resource_type.name,
            wire_name("types.properties"): [
                {
                    wire_name("types.name"): each.name,
                    wire_name("types.type"): type_text(each.type),
                    wire_name("types.required"): each.required,
                }
                for each in resource_type.properties.values()
            ],
        }
        for resource_type in RESOURCE_TYPES.values()
    ]
    return {wire_name("types.items"): served}


def _engine(call: Call) -> Engine:
    return call.sandbox.deployments(one_time=call.one_time)


def _body(deployment: Deployment) -> object:
    return report_body(PROFILE, deployment.to_json())


def _id_for(call: Call, request_id: str) -> str:
    """A deployment's id, made from the request's, so that a repeat is known after a restart."""
    return str(uuid.uuid5(_REQUEST_IDS, ascii((call.sandbox.identify().caller, request_id))))


def _prepared(call: Call) -> Prepared:
    """The template in the body. No file or environment variable is read for it."""
    source = Source(_text(call, "deployment.template"), "template")
    name = _text(call, "deployment.name", is_optional=True)
    if len(name) > _LONGEST_NAME:
        raise ApiError(400, BAD_REQUEST, f"A name may have up to {_LONGEST_NAME} characters.")
    values = _member(call, "deployment.parameters")
    if values is not None and not isinstance(values, dict):
        raise _needs("deployment.parameters", "an object of names and values")
    sources = ParameterSources(values=values or {})
    keep_secrets = _member(call, "deployment.keep-secrets")
    if not isinstance(keep_secrets, bool | None):
        raise _needs("deployment.keep-secrets", "true or false")
    prepared = prepare(source, sources, Config(catalog=call.catalog), call.sandbox.identify(), name)
    return prepared._replace(keep_secrets=bool(keep_secrets))


def _without_lint(prepared: Prepared) -> Prepared:
    """With its errors only: which offline warnings to show is the client's choice."""
    errors = [each for each in prepared.diagnostics if each.severity is Severity.ERROR]
    return prepared._replace(diagnostics=errors)


def _member(call: Call, row: str) -> object:
    if not isinstance(call.body, dict):
        raise ApiError(400, BAD_REQUEST, "The body must be a JSON object.")
    return call.body.get(wire_name(row))


def _text(call: Call, row: str, *, is_optional: bool = False) -> str:
    value = _member(call, row)
    if value is None and is_optional:
        return ""
    if not isinstance(value, str):
        raise _needs(row, "text")
    return well_formed(value)


def _needs(row: str, what: str) -> ApiError:
    return ApiError(400, BAD_REQUEST, f"The body's '{wire_name(row)}' must be {what}.")


_OBJECTS: Schema = {"type": "array", "items": {"type": "object"}}
_REQUEST_ID = {wire_name("deployment.request-id"): TEXT}
_TEMPLATE = {wire_name("deployment.template"): TEXT}
_OPTIONAL: dict[str, Schema] = {
    wire_name("deployment.parameters"): {"type": "object"},
    wire_name("deployment.name"): {"type": "string", "maxLength": _LONGEST_NAME},
    wire_name("deployment.keep-secrets"): {"type": "boolean"},
}
_BODY = object_schema(_TEMPLATE, **_OPTIONAL)
_DIAGNOSTICS = {wire_name("report.diagnostics"): _OBJECTS}
_WHATIF = object_schema({**_DIAGNOSTICS, wire_name("report.changes"): _OBJECTS})
_TYPES = object_schema({wire_name("types.items"): _OBJECTS})
_DEPLOYMENT = object_schema(
    {
        wire_name("report.id"): {"type": ["string", "null"]},
        wire_name("report.name"): TEXT,
        wire_name("report.status"): TEXT,
        wire_name("report.operations"): _OBJECTS,
    }
)

ENDPOINTS = [
    Endpoint("deployments.validate", _validate, _BODY, object_schema(_DIAGNOSTICS)),
    Endpoint("deployments.whatif", _whatif, _BODY, _WHATIF),
    Endpoint(
        "deployments.create",
        _create,
        object_schema(_TEMPLATE, **_OPTIONAL, **_REQUEST_ID),
        _DEPLOYMENT,
        status=202,
    ),
    Endpoint(
        "deployments.list",
        _list,
        reply_schema=page_schema(_DEPLOYMENT),
        query={**PAGE_QUERY, **_REQUEST_ID},
    ),
    Endpoint("deployments.get", _get, reply_schema=_DEPLOYMENT),
    Endpoint("deployments.cancel", _cancel, reply_schema=_DEPLOYMENT),
    Endpoint(
        "deployments.export",
        _export,
        object_schema({wire_name("export.type"): TEXT, wire_name("export.name"): TEXT}),
        object_schema({wire_name("export.template"): TEXT}),
    ),
    Endpoint("deployments.types", _types, reply_schema=_TYPES),
]
