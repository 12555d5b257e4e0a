"""Checks a `.bicepparam` file against the template that it is for."""

from collections.abc import Callable

from bicepvm import limits
from bicepvm.analysis.template import Template
from bicepvm.check.projects import load_template
from bicepvm.check.suppressions import visible
from bicepvm.check.templates import check_for_any_values, check_with_values, gather_for, guarded
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import (
    Diagnostic,
    InputError,
    locate,
    origin_of,
    secrets_by_source,
)
from bicepvm.diagnostics.finding import Finding
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_secrets import NO_SECRETS, SourceSecrets
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.fixes import FixContext, with_fixes
from bicepvm.model.budget import Cancellation
from bicepvm.parameters import bicepparam
from bicepvm.project.config import Config
from bicepvm.project.files import read_source
from bicepvm.rules import secret_to_plain
from bicepvm.text import Source
from bicepvm.typecheck.inference import Typing


def check_parameter_file(
    source: Source,
    more: ParameterSources,
    config: Config,
    template_at: Callable[[str], Template] | None = None,
    loaded: bicepparam.ParameterFile | None = None,
    cancellation: Cancellation | None = None,
) -> list[Diagnostic]:
    """Check a parameter file, and its template with these values."""

    def run() -> list[Diagnostic]:
        limits.reserve_stack()
        file = loaded or bicepparam.load_parameter_file(source)
        template: Template | None = None
        problems: list[Finding] = []
        if file.using is not None and file.template_path is not None:
            try:
                if template_at is None:
                    template = load_template(read_source(file.template_path), config)
                else:
                    template = template_at(file.template_path)
            except InputError as error:
                problems.append(codes.NO_TEMPLATE.at(file.using, reason=error))
        type_of = template.bindings.parameter_type if template else lambda _: None
        supplied, findings, secrets, inherited = bicepparam.evaluate_parameter_file(file, type_of)
        if template is not None:
            findings += secret_to_plain.check_file(file.bindings, template.bindings)
        findings += problems
        own = inherited + locate(findings, source, secrets)
        if template is None or file.using is None:
            return (
                _with_fixes(visible(findings, source, config), file, secrets, template) + inherited
            )
        others, of_others = gather_for(template, more)
        missing = Missing.ERROR_UNLESS_SECURE
        context = offline_context(cancellation)
        checked = check_with_values(
            template, config, supplied | others, own + of_others, context, missing, source
        )
        in_this_file, in_other_files = [], []
        for each in checked.diagnostics:
            finding, origin = origin_of(each)
            if finding.phrase.wording == codes.MISSING_VALUE.wording:
                finding = codes.NOT_IN_FILE.at(finding, name=finding.phrase.fields["name"])
            if finding.code == codes.VM030.id:
                # A missing value is this file's mistake, not the template's.
                in_this_file.append(finding._replace(start=file.using.start, end=file.using.end))
            elif origin is source:
                in_this_file.append(finding)
            else:
                in_other_files.append(each)
        in_other_files = with_values_named(in_other_files, source.path, template, config)
        in_other_files.sort(key=lambda each: (each.file, each.range))
        return _with_fixes(in_this_file, file, secrets, template) + in_other_files

    return guarded(source.path, run)


def _with_fixes(
    findings: list[Finding],
    file: bicepparam.ParameterFile,
    secrets: SourceSecrets,
    template: Template | None,
) -> list[Diagnostic]:
    if findings:
        bindings, declared = file.bindings, template.bindings if template else None
        context = FixContext(bindings, Typing(bindings), is_parameter_file=True, template=declared)
        findings = with_fixes(findings, context)
    return locate(findings, file.source, secrets)


def with_values_named(
    diagnostics: list[Diagnostic], origin: str, template: Template, config: Config
) -> list[Diagnostic]:
    """Say where the values are from in each diagnostic that the template does not get alone."""
    if not diagnostics:
        return diagnostics
    checked = check_for_any_values(template, config)
    alone = {(d.file, d.code, d.range) for d in checked.diagnostics}
    files = {each.source for each in template.parts or [template]}
    secrets = secrets_by_source(diagnostics)
    if not template.parts:
        secrets[template.source] = checked.secrets | secrets.get(template.source, NO_SECRETS)
    named = []
    for each in diagnostics:
        finding, source = origin_of(each)
        if source not in files:
            named.append(each)
            continue
        if finding.end and (each.file, each.code, each.range) not in alone:
            text = Phrase(codes.WITH_VALUES_OF, path=origin, reason=finding.text)
            finding = finding._replace(text=text)
        named.append(Diagnostic(finding, source, secrets[source]))
    return named
