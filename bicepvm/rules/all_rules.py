"""The list of the rules for templates. To add one, write its file and add it to `RULES`."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template
from bicepvm.diagnostics.finding import Code, Finding
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.literal_secrets import find_literal_secrets
from bicepvm.rules import (
    bad_condition,
    bad_date,
    bad_dissect,
    bad_grok,
    bad_regex,
    bad_schedule,
    bad_template,
    bad_token,
    call_cycle,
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
    removed_field,
    repeated_director,
    route_name,
    secret_exposed,
    secret_in_pipeline,
    secure_default,
    setting_kind,
    setting_range,
    setting_value,
    staging_order,
    unknown_processor,
    unknown_processor_field,
    unknown_setting,
    unreachable_step,
    unreplaced_placeholder,
    unused_existing,
    unused_parameter,
    unused_variable,
    verbatim_interpolation,
    wrong_id,
    yaml_duplicate_key,
    yaml_syntax,
)
from bicepvm.rules.policies import check_policies
from bicepvm.rules.support.context import FileContext, RuleContext

# Loops and shared variables can repeat one mistake a million times.
_MOST_FINDINGS_PER_RULE = 10_000


class Rule(NamedTuple):
    """A warning, and the function that finds it in a rehearsed template."""

    code: Code
    check: Callable[[RuleContext], Iterable[Finding]]


class FileRule(NamedTuple):
    """A rule that reads only a file as it is written, and so sees each module by itself.

    Only its suppressions can be reported as unused in a template with parameters.
    """

    code: Code
    check: Callable[[FileContext], Iterable[Finding]]


# Findings at one place are shown in this order.
RULES: list[Rule | FileRule] = [
    Rule(empty_secret_in_text.CODE, empty_secret_in_text.check),
    Rule(missing_property.CODE, missing_property.check),
    Rule(name_case.CODE, name_case.check),
    Rule(possible_secret.CODE, possible_secret.check),
    Rule(secret_exposed.CODE, secret_exposed.check),
    Rule(secret_in_pipeline.CODE, secret_in_pipeline.check),
    FileRule(secure_default.CODE, secure_default.check),
    Rule(conditional_read.CODE, conditional_read.check),
    Rule(dataset_and_profile.CODE, dataset_and_profile.check),
    Rule(needless_depends_on.CODE, needless_depends_on.check),
    FileRule(needless_interpolation.CODE, needless_interpolation.check),
    Rule(not_an_id.CODE, not_an_id.check),
    Rule(port_clash.CODE, port_clash.check),
    Rule(repeated_director.CODE, repeated_director.check),
    Rule(route_name.CODE, route_name.check),
    Rule(staging_order.CODE, staging_order.check),
    FileRule(unused_existing.CODE, unused_existing.check),
    FileRule(unused_parameter.CODE, unused_parameter.check),
    FileRule(unused_variable.CODE, unused_variable.check),
    Rule(wrong_id.CODE, wrong_id.check),
    Rule(call_not_awaited.CODE, call_not_awaited.check),
    Rule(misspelt_call.CODE, misspelt_call.check),
    Rule(pipeline_name.CODE, pipeline_name.check),
    FileRule(verbatim_interpolation.CODE, verbatim_interpolation.check),
    Rule(misplaced_setting.CODE, misplaced_setting.check),
    Rule(missing_setting.CODE, missing_setting.check),
    Rule(misspelt_type.CODE, misspelt_type.check),
    Rule(not_in_catalog.CODE, not_in_catalog.check),
    Rule(setting_kind.CODE, setting_kind.check),
    Rule(setting_range.CODE, setting_range.check),
    Rule(setting_value.CODE, setting_value.check),
    Rule(unknown_setting.CODE, unknown_setting.check),
    Rule(missing_processor_field.CODE, missing_processor_field.check),
    Rule(pipeline_shape.CODE, pipeline_shape.check),
    Rule(processor_value.CODE, processor_value.check),
    Rule(unknown_processor.CODE, unknown_processor.check),
    Rule(unknown_processor_field.CODE, unknown_processor_field.check),
    Rule(yaml_duplicate_key.CODE, yaml_duplicate_key.check),
    Rule(yaml_syntax.CODE, yaml_syntax.check),
    Rule(bad_condition.CODE, bad_condition.check),
    Rule(bad_date.CODE, bad_date.check),
    Rule(bad_dissect.CODE, bad_dissect.check),
    Rule(bad_grok.CODE, bad_grok.check),
    Rule(bad_regex.CODE, bad_regex.check),
    Rule(bad_schedule.CODE, bad_schedule.check),
    Rule(bad_template.CODE, bad_template.check),
    Rule(bad_token.CODE, bad_token.check),
    Rule(call_cycle.CODE, call_cycle.check),
    Rule(removed_field.CODE, removed_field.check),
    Rule(unreachable_step.CODE, unreachable_step.check),
    Rule(unreplaced_placeholder.CODE, unreplaced_placeholder.check),
]


def run_file_rules(file: Template) -> list[Finding]:
    """For a file of a project, which `run_rules` leaves to this."""
    context = FileContext(file)
    found = (rule.check(context) for rule in RULES if isinstance(rule, FileRule))
    return [finding for each in found for finding in islice(each, _MOST_FINDINGS_PER_RULE)]


def run_rules(rehearsals: list[Rehearsal]) -> tuple[list[Finding], SourceSecrets]:
    """Return what all the rules find in the rehearsals of one template: mistakes and secrets."""
    context = RuleContext(rehearsals)
    findings: list[Finding] = []
    for rule in RULES:
        if isinstance(rule, Rule) or not context.template.parts:
            findings += islice(rule.check(context), _MOST_FINDINGS_PER_RULE)
    if context.rehearsal.config.policies:
        findings += check_policies(context)
    literals = find_literal_secrets(context.bindings, context.secret_expressions)
    in_documents = find_literal_secrets(context.bindings, context.document_expressions).spans
    in_documents |= set(context.document_secrets)
    return findings, literals | SourceSecrets(context.secret_spans, in_documents=in_documents)
