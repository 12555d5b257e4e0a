"""How severe each named warning is: the `[rules]` table of the configuration."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.text import listing, shorten

_LEVELS = {
    "off": None,
    "info": Severity.INFO,
    "warning": Severity.WARNING,
    "error": Severity.ERROR,
}


class Levels(NamedTuple):
    """`chosen` holds None for a warning that is off."""

    chosen: tuple[tuple[str, Severity | None], ...] = ()
    show_info: bool = False

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        """Those that are shown, each at its level."""
        chosen, shown = dict(self.chosen), []
        for each in findings:
            is_fixed = each.severity is Severity.ERROR
            level = each.severity if is_fixed else chosen.get(each.code, each.severity)
            if level is not None and (self.show_info or level is not Severity.INFO):
                shown.append(each if level is each.severity else each._replace(severity=level))
        return shown


def read_levels(path: str, table: Mapping[str, object]) -> Levels:
    return Levels(tuple((name, _level(path, name, written)) for name, written in table.items()))


def _level(path: str, name: str, written: object) -> Severity | None:
    # The rules import the configuration.
    from bicepvm.check.codes import WARNINGS, find_code

    if name not in WARNINGS:
        code = find_code(name)
        if code is not None and code.severity is Severity.ERROR:
            raise InputError(
                f"In {path}, [rules] names the error {code.id}. Only a warning has a level, so "
                f"remove it. To see what it means, run: bicepvm explain {code.id}"
            )
        hint = did_you_mean(close_matches(name, WARNINGS)) or " To list them, run: bicepvm explain"
        raise InputError(f"In {path}, [rules] names the unknown warning '{shorten(name)}'.{hint}")
    if not isinstance(written, str) or written not in _LEVELS:
        levels = listing([f'"{each}"' for each in _LEVELS], "or")
        hint = did_you_mean(
            ["warning"] if written == "warn" else close_matches(str(written), _LEVELS)
        )
        raise InputError(f"In {path}, the level of '{name}' must be {levels}.{hint}")
    return _LEVELS[written]
