"""The configuration's `[env.NAME]` and `[wire]` tables."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bicepvm.project.config_keys import ENVIRONMENT_KEYS
from bicepvm.project.files import beside
from bicepvm.project.tables import ConfigError, check_keys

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
    place, at = f"[env.{name}] of {path}", ("env", name)
    if not isinstance(table, dict):
        raise ConfigError(f"In {path}, 'env.{name}' must be a table, headed [env.NAME].", *at)
    if "token" in table:
        raise ConfigError(
            f"{place} has a 'token', which does not belong in a file. Put it in an environment "
            "variable, and name that in 'token-variable'.",
            *at,
            "token",
        )
    check_keys(place, table, ENVIRONMENT_KEYS, *at)
    if ("url" in table) == ("sandbox" in table):
        raise ConfigError(f"{place} must have either 'url' or 'sandbox'.", *at)
    for key, value in table.items():
        if "sandbox" in table and key in _ONLY_WITH_URL:
            raise ConfigError(
                f"In {place}, '{key}' goes with a 'url', not with a 'sandbox'.", *at, key
            )
        if not _is_valid(key, value):
            raise ConfigError(
                f"In {place}, '{key}' must be {ENVIRONMENT_KEYS[key].wording}.", *at, key
            )
    # There is no default: a variable that is meant for one address must not reach another.
    if "url" in table and "token-variable" not in table:
        wording = ENVIRONMENT_KEYS["token-variable"].wording
        raise ConfigError(f"{place} needs 'token-variable': {wording}.", *at)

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
            raise ConfigError(
                f"In [wire] of {path}, '{above}{key}' must be text, in quotes.",
                "wire",
                above[:-1] or key,
            )
