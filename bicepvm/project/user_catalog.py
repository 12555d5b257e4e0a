"""`[catalog]` in the configuration: a project's own settings and types."""

from collections.abc import Mapping
from typing import Any

from bicepvm.catalog.settings import EVERY_TYPE, Catalog, Facts
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.tables import Setting, check_settings
from bicepvm.text import listing

_KINDS = ["string", "number", "bool", "array", "object", "any"]
_MOST_LEVELS = 16
_SECTIONS = {
    "devices": Setting(dict, "tables, each headed [catalog.devices.TYPE]"),
    "targets": Setting(dict, "tables, each headed [catalog.targets.TYPE]"),
    "directors": Setting(dict, "a table, headed [catalog.directors]"),
}
_FACTS = {
    "type": Setting(str, f"{listing(_KINDS, 'or')}, or several of them joined by |"),
    "values": Setting(list, "a list of strings, or of whole numbers"),
    "secret": Setting(bool, "true or false"),
    "required": Setting(bool, "true or false"),
    "open": Setting(bool, "true or false"),
}


def read_catalog(path: str, table: Mapping[str, Any]) -> Catalog:
    check_settings(f"[catalog] of {path}", table, _SECTIONS)
    additions: dict[str, dict[str, dict[str, Facts]]] = {}
    for section, written in table.items():
        is_typed = section != "directors"
        for name, entries in written.items() if is_typed else [(EVERY_TYPE, written)]:
            heading = f"[catalog.{section}.{name}]" if is_typed else "[catalog.directors]"
            if not isinstance(entries, dict):
                wording = _SECTIONS[section].wording
                raise InputError(f"In [catalog] of {path}, '{section}' must be {wording}.")
            found = additions.setdefault(section, {}).setdefault(name.lower(), {})
            for key, facts in entries.items():
                found[key] = _facts(f"'{key}' in {heading} of {path}", key, facts)
    return Catalog(additions)


def _facts(place: str, key: str, written: object) -> Facts:
    steps = key.replace("[]", "").split(".")
    if not all(steps) or len(steps) > _MOST_LEVELS:
        raise InputError(f'{place} is not the path of a setting, such as "tls.status".')
    facts = {"type": written} if isinstance(written, str) else written
    if not isinstance(facts, dict):
        raise InputError(f'{place} must be a kind, such as "string", or a table.')
    try:
        check_settings(place, facts, _FACTS)
    except InputError as error:
        hint = "" if facts.keys() <= _FACTS.keys() else ' Quote a nested path: "tls.status".'
        raise InputError(f"{error}{hint}") from None
    if not set(facts.get("type", "any").split("|")) <= set(_KINDS):
        raise InputError(f"In {place}, 'type' must be {_FACTS['type'].wording}.")
    if {type(each) for each in facts.get("values", ())} not in (set(), {str}, {int}):
        raise InputError(f"In {place}, 'values' must be {_FACTS['values'].wording}.")
    return {"enum" if name == "values" else name: fact for name, fact in facts.items()}
