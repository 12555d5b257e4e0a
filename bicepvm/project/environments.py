"""The configuration's `[env.NAME]` and `[wire]` tables."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.files import beside
from bicepvm.project.tables import KeyType, check_keys

ENGINES = ("client", "server")
_KEYS = {
    "url": KeyType(str, "the console's address, in quotes"),
    "sandbox": KeyType(str, "a path, in quotes"),
    "token-variable": KeyType(str, "the name of the environment variable that holds the token"),
    "tenant-id": KeyType(str, "the tenant's id, in quotes"),
    "params": KeyType(list, 'a list of paths, such as ["prod.bicepparam"]'),
    "engine": KeyType(str, '"client" or "server"'),
    "ca-bundle": KeyType(str, "a path, in quotes"),
}
_ONLY_WITH_URL = ("token-variable", "tenant-id", "engine", "ca-bundle")


class Environment(NamedTuple):
    """A named tenant, which has a `url` or a `sandbox`. Paths from a file are absolute."""

    name: str
    url: str | None = None
    sandbox: str | None = None
    token_variable: str | None = None
    tenant_id: str | None = None
    parameter_files: tuple[str, ...] = ()
    engine: str | None = None
    ca_bundle: str | None = None


def read_environment(path: str, name: str, table: Any) -> Environment:
    """Check and read one `[env.NAME]` of the configuration at `path`."""
    place = f"[env.{name}] of {path}"
    if not isinstance(table, dict):
        raise InputError(f"In {path}, 'env.{name}' must be a table, headed [env.NAME].")
    if "token" in table:
        raise InputError(
            f"{place} has a 'token', which does not belong in a file. Put it in an environment "
            "variable, and name that in 'token-variable'."
        )
    check_keys(place, table, _KEYS)
    if ("url" in table) == ("sandbox" in table):
        raise InputError(f"{place} must have either 'url' or 'sandbox'.")
    for key, value in table.items():
        if "sandbox" in table and key in _ONLY_WITH_URL:
            raise InputError(f"In {place}, '{key}' goes with a 'url', not with a 'sandbox'.")
        if not _is_valid(key, value):
            raise InputError(f"In {place}, '{key}' must be {_KEYS[key].wording}.")
    # There is no default: a variable that is meant for one address must not reach another.
    if "url" in table and "token-variable" not in table:
        raise InputError(f"{place} needs 'token-variable': {_KEYS['token-variable'].wording}.")

    return Environment(
        name,
        url=table.get("url"),
        sandbox=beside(path, table["sandbox"]) if "sandbox" in table else None,
        token_variable=table.get("token-variable"),
        tenant_id=table.get("tenant-id"),
        parameter_files=tuple(beside(path, each) for each in table.get("params", ())),
        engine=table.get("engine"),
        ca_bundle=beside(path, table["ca-bundle"]) if "ca-bundle" in table else None,
    )


def _is_valid(key: str, value: Any) -> bool:
    if key == "engine":
        return value in ENGINES
    if key == "token-variable":
        return re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", value) is not None
    texts = value if isinstance(value, list) else [value]
    return all(isinstance(each, str) and each and "\0" not in each for each in texts)


def read_wire(path: str, table: Mapping[str, object], above: str = "") -> Iterator[tuple[str, str]]:
    """The wire profile's overrides, by quoted or dotted name. The profile checks them later."""
    for key, value in table.items():
        if isinstance(value, dict) and not above:
            yield from read_wire(path, value, f"{key}.")
        elif isinstance(value, str):
            yield above + key, value
        else:
            raise InputError(f"In [wire] of {path}, '{above}{key}' must be text, in quotes.")
