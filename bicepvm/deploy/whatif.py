"""What a deployment would do. It reads the tenant and writes nothing."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.binding import symbols
from bicepvm.catalog.schema import ResourceType
from bicepvm.check.projects import Placing, shown
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.assessor import Assessor
from bicepvm.deploy.delta_masks import DeltaMasker
from bicepvm.deploy.prepared import Prepared, new_evaluator
from bicepvm.deploy.reports import Change, WhatIf
from bicepvm.deploy.tenant import Remote, Tenant
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.diagnostic import Diagnostic, origin_of
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.evaluate.instances import Expansion, Instance
from bicepvm.evaluate.outputs import evaluate_output
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import BROKEN, UNKNOWN, marks_of

STAYS_LIVE = (
    "This {noun} exists and stays live, as a deployment deletes nothing. Switch it off or delete "
    "it in the console."
)


class Forecast(NamedTuple):
    """The lookups before a deployment's first write, and the what-if that they make."""

    assessments: list[Assessment]
    whatif: WhatIf
    secrets: SourceSecrets


def forecast(
    prepared: Prepared, tenant: Tenant, also_read: Iterable[ResourceType] = ()
) -> Forecast:
    """`also_read` are types that the caller will ask for, to be read with the template's."""
    label, rehearsal = prepared.tenant.label, prepared.rehearsal
    if rehearsal is None:
        refusal = WhatIf(
            tenant=label, diagnostics=prepared.diagnostics, changes=[], blocks_start=True
        )
        return Forecast([], refusal, prepared.secrets)
    read_afresh(prepared, tenant, also_read)
    evaluator = new_evaluator(rehearsal)
    assessor = Assessor(rehearsal, tenant, keep_secrets=prepared.keep_secrets)
    instances = Expansion(evaluator, name_ignored=True, left_out=prepared.left_out)
    assessments = [assessor.assess(each) for each in instances]
    findings = [finding for each in assessments for finding in each.findings]
    findings += evaluate_outputs(evaluator)[1]
    secrets = prepared.secrets | assessor.find_secrets()
    diagnostics = with_findings(prepared.diagnostics, findings, rehearsal, secrets)
    masker = DeltaMasker(rehearsal)
    changes = [masker.change(_change(each, rehearsal.written_labels)) for each in assessments]
    is_blocked = any(each.blocks_start for each in assessments)
    whatif = WhatIf(tenant=label, diagnostics=diagnostics, changes=changes, blocks_start=is_blocked)
    return Forecast(assessments, whatif, secrets)


def read_afresh(prepared: Prepared, tenant: Tenant, also_read: Iterable[ResourceType] = ()) -> None:
    """Have a remote tenant read all that the template will look up."""
    if isinstance(tenant, Remote) and (rehearsal := prepared.rehearsal):
        tenant.hide(rehearsal.parameters.values.values(), rehearsal.instances)
        used = {each.type for each in prepared.selected if each.deploys is not False}
        tenant.prefetch(used.union(also_read))


def evaluate_outputs(evaluator: Evaluator) -> tuple[dict[str, Plain], list[Finding]]:
    values: dict[str, Plain] = {}
    findings: list[Finding] = []
    for output in evaluator.bindings.of_kind(symbols.OUTPUT):
        value, failures = evaluate_output(evaluator, output)
        # At the end of a run, only what reads a resource that was left out is still unknown.
        if not marks_of(value) & UNKNOWN:
            values[output.name] = without_yaml_secrets(to_plain(value))
        findings += [
            operation_codes.OUTPUT_FAILS.at(each.node, name=output.name, reason=each.reason)
            for each in failures
            if each.certain
        ]
    return values, findings


def with_findings(
    offline: list[Diagnostic], findings: list[Finding], rehearsal: Rehearsal, secrets: SourceSecrets
) -> list[Diagnostic]:
    """Add the tenant's findings. An error among them replaces the warning that foresaw it."""
    source = rehearsal.template.source
    placing = Placing(
        rehearsal.template, rehearsal.config, secrets, labels=rehearsal.written_labels
    )
    found = shown(findings, placing)
    places = {(each.file, each.range) for each in found if each.severity is Severity.ERROR}
    kept = []
    for each in offline:
        finding, origin = origin_of(each)
        if (each.file, each.range) not in places:
            # The tenant may have shown more of the template to be secret.
            kept.append(Diagnostic(finding, source, secrets) if origin is source else each)
    return [*kept, *found]


def shown_name(instance: Instance) -> str | None:
    name = to_plain(instance.name)
    return name if isinstance(name, str) and not marks_of(instance.name) & BROKEN else None


def _change(assessment: Assessment, labels: Mapping[str, str]) -> Change:
    instance, warnings = assessment.instance, assessment.warnings
    if assessment.leftover is not None:
        warnings = [*warnings, STAYS_LIVE.format(noun=instance.type.noun)]
    return Change(
        symbol=instance.label,
        path=labels.get(instance.label),
        type=instance.type.name,
        name=shown_name(instance),
        change=assessment.change,
        reason=assessment.reason,
        delta=[each.delta for each in assessment.differences],
        warnings=warnings,
    )
