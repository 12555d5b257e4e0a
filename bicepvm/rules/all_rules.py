"""The list of the rules for templates. To add a rule, write its file and name it here."""

from itertools import islice

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.rules import (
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
from bicepvm.rules.support.rule import RuleContext

# Findings at one place are shown in this order.
RULES = [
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
    misplaced_setting.RULE,
    missing_setting.RULE,
    misspelt_type.RULE,
    not_in_catalog.RULE,
    setting_kind.RULE,
    setting_range.RULE,
    setting_value.RULE,
    unknown_setting.RULE,
    missing_processor_field.RULE,
    pipeline_shape.RULE,
    processor_value.RULE,
    unknown_processor.RULE,
    unknown_processor_field.RULE,
    yaml_duplicate_key.RULE,
    yaml_syntax.RULE,
]

# Loops and shared variables can repeat one mistake a million times.
_MOST_FINDINGS_PER_RULE = 10_000


def run_rules(rehearsals: list[Rehearsal]) -> tuple[list[Finding], SourceSecrets]:
    """Return what all the rules find in the rehearsals of one template: mistakes and secrets."""
    context = RuleContext(rehearsals)
    findings: list[Finding] = []
    for rule in RULES:
        findings += islice(rule.check(context), _MOST_FINDINGS_PER_RULE)
    literals = find_literal_secrets(context.bindings, context.secret_expressions)
    return findings, literals | SourceSecrets(context.secret_spans)
