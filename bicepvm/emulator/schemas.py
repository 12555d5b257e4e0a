"""The JSON Schemas of resources on the wire, made from the catalogue."""

from bicepvm.catalog.schema import Property, ResourceType
from bicepvm.emulator.endpoint import TEXT, Schema, object_schema, wire_name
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


def request(resource_type: ResourceType) -> Schema:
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


def reply(resource_type: ResourceType) -> Schema:
    """Its properties have no types: a secure value of any type reads as an empty string."""
    keys = ("id", "name", "parent") if resource_type.parent_name else ("id", "name")
    properties: dict[str, Schema] = {
        key: {"description": each.description}
        for key, each in resource_type.properties.items()
        if not each.directive
    }
    properties[wire_name("resource.facts")] = {"type": "object"}
    return object_schema({wire_name(f"resource.{key}"): TEXT for key in keys}, **properties)


def written(resource_type: ResourceType) -> Schema:
    return object_schema(
        {
            wire_name("write.resource"): reply(resource_type),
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
