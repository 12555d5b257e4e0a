"""Checks a string in the language that the catalogue gives its field."""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from bicepvm.embedded.languages import dates, schedules, templates
from bicepvm.embedded.languages.condition_checks import condition_problems
from bicepvm.embedded.languages.dissect import dissect_problems
from bicepvm.embedded.languages.grok import grok_problems
from bicepvm.embedded.languages.problem import Problem
from bicepvm.embedded.languages.regexes import regex_problems, replacement_problems
from bicepvm.embedded.languages.tokens import has_token, token_problems

LONGEST_STRING = 65_536


class Surroundings(NamedTuple):
    """The regular expression that a replacement is for, the grok patterns that are defined, and
    the name that the string itself defines.
    """

    expression: str | None = None
    definitions: Mapping[str, str] = MappingProxyType({})
    own_name: str = ""


# Each language's rule and check. A field without a language may hold a template.
_LANGUAGES: dict[str, tuple[str, Callable[[str], list[Problem]]]] = {
    "": ("bad-template", templates.template_problems),
    "target-template": ("bad-template", templates.target_template_problems),
    "pipeline-name": ("bad-template", templates.pipeline_name_problems),
    "tokens": ("bad-token", lambda _: []),
    "condition": ("bad-condition", condition_problems),
    "regex": ("bad-regex", regex_problems),
    "dissect": ("bad-dissect", dissect_problems),
    "date-format": ("bad-date", dates.format_problems),
    "zone": ("bad-date", dates.zone_problems),
    "cron": ("bad-schedule", schedules.cron_problems),
    "interval": ("bad-schedule", schedules.interval_problems),
}
# In these, `${` and `{{` may be meant as they stand.
_PATTERNS = ("regex", "grok", "dissect", "condition")


def problems_in(text: str, language: str, around: Surroundings) -> Iterator[tuple[str, Problem]]:
    """Each mistake, with the rule that reports it."""
    if language == "other" or len(text) > LONGEST_STRING:
        return
    if language == "replacement":
        if around.expression is not None:
            yield from (("bad-regex", e) for e in replacement_problems(text, around.expression))
        return
    if "$" in text and (language not in _PATTERNS or text.startswith("$")):
        yield from (("bad-token", each) for each in token_problems(text))
    is_filled_in = "{{" in text and language not in ("", "target-template", "pipeline-name")
    if has_token(text) or is_filled_in:
        return
    if language == "grok":
        yield from (
            ("bad-grok", e) for e in grok_problems(text, around.definitions, around.own_name)
        )
    else:
        rule, check = _LANGUAGES[language]
        yield from ((rule, each) for each in check(text))
