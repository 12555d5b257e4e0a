"""Checks one TOML table against the keys that it takes."""

from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean


class KeyType(NamedTuple):
    """The type that a key's value must have. `wording` ends the sentence "It must be …"."""

    kind: type
    wording: str


def check_keys(place: str, table: Mapping[str, object], known: Mapping[str, KeyType]) -> None:
    """Raise `InputError` for a key that is not known, or whose value has another type."""
    for key, value in table.items():
        if key not in known:
            hint = did_you_mean(close_matches(key, known)) or f" It takes {', '.join(known)}."
            raise InputError(f"{place} has the unknown setting '{key}'.{hint}")
        if type(value) is not known[key].kind:
            raise InputError(f"In {place}, '{key}' must be {known[key].wording}.")
