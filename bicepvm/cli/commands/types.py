"""`bicepvm types`: list resource types and processors, with their properties and settings."""

import json
import os
from collections.abc import Iterator
from typing import Any

from bicepvm.catalog import settings
from bicepvm.catalog.descriptions import describe_setting, describe_type
from bicepvm.catalog.processors import processor, processor_names
from bicepvm.catalog.resource_types import DEVICES, RESOURCE_TYPES, TARGETS, require_type
from bicepvm.catalog.schema import VERSION, Property, ResourceType
from bicepvm.catalog.setting_fit import types_meant
from bicepvm.catalog.settings import Catalog, Setting
from bicepvm.check.codes import config_finder
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Line, Output, table_lines
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model.type_text import type_text

Data = dict[str, Any]
_FLAGS = {"required": "required", "createOnly": "fixed at creation", "secret": "secret"}


def run(options: Options, output: Output) -> int:
    catalog = config_finder().for_folder(os.getcwd()).catalog
    if options.type is None:
        described = [_summary(each) for each in RESOURCE_TYPES.values()]
        rows = [[each.short_name, each.summary] for each in RESOURCE_TYPES.values()]
        lines = table_lines(["TYPE", "WHAT IT IS"], rows)
    elif options.type.lower().partition("/")[0] == "processors":
        described, lines = _processors(options.type.lower().partition("/")[2])
    else:
        described = _described(catalog, options.type)
        lines = [line for each in described for line in (*_lines(each), ())][:-1]
    if options.format == "json":
        output.json({"version": 1, "types": described})
    else:
        output.lines(lines)
    return exit_codes.OK


def _processors(name: str) -> tuple[list[Data], list[Line]]:
    """One processor with its fields or, without a name, the list of all."""
    if not name:
        rows = [[each, describe_type("processors", each)] for each in processor_names()]
        listed = [{"processor": each, "description": line} for each, line in rows]
        return listed, table_lines(["PROCESSOR", "WHAT IT DOES"], rows)
    found = processor(name)
    if found is None:
        hint = did_you_mean(close_matches(name, processor_names()))
        hint = hint or " To list them, run: bicepvm types processors"
        raise InputError(f"There is no processor '{name}'.{hint}")
    about, fields = describe_type("processors", name), list(_settings(found))
    table = table_lines(["FIELD", "TYPE", "NOTES"], list(map(_row, fields)))
    lines: list[Line] = [((name, "bold"), f": {about}"), (), *table]
    return [{"processor": name, "description": about, "fields": fields}], lines


def _described(catalog: Catalog, name: str) -> list[Data]:
    """The types of that name. `syslog` is a device and a target; `devices/syslog` only one."""
    section, _, wanted = name.lower().removeprefix("virtualmetric/").rpartition("/")
    typed = {
        f"{each.short_name}/{kind}": (each, kind)
        for each in (DEVICES, TARGETS)
        if section in ("", each.short_name)
        for kind in catalog.type_names(each.settings)
    }
    found = []
    for each, kind in typed.values():
        if kind == wanted:
            listed = list(_settings(catalog.settings_of(each.settings, kind)))
            about = {"settingsType": kind, "description": describe_type(each.settings, kind)}
            found.append({**_summary(each), **about, "settings": listed})
    if found:
        return found
    try:
        return [_of_resource(catalog, require_type(name))]
    except InputError:
        meant = types_meant(wanted, {kind for _, kind in typed.values()})
        if not meant and not (section and typed):
            raise
        hint = did_you_mean([key for key, (_, kind) in typed.items() if kind in meant])
        hint = hint or f" To list them, run: bicepvm types {section}"
        raise InputError(f"There is no device or target type '{name}'.{hint}") from None


def _summary(resource_type: ResourceType) -> Data:
    return {"type": resource_type.name, "apiVersion": VERSION, "summary": resource_type.summary}


def _of_resource(catalog: Catalog, resource_type: ResourceType) -> Data:
    section = resource_type.settings
    kinds = catalog.type_names(section) if section else []
    return {
        **_summary(resource_type),
        "properties": [_property(each) for each in resource_type.properties.values()],
        "settingsTypes": kinds,
        "descriptions": {each: describe_type(section, each) for each in kinds},
        "settings": list(_settings(catalog.settings_of(section, None))),
    }


def _property(declared: Property) -> Data:
    return {
        "name": declared.name,
        "type": type_text(declared.type),
        "required": declared.required or declared.needed_to_create,
        "createOnly": declared.create_only,
        "secret": declared.secret,
        "values": list(declared.suggestions),
        "description": declared.description,
    }


def _settings(holder: Setting, above: str = "") -> Iterator[Data]:
    for each in holder.members.values():
        if each.suggest:
            yield {
                "name": above + each.name,
                "type": each.kinds,
                "required": each.required,
                "secret": each.secret or settings.is_always_secret(each.name),
                "values": each.values,
                "default": each.default,
                "description": describe_setting(each),
            }
            separator = "[]." if each.kinds == "array" else "."
            yield from _settings(each, above + each.name + separator)


def _lines(described: Data) -> Iterator[Line]:
    kind = described.get("settingsType")
    title = f"{described['type']}@{VERSION}"
    yield (title, "bold"), f", type '{kind}'" if kind else f": {described['summary']}"
    if described.get("description"):
        yield (described["description"],)
    for heading, key in (("PROPERTY", "properties"), ("SETTING", "settings")):
        if rows := list(map(_row, described.get(key, ()))):
            yield ()
            yield from table_lines([heading, "TYPE", "NOTES"], rows)
    if kinds := described.get("settingsTypes"):
        yield ()
        rows = [list(each) for each in described["descriptions"].items()]
        yield from table_lines(["TYPE", "WHAT IT IS"], rows)
        yield ()
        short_name = described["type"].partition("/")[2]
        yield (f"For the settings of one, run: bicepvm types {short_name}/{kinds[0]}",)


def _row(entry: Data) -> list[str]:
    return [entry["name"], entry["type"], _notes(entry)]


def _notes(entry: Data) -> str:
    notes = [wording for flag, wording in _FLAGS.items() if entry.get(flag)]
    if entry["values"]:
        notes.append(" | ".join(map(str, entry["values"])))
    if entry.get("default") is not None:
        notes.append(f"default {json.dumps(entry['default'])}")
    listed = "; ".join(notes)
    description = entry.get("description")
    return f"{description} ({listed})" if description and listed else description or listed
