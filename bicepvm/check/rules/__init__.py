"""Warnings about things that the backend accepts: one rule a file, with its explanation."""

from itertools import islice

from bicepvm.check.rehearsal import Rehearsal
from bicepvm.check.rules import (
    call_not_awaited,
    conditional_read,
    dataset_and_profile,
    empty_secret_in_text,
    misplaced_setting,
    missing_processor_field,
    missing_property,
    missing_setting,
    misspelt_call,
    misspelt_type,
    name_case,
    needless_depends_on,
    needless_interpolation,
    not_an_id,
    not_in_catalog,
    pipeline_name,
    pipeline_shape,
    port_clash,
    possible_secret,
    processor_value,
    repeated_director,
    route_name,
    secret_exposed,
    secure_default,
    setting_kind,
    setting_range,
    setting_value,
    staging_order,
    unknown_processor,
    unknown_processor_field,
    unknown_setting,
    unused_existing,
    unused_parameter,
    unused_variable,
    verbatim_interpolation,
    wrong_id,
    yaml_duplicate_key,
    yaml_syntax,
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
    conditional_read.RULE,
    dataset_and_profile.RULE,
    needless_depends_on.RULE,
    needless_interpolation.RULE,
    not_an_id.RULE,
    port_clash.RULE,
    repeated_director.RULE,
    route_name.RULE,
    staging_order.RULE,
    unused_existing.RULE,
    unused_parameter.RULE,
    unused_variable.RULE,
    wrong_id.RULE,
    misplaced_setting.RULE,
    missing_setting.RULE,
    misspelt_type.RULE,
    not_in_catalog.RULE,
    setting_kind.RULE,
    setting_range.RULE,
    setting_value.RULE,
    unknown_setting.RULE,
    call_not_awaited.RULE,
    missing_processor_field.RULE,
    misspelt_call.RULE,
    pipeline_name.RULE,
    pipeline_shape.RULE,
    processor_value.RULE,
    unknown_processor.RULE,
    unknown_processor_field.RULE,
    verbatim_interpolation.RULE,
    yaml_duplicate_key.RULE,
    yaml_syntax.RULE,
)


def run_rules(rehearsals: list[Rehearsal]) -> list[Finding]:
    survey = Survey(rehearsals)
    return [each for rule in RULES for each in islice(rule.check(survey), _MOST_FINDINGS_PER_RULE)]
