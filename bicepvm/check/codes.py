"""The codes of errors and warnings that a project knows, and the levels that it gives them."""

from collections.abc import Iterable

from bicepvm.diagnostics import (
    build_codes,
    content_codes,
    evaluation_codes,
    ignore_codes,
    name_codes,
    operation_codes,
    refusal_codes,
    resource_codes,
    syntax_codes,
    test_codes,
    type_codes,
    unsupported_codes,
)
from bicepvm.diagnostics.finding import Code, Finding, Severity
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.tables import ConfigError
from bicepvm.rules import policies, secret_to_plain
from bicepvm.rules.all_rules import RULES
from bicepvm.text import listing, shorten

_MODULES = (
    build_codes,
    content_codes,
    syntax_codes,
    name_codes,
    type_codes,
    resource_codes,
    unsupported_codes,
    evaluation_codes,
    operation_codes,
    refusal_codes,
    ignore_codes,
    secret_to_plain,
    policies,
    test_codes,
)
_DECLARED = [
    each for module in _MODULES for each in vars(module).values() if isinstance(each, Code)
]
# The built-in codes.
CODES = {each.id: each for each in sorted([*_DECLARED, *(rule.code for rule in RULES)])}
# Those whose level can be set, and that a comment can suppress.
WARNINGS = {name: each for name, each in CODES.items() if each.severity is not Severity.ERROR}
_LEVELS = {"off": None, "info": Severity.INFO, "warning": Severity.WARNING, "error": Severity.ERROR}


class CodeRegistry:
    """One project's codes and their levels. Raises `InputError` if its `[rules]` are not valid."""

    def __init__(self, config: Config) -> None:
        self.policies = {each.name: each.code for each in config.policies}
        if taken := [name for name in self.policies if {name, name.upper()} & CODES.keys()]:
            raise ConfigError(
                f"In {config.path}, the policy '{taken[0]}' has a rule's name. Rename it.",
                "policy",
                taken[0],
            )
        self.codes = CODES | self.policies
        self.warnings = WARNINGS | self.policies
        self._config = config
        self._levels = {each.name: _LEVELS[each.level] for each in config.policies}
        self._levels |= {name: self._read_level(name, level) for name, level in config.rules}

    def find_error(self, name: str) -> Code | None:
        """The error of that name, in either case."""
        code = self.codes.get(name.upper()) or self.codes.get(name.lower())
        return code if code is not None and code.severity is Severity.ERROR else None

    def apply_levels(self, findings: Iterable[Finding]) -> list[Finding]:
        """Give each warning its level, and leave out those that are then not shown."""
        shown = []
        for each in findings:
            level: Severity | None = each.severity
            if level is not Severity.ERROR:
                level = self._levels.get(each.code, level)
            shows_info = self._config.show_info or each.code in self._config.hints
            if level is not None and (shows_info or level is not Severity.INFO):
                shown.append(each if level is each.severity else each._replace(severity=level))
        return shown

    def _read_level(self, name: str, level: object) -> Severity | None:
        path = self._config.path
        if code := self.find_error(name):
            raise ConfigError(
                f"In {path}, [rules] names the error {code.id}. Only a warning has a level, so "
                f"remove it. To see what it means, run: bicepvm explain {code.id}",
                "rules",
                name,
            )
        if name not in self.warnings:
            hint = did_you_mean(close_matches(name, self.warnings))
            hint = hint or " To list them, run: bicepvm explain"
            raise ConfigError(
                f"In {path}, [rules] names the unknown warning '{shorten(name)}'.{hint}",
                "rules",
                name,
            )
        if not isinstance(level, str) or level not in _LEVELS:
            levels = listing([f'"{each}"' for each in _LEVELS], "or")
            meant = ["warning"] if level == "warn" else close_matches(str(level), _LEVELS)
            raise ConfigError(
                f"In {path}, the level of '{name}' must be {levels}.{did_you_mean(meant)}",
                "rules",
                name,
            )
        return _LEVELS[level]


def config_finder(*, show_info: bool = False, hints: frozenset[str] = frozenset()) -> ConfigFinder:
    """A finder that refuses a configuration whose `[rules]` are not valid."""
    return ConfigFinder(validate=CodeRegistry, show_info=show_info, hints=hints)
