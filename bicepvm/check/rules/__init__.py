"""Warnings about things that the backend accepts: one rule a file, with its explanation."""

from bicepvm.check.rehearsal import Rehearsal
from bicepvm.check.rules import (
    missing_property,
    name_case,
    possible_secret,
    secret_exposed,
    secure_default,
)
from bicepvm.check.rules.rule import Rule, Survey
from bicepvm.diagnostics.finding import Finding

RULES: tuple[Rule, ...] = (
    missing_property.RULE,
    name_case.RULE,
    possible_secret.RULE,
    secret_exposed.RULE,
    secure_default.RULE,
)


def run_rules(rehearsals: list[Rehearsal]) -> list[Finding]:
    survey = Survey(rehearsals)
    return [finding for rule in RULES for finding in rule.check(survey)]
