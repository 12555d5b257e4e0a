"""Warnings about things that the backend accepts: one rule a file, with its explanation."""

from itertools import islice

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.diagnostics.finding import Finding
from bicepvm.rules import (
    call_not_awaited,
    conditional_read,
    dataset_and_profile,
    empty_secret_in_text,
    missing_property,
    misspelt_call,
    name_case,
    needless_depends_on,
    needless_interpolation,
    not_an_id,
    pipeline_name,
    port_clash,
    possible_secret,
    repeated_director,
    route_name,
    secret_exposed,
    secure_default,
    staging_order,
    unused_existing,
    unused_parameter,
    unused_variable,
    verbatim_interpolation,
    wrong_id,
)
from bicepvm.rules.rule import Rule, RuleContext
from bicepvm.rules.support.yaml_documents import documents

# Loops and shared variables can repeat one mistake a million times.
_MOST_FINDINGS_PER_RULE = 10_000

_GENERAL: tuple[Rule, ...] = (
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
    call_not_awaited.RULE,
    misspelt_call.RULE,
    pipeline_name.RULE,
    verbatim_interpolation.RULE,
)


def _on_setting_flaws() -> list[Rule]:
    """These only word the context's `setting_issues`, so a file without any need not load them."""
    from bicepvm.rules import (
        misplaced_setting,
        missing_setting,
        misspelt_type,
        not_in_catalog,
        setting_kind,
        setting_range,
        setting_value,
        unknown_setting,
    )

    return [
        misplaced_setting.RULE,
        missing_setting.RULE,
        misspelt_type.RULE,
        not_in_catalog.RULE,
        setting_kind.RULE,
        setting_range.RULE,
        setting_value.RULE,
        unknown_setting.RULE,
    ]


def _on_yaml_problems() -> list[Rule]:
    """Likewise, for the problems that reading a YAML document finds."""
    from bicepvm.rules import (
        missing_processor_field,
        pipeline_shape,
        processor_value,
        unknown_processor,
        unknown_processor_field,
        yaml_duplicate_key,
        yaml_syntax,
    )

    return [
        missing_processor_field.RULE,
        pipeline_shape.RULE,
        processor_value.RULE,
        unknown_processor.RULE,
        unknown_processor_field.RULE,
        yaml_duplicate_key.RULE,
        yaml_syntax.RULE,
    ]


def every_rule() -> list[Rule]:
    return [*_GENERAL, *_on_setting_flaws(), *_on_yaml_problems()]


def run_rules(rehearsals: list[Rehearsal]) -> list[Finding]:
    context = RuleContext(rehearsals)
    rules = list(_GENERAL)
    if context.setting_issues:
        rules += _on_setting_flaws()
    if any(each.reading.problems for each in documents(context)):
        rules += _on_yaml_problems()
    return [each for rule in rules for each in islice(rule.check(context), _MOST_FINDINGS_PER_RULE)]
