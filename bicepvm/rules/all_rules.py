"""The list of the rules for templates. To add one, write its file and add a line to `_FILES`.

A rule's file has `CODE`, with its explanation and examples, and `check(context)`, which yields its
findings. It sets `IS_STATIC = True` if it finds the same whatever values the parameters have: only
then can its ignore comments be reported as unused in a template with parameters.
"""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.diagnostics.finding import Code, Finding
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.rules.support.context import RuleContext

# The files of this package. Findings at one place are shown in this order.
_FILES = [
    "empty_secret_in_text",
    "missing_property",
    "name_case",
    "possible_secret",
    "secret_exposed",
    "secure_default",
    "conditional_read",
    "dataset_and_profile",
    "needless_depends_on",
    "needless_interpolation",
    "not_an_id",
    "port_clash",
    "repeated_director",
    "route_name",
    "staging_order",
    "unused_existing",
    "unused_parameter",
    "unused_variable",
    "wrong_id",
    "call_not_awaited",
    "misspelt_call",
    "pipeline_name",
    "verbatim_interpolation",
    "misplaced_setting",
    "missing_setting",
    "misspelt_type",
    "not_in_catalog",
    "setting_kind",
    "setting_range",
    "setting_value",
    "unknown_setting",
    "missing_processor_field",
    "pipeline_shape",
    "processor_value",
    "unknown_processor",
    "unknown_processor_field",
    "yaml_duplicate_key",
    "yaml_syntax",
]
# Loops and shared variables can repeat one mistake a million times.
_MOST_FINDINGS_PER_RULE = 10_000


class Rule(NamedTuple):
    code: Code
    check: Callable[[RuleContext], Iterable[Finding]]
    is_static: bool


def _load(name: str) -> Rule:
    module = import_module(f"bicepvm.rules.{name}")
    return Rule(module.CODE, module.check, getattr(module, "IS_STATIC", False))


RULES = [_load(each) for each in _FILES]


def run_rules(rehearsals: list[Rehearsal]) -> tuple[list[Finding], SourceSecrets]:
    """Return what all the rules find in the rehearsals of one template: mistakes and secrets."""
    context = RuleContext(rehearsals)
    findings: list[Finding] = []
    for rule in RULES:
        findings += islice(rule.check(context), _MOST_FINDINGS_PER_RULE)
    literals = find_literal_secrets(context.bindings, context.secret_expressions)
    return findings, literals | SourceSecrets(context.secret_spans)
