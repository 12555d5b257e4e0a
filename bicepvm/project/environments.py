"""The configuration's `[env.NAME]` and `[wire]` tables."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.tables import Setting, check_settings

ENGINES = ("client", "server")
_SETTINGS = {
    "url": Setting(str, "the console's address, in quotes"),
    "sandbox": Setting(str, "a path, in quotes"),
    "token-variable": Setting(str, "the name of the environment variable that holds the token"),
    "tenant-id": Setting(str, "the tenant's id, in quotes"),
    "params": Setting(list, 'a list of paths, such as ["prod.bicepparam"]'),
    "engine": Setting(str, '"client" or "server"'),
    "ca-bundle": Setting(str, "a path, in quotes"),
}
_ONLY_WITH_URL = ("token-variable", "tenant-id", "engine", "ca-bundle")


class Environment(NamedTuple):
    """It has a `url` or a `sandbox`. Its paths are absolute."""

    name: str
    url: str | None = None
    sandbox: str | None = None
    token_variable: str | None = None
    tenant_id: str | None = None
    parameter_files: tuple[str, ...] = ()
    engine: str | None = None
    ca_bundle: str | None = None


def read_environments(path: str, tables: Mapping[str, object]) -> tuple[Environment, ...]:
    return tuple(_environment(path, name, table) for name, table in tables.items())


def _environment(path: str, name: str, table: Any) -> Environment:
    place = f"[env.{name}] of {path}"
    if not isinstance(table, dict):
        raise InputError(f"In {path}, 'env.{name}' must be a table, headed [env.NAME].")
    if "token" in table:
        raise InputError(
            f"{place} has a 'token', which does not belong in a file. Put it in an environment "
            "variable, and name that in 'token-variable'."
        )
    check_settings(place, table, _SETTINGS)
    if ("url" in table) == ("sandbox" in table):
        raise InputError(f"{place} must have either 'url' or 'sandbox'.")
    for key, value in table.items():
        if "sandbox" in table and key in _ONLY_WITH_URL:
            raise InputError(f"In {place}, '{key}' goes with a 'url', not with a 'sandbox'.")
        if not _is_valid(key, value):
            raise InputError(f"In {place}, '{key}' must be {_SETTINGS[key].wording}.")
    # There is no default: a variable that is meant for one address must not reach another.
    if "url" in table and "token-variable" not in table:
        raise InputError(f"{place} needs 'token-variable': {_SETTINGS['token-variable'].wording}.")

    def absolute(written: str) -> str:
        return os.path.normpath(os.path.join(os.path.dirname(path), written))

    return Environment(
        name,
        url=table.get("url"),
        sandbox=table.get("sandbox") and absolute(table["sandbox"]),
        token_variable=table.get("token-variable"),
        tenant_id=table.get("tenant-id"),
        parameter_files=tuple(map(absolute, table.get("params", ()))),
        engine=table.get("engine"),
        ca_bundle=table.get("ca-bundle") and absolute(table["ca-bundle"]),
    )


def _is_valid(key: str, value: Any) -> bool:
    if key == "engine":
        return value in ENGINES
    if key == "token-variable":
        return re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", value) is not None
    texts = value if isinstance(value, list) else [value]
    return all(isinstance(each, str) and each and "\0" not in each for each in texts)


def read_wire(path: str, table: Mapping[str, object], above: str = "") -> Iterator[tuple[str, str]]:
    """A row's name may be quoted or dotted. The profile checks the rows when a URL is used."""
    for key, value in table.items():
        if isinstance(value, dict) and not above:
            yield from read_wire(path, value, f"{key}.")
        elif isinstance(value, str):
            yield above + key, value
        else:
            raise InputError(f"In [wire] of {path}, '{above}{key}' must be text, in quotes.")
