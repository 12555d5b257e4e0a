"""`[catalog]` in the configuration: a project's own settings and types."""

from collections.abc import Mapping
from typing import Any

from bicepvm.catalog.settings import EVERY_TYPE, Catalog, Facts
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.tables import KeyType, check_keys
from bicepvm.text import listing

_KINDS = ["string", "number", "bool", "array", "object", "any"]
_MOST_LEVELS = 16
_SECTIONS = {
    "devices": KeyType(dict, "tables, each headed [catalog.devices.TYPE]"),
    "targets": KeyType(dict, "tables, each headed [catalog.targets.TYPE]"),
    "directors": KeyType(dict, "a table, headed [catalog.directors]"),
}
_FACTS = {
    "type": KeyType(str, f"{listing(_KINDS, 'or')}, or several of them joined by |"),
    "values": KeyType(list, "a list of strings, or of whole numbers"),
    "secret": KeyType(bool, "true or false"),
    "required": KeyType(bool, "true or false"),
    "open": KeyType(bool, "true or false"),
}


def read_catalog(path: str, table: Mapping[str, Any]) -> Catalog:
    """The built-in catalogue with the table's additions. Raises `InputError`."""
    check_keys(f"[catalog] of {path}", table, _SECTIONS)
    additions: dict[str, dict[str, dict[str, Facts]]] = {}
    for section, written in table.items():
        is_typed = section != "directors"
        by_type = written if is_typed else {EVERY_TYPE: written}
        for name, entries in by_type.items():
            heading = f"[catalog.{section}.{name}]" if is_typed else "[catalog.directors]"
            if not isinstance(entries, dict):
                wording = _SECTIONS[section].wording
                raise InputError(f"In [catalog] of {path}, '{section}' must be {wording}.")
            found = additions.setdefault(section, {}).setdefault(name.lower(), {})
            for key, facts in entries.items():
                found[key] = _facts(f"'{key}' in {heading} of {path}", key, facts)
    return Catalog(additions)


def _facts(place: str, key: str, written: object) -> Facts:
    """Read one setting, which is written as its kind or as a table."""
    steps = key.replace("[]", "").split(".")
    if not all(steps) or len(steps) > _MOST_LEVELS:
        raise InputError(f'{place} is not the path of a setting, such as "tls.status".')
    facts = {"type": written} if isinstance(written, str) else written
    if not isinstance(facts, dict):
        raise InputError(f'{place} must be a kind, such as "string", or a table.')
    try:
        check_keys(place, facts, _FACTS)
    except InputError as error:
        hint = "" if facts.keys() <= _FACTS.keys() else ' Quote a nested path: "tls.status".'
        raise InputError(f"{error}{hint}") from None
    if not set(facts.get("type", "any").split("|")) <= set(_KINDS):
        raise InputError(f"In {place}, 'type' must be {_FACTS['type'].wording}.")
    if {type(each) for each in facts.get("values", ())} not in (set(), {str}, {int}):
        raise InputError(f"In {place}, 'values' must be {_FACTS['values'].wording}.")
    return {"enum" if name == "values" else name: fact for name, fact in facts.items()}
