"""Warnings about things that the backend accepts: one rule a file, with its explanation."""

from itertools import islice

from bicepvm.check.rehearsal import Rehearsal
from bicepvm.check.rules import (
    empty_secret_in_text,
    missing_property,
    name_case,
    possible_secret,
    secret_exposed,
    secure_default,
)
from bicepvm.check.rules.rule import Rule, Survey
from bicepvm.diagnostics.finding import Finding

# Loops and shared variables can repeat one mistake a million times.
_MOST_FINDINGS_PER_RULE = 10_000

RULES: tuple[Rule, ...] = (
    empty_secret_in_text.RULE,
    missing_property.RULE,
    name_case.RULE,
    possible_secret.RULE,
    secret_exposed.RULE,
    secure_default.RULE,
)


def run_rules(rehearsals: list[Rehearsal]) -> list[Finding]:
    survey = Survey(rehearsals)
    return [each for rule in RULES for each in islice(rule.check(survey), _MOST_FINDINGS_PER_RULE)]
