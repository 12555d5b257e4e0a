"""Checks one table of the configuration against the settings that it takes."""

from collections.abc import Mapping
from typing import NamedTuple

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean


class Setting(NamedTuple):
    """`wording` ends the sentence "It must be …"."""

    kind: type
    wording: str


def check_settings(place: str, table: Mapping[str, object], known: Mapping[str, Setting]) -> None:
    for key, value in table.items():
        if key not in known:
            hint = did_you_mean(close_matches(key, known)) or f" It takes {', '.join(known)}."
            raise InputError(f"{place} has the unknown setting '{key}'.{hint}")
        if type(value) is not known[key].kind:
            raise InputError(f"In {place}, '{key}' must be {known[key].wording}.")
