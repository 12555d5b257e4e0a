"""The OpenAPI document, made from the endpoints."""

import re
from collections.abc import Iterable

from bicepvm.api.profile import WireProfile
from bicepvm.catalog.schema import VERSION
from bicepvm.emulator.endpoint import TEXT, Endpoint, Schema, object_schema


def document(profile: WireProfile, endpoints: Iterable[Endpoint]) -> dict[str, object]:
    paths: dict[str, dict[str, object]] = {}
    for endpoint in endpoints:
        method, path = profile.route(endpoint.route_name)
        paths.setdefault(path, {})[method.lower()] = _operation(profile, endpoint, path)
    detail = {profile.field("error.code"): TEXT, profile.field("error.message"): TEXT}
    refusal = object_schema({profile.field("error.envelope"): object_schema(detail)})
    return {
        "openapi": "3.1.0",
        "info": {"title": "The bicepvm emulator of the DataStream API", "version": VERSION},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {"Refusal": {"description": "A refusal.", **_content(refusal)}},
        },
    }


def _operation(profile: WireProfile, endpoint: Endpoint, path: str) -> dict[str, object]:
    row = profile.rows[endpoint.route_name]
    in_path = [
        {"name": name, "in": "path", "required": True, "schema": TEXT}
        for name in re.findall(r"\{(\w+)\}", path)
    ]
    in_query = [
        {"name": name, "in": "query", "schema": dict(schema)}
        for name, schema in endpoint.query.items()
    ]
    operation: dict[str, object] = {
        "operationId": endpoint.route_name,
        "summary": row.about,
        "x-basis": row.basis,
        "parameters": [*in_path, *in_query],
        "responses": {
            str(endpoint.status): {"description": "Done.", **_content(endpoint.reply_schema)},
            "default": {"$ref": "#/components/responses/Refusal"},
        },
    }
    if endpoint.request_schema is not None:
        operation["requestBody"] = {"required": True, **_content(endpoint.request_schema)}
    return operation


def _content(schema: Schema) -> dict[str, object]:
    return {"content": {"application/json": {"schema": dict(schema)}}}
