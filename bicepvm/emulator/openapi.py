"""The OpenAPI document, made from the endpoints, and its schemas, made from the catalogue."""

import re
from collections.abc import Iterable, Mapping

from bicepvm.catalog.schema import VERSION, Property, ResourceType
from bicepvm.emulator.endpoint import CURSOR, LARGEST_PAGE, PROFILE, Endpoint, Schema, wire_name
from bicepvm.model import types

_JSON_TYPES = {
    "string": types.STRING,
    "integer": types.INT,
    "boolean": types.BOOL,
    "array": types.ARRAY,
    "object": types.OBJECT,
}

DIRECTIVES: dict[str, Schema] = {
    "stage": {"type": "string", "enum": ["main", "staging"]},
    "review": {"type": "boolean"},
}
DIRECTIVE_QUERY = {wire_name(f"query.{key}"): schema for key, schema in DIRECTIVES.items()}

TEXT: Schema = {"type": "string"}

PAGE_QUERY: Mapping[str, Schema] = {
    wire_name("page.size-parameter"): {"type": "integer", "minimum": 1, "maximum": LARGEST_PAGE},
    wire_name("page.cursor-parameter"): {"type": "string", "pattern": f"^{CURSOR}$"},
}


def page_schema(item: Schema) -> Schema:
    return object_schema(
        {
            wire_name("page.items"): {"type": "array", "items": item},
            wire_name("page.next"): {"type": ["string", "null"]},
        }
    )


def object_schema(required: Mapping[str, Schema], **optional: Schema) -> Schema:
    return {"type": "object", "required": list(required), "properties": {**required, **optional}}


def request_schema(resource_type: ResourceType) -> Schema:
    name: dict[str, object] = {"type": "string", "minLength": 1}
    if resource_type.name_rule:
        name["pattern"] = f"^(?:{resource_type.name_rule.pattern})$"
    declared = resource_type.properties
    needed = [key for key, each in declared.items() if each.required or each.needed_to_create]
    properties = {key: _property(each) for key, each in declared.items()}
    return {
        **object_schema({wire_name("resource.name"): name} | {k: properties[k] for k in needed}),
        "properties": {wire_name("resource.name"): name, **properties},
        "additionalProperties": resource_type.open_body,
    }


def reply_schema(resource_type: ResourceType) -> Schema:
    """Its properties have no types: a secure value of any type reads as an empty string."""
    keys = ("id", "name", "parent") if resource_type.parent_name else ("id", "name")
    properties: dict[str, Schema] = {
        key: {"description": each.description}
        for key, each in resource_type.properties.items()
        if not each.directive
    }
    properties[wire_name("resource.facts")] = {"type": "object"}
    return object_schema({wire_name(f"resource.{key}"): TEXT for key in keys}, **properties)


def written_schema(resource_type: ResourceType) -> Schema:
    return object_schema(
        {
            wire_name("write.resource"): reply_schema(resource_type),
            wire_name("write.warnings"): {"type": "array", "items": TEXT},
            wire_name("write.outputs"): {"type": "object", "additionalProperties": TEXT},
        }
    )


def _property(declared: Property) -> Schema:
    about = {"description": declared.description}
    if declared.name == "properties":
        return {**about, **TEXT, "contentMediaType": "application/json", "examples": ["{}"]}
    if declared.directive:
        return {**about, **DIRECTIVES[declared.name]}
    fitting = [name for name, each in _JSON_TYPES.items() if each.kinds & declared.type.kinds]
    return {**about, "type": fitting}


def document(endpoints: Iterable[Endpoint]) -> dict[str, object]:
    paths: dict[str, dict[str, object]] = {}
    for endpoint in endpoints:
        method, path = PROFILE.route(endpoint.route_name)
        paths.setdefault(path, {})[method.lower()] = _operation(endpoint, path)
    detail = {wire_name("error.code"): TEXT, wire_name("error.message"): TEXT}
    refusal = object_schema({wire_name("error.envelope"): object_schema(detail)})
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


def _operation(endpoint: Endpoint, path: str) -> dict[str, object]:
    row = PROFILE.rows[endpoint.route_name]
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
