"""Checks one TOML table against the keys that it takes."""

from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean


class ConfigError(InputError):
    """A mistake in a configuration: at the key that `keys` lead to, or on a `line` from 0."""

    def __init__(self, message: str, *keys: str, line: int = 0) -> None:
        super().__init__(message)
        self.keys, self.line = keys, line


class KeyType(NamedTuple):
    """What one key takes. `wording` ends the sentence "It must be …".

    A table has either these `keys`, or any keys. `each` is then their type, as it is an item's.
    """

    kind: type
    wording: str
    about: str = ""
    choices: tuple[str, ...] = ()
    keys: Mapping[str, "KeyType"] | None = None
    each: "KeyType | None" = None


def check_keys(
    place: str, table: Mapping[str, object], known: Mapping[str, KeyType], *above: str
) -> None:
    """Refuse a key that is not known, or whose value is not its kind. `above` lead to the table."""
    for key, value in table.items():
        if key not in known:
            matches = [each for each in close_matches(key, known) if each not in table]
            hint = did_you_mean(matches) or f" It takes {', '.join(known)}."
            raise ConfigError(f"{place} has the unknown setting '{key}'.{hint}", *above, key)
        declared = known[key]
        if type(value) is not declared.kind or (declared.choices and value not in declared.choices):
            raise ConfigError(f"In {place}, '{key}' must be {declared.wording}.", *above, key)
