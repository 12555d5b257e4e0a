"""`[catalog]` in the configuration: a project's own settings and types."""

from collections.abc import Mapping
from typing import Any

from bicepvm.catalog.settings import EVERY_TYPE, Catalog, Facts
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.config_keys import CATALOG_KEYS, SETTING, SETTING_KEYS, SETTING_KINDS
from bicepvm.project.tables import ConfigError, check_keys

_MOST_LEVELS = 16


def read_catalog(path: str, table: Mapping[str, Any]) -> Catalog:
    """The built-in catalogue with the table's additions. Raises `InputError`."""
    check_keys(f"[catalog] of {path}", table, CATALOG_KEYS, "catalog")
    additions: dict[str, dict[str, dict[str, Facts]]] = {}
    for section, written in table.items():
        is_typed = section != "directors"
        by_type = written if is_typed else {EVERY_TYPE: written}
        for name, entries in by_type.items():
            at = ("catalog", section, name) if is_typed else ("catalog", section)
            heading = f"[{'.'.join(at)}]"
            if not isinstance(entries, dict):
                wording = CATALOG_KEYS[section].wording
                raise ConfigError(f"In [catalog] of {path}, '{section}' must be {wording}.", *at)
            found = additions.setdefault(section, {}).setdefault(name.lower(), {})
            for key, facts in entries.items():
                found[key] = _facts(f"'{key}' in {heading} of {path}", key, facts, (*at, key))
    return Catalog(additions)


def _facts(place: str, key: str, written: object, at: tuple[str, ...]) -> Facts:
    """Read one setting, which is written as its kind or as a table."""
    steps = key.replace("[]", "").split(".")
    if not all(steps) or len(steps) > _MOST_LEVELS:
        raise ConfigError(f'{place} is not the path of a setting, such as "tls.status".', *at)
    facts = {"type": written} if isinstance(written, str) else written
    if not isinstance(facts, dict):
        raise ConfigError(f"{place} must be {SETTING.wording}.", *at)
    try:
        check_keys(place, facts, SETTING_KEYS)
    except InputError as error:
        hint = "" if facts.keys() <= SETTING_KEYS.keys() else ' Quote a nested path: "tls.status".'
        raise ConfigError(f"{error}{hint}", *at) from None
    if not set(facts.get("type", "any").split("|")) <= set(SETTING_KINDS):
        raise ConfigError(f"In {place}, 'type' must be {SETTING_KEYS['type'].wording}.", *at)
    if {type(each) for each in facts.get("values", ())} not in (set(), {str}, {int}):
        raise ConfigError(f"In {place}, 'values' must be {SETTING_KEYS['values'].wording}.", *at)
    return {"enum" if name == "values" else name: fact for name, fact in facts.items()}
