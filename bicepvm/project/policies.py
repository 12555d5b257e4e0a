"""The `[policy.NAME]` tables of a configuration."""

import re
from typing import NamedTuple

from bicepvm.catalog.resource_types import require_type
from bicepvm.catalog.schema import ResourceType
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.finding import Code, Severity
from bicepvm.project.config_keys import POLICY_KEYS
from bicepvm.project.tables import ConfigError, check_keys
from bicepvm.text import Source, Span, shorten


class Expression(NamedTuple):
    """An expression, and where it is written. That is its key, unless it `is_verbatim`."""

    text: str
    place: Span
    is_verbatim: bool


class Policy(NamedTuple):
    """A rule of the user's own, from the configuration file `source`."""

    name: str
    type: ResourceType
    when: Expression | None
    assertion: Expression
    message: str
    level: str
    source: Source

    @property
    def code(self) -> Code:
        when = f" where {self.when.text}" if self.when else ""
        explanation = (
            f"A policy of this project. For each {self.type.noun}{when}, this must be true: "
            f"{self.assertion.text}. To make an exception, give the reason: "
            f"// bicepvm: ignore[{self.name}] REASON"
        )
        return Code(self.name, self.message, explanation, severity=Severity.WARNING)


def read_policy(source: Source, name: str, table: object) -> Policy:
    """Raises `InputError`."""
    head = re.search(rf"""policy\s*\.\s*["']?{re.escape(name)}(?![\w-])""", source.text)
    start = head.start() if head else max(source.text.find(name), 0)
    place = f"[policy.{shorten(name)}] at {source.path}:{source.line_of(start) + 1}"
    at = ("policy", name)
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise ConfigError(f"The name of {place} must be letters, digits, - and _.", *at)
    if not isinstance(table, dict):
        raise ConfigError(f"{place} must be a table, headed [policy.NAME].", *at)
    check_keys(place, table, POLICY_KEYS, *at)
    for key in ("for", "assert"):
        if key not in table:
            raise ConfigError(f"{place} needs '{key}': {POLICY_KEYS[key].wording}.", *at)
    try:
        resource_type = require_type(table["for"])
    except InputError as error:
        raise ConfigError(f"In {place}: {error}", *at, "for") from None

    def expression(key: str) -> Expression:
        text = table[key]
        found = re.compile(rf"""\b({key})["']?\s*=\s*["']*\n?""").search(source.text, start)
        if found and text and source.text.startswith(text, found.end()):
            return Expression(text, Span(found.end(), found.end() + len(text)), True)
        return Expression(text, Span(*found.span(1)) if found else Span(start, start + 1), False)

    when = expression("when") if "when" in table else None
    message = table.get("message") or f"This must be true: {table['assert']}"
    level = table.get("level", "error")
    return Policy(name, resource_type, when, expression("assert"), message, level, source)
