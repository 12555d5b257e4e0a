"""`bicepvm types`: list resource types, their properties and their settings."""

import json
import os
from collections.abc import Iterator
from typing import Any

from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import DEVICES, RESOURCE_TYPES, TARGETS, require_type
from bicepvm.catalog.schema import VERSION, Property, ResourceType
from bicepvm.catalog.setting_fit import types_meant
from bicepvm.catalog.settings import Catalog, Setting
from bicepvm.check.codes import config_finder
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Line, Output, table_lines
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import did_you_mean
from bicepvm.model.type_text import type_text

Data = dict[str, Any]
_FLAGS = {"required": "required", "createOnly": "fixed at creation", "secret": "secret"}


def run(options: Options, output: Output) -> int:
    catalog = config_finder().for_folder(os.getcwd()).catalog
    if options.type is None:
        described = [_summary(each) for each in RESOURCE_TYPES.values()]
        rows = [[each.short_name, each.summary] for each in RESOURCE_TYPES.values()]
        lines = table_lines(["TYPE", "WHAT IT IS"], rows)
    else:
        described = _described(catalog, options.type)
        lines = [line for each in described for line in (*_lines(each), ())][:-1]
    if options.format == "json":
        output.json({"version": 1, "types": described})
    else:
        output.lines(lines)
    return exit_codes.OK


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
            found.append({**_summary(each), "settingsType": kind, "settings": listed})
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
    return {
        **_summary(resource_type),
        "properties": [_property(each) for each in resource_type.properties.values()],
        "settingsTypes": catalog.type_names(section) if section else [],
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
            }
            separator = "[]." if each.kinds == "array" else "."
            yield from _settings(each, above + each.name + separator)


def _lines(described: Data) -> Iterator[Line]:
    kind = described.get("settingsType")
    title = f"{described['type']}@{VERSION}"
    yield (title, "bold"), f", type '{kind}'" if kind else f": {described['summary']}"
    for heading, key in (("PROPERTY", "properties"), ("SETTING", "settings")):
        if rows := [[e["name"], e["type"], _notes(e)] for e in described.get(key, ())]:
            yield ()
            yield from table_lines([heading, "TYPE", "NOTES"], rows)
    if kinds := described.get("settingsTypes"):
        yield ()
        yield (f"Types: {', '.join(kinds)}.",)
        short_name = described["type"].partition("/")[2]
        yield (f"For the settings of one, run: bicepvm types {short_name}/{kinds[0]}",)


def _notes(entry: Data) -> str:
    notes = [wording for flag, wording in _FLAGS.items() if entry.get(flag)]
    if entry["values"]:
        notes.append(" | ".join(map(str, entry["values"])))
    if entry.get("default") is not None:
        notes.append(f"default {json.dumps(entry['default'])}")
    listed = "; ".join(notes)
    description = entry.get("description")
    return f"{description} ({listed})" if description and listed else description or listed
