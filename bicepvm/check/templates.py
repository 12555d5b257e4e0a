"""Checks a template: what `bicepvm check` and the editor report.

An error must hold for every parameter value. So without values the template is rehearsed twice:
with each parameter unknown, which gives the errors, and with the defaults, which gives warnings.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template
from bicepvm.binding import symbols
from bicepvm.build.builder import build, parts_of
from bicepvm.build.project import Project
from bicepvm.check.projects import Placing, check_test_file, load_template, shown
from bicepvm.check.suppressions import MayArise, visible
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics import syntax_codes
from bicepvm.diagnostics.diagnostic import (
    BicepvmError,
    Diagnostic,
    TemplateError,
    has_errors,
    origin_of,
    secrets_by_source,
)
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.masked_findings import without_keys, without_literal_secrets
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources, Supplied
from bicepvm.fixes import FixContext, with_fixes
from bicepvm.functions.registry import Context
from bicepvm.model.budget import BudgetExhaustedError, Cancellation
from bicepvm.parameters.sources import gather
from bicepvm.project.config import Config
from bicepvm.rules import secret_to_plain
from bicepvm.rules.all_rules import RULES, FileRule, run_rules
from bicepvm.syntax.parser import holds_tests
from bicepvm.text import Source, Span, SpanIndex


class Checked(NamedTuple):
    """A check's diagnostics, its rehearsals, and where the template has literal secrets."""

    diagnostics: list[Diagnostic]
    rehearsals: tuple[Rehearsal, ...]
    secrets: SourceSecrets

    @property
    def rehearsal(self) -> Rehearsal:
        """The rehearsal that knows the most values."""
        return self.rehearsals[-1]


def check_template(
    source: Source, parameters: ParameterSources, config: Config
) -> list[Diagnostic]:
    """Check a template, with the parameter values if there are any."""

    def run() -> list[Diagnostic]:
        if holds_tests(source):
            project = Project(None)
            return check_test_file(project.analyse(source), project, config)
        template = load_template(source, config)
        if parameters.is_empty:
            return check_for_any_values(template, config).diagnostics
        missing = Missing.ERROR_UNLESS_SECURE
        return check_with_sources(template, config, parameters, missing).diagnostics

    return guarded(source.path, run)


@contextmanager
def faults_as_diagnostics(path: str) -> Iterator[None]:
    """Turn a fault of our own into a `TemplateError` that quotes none of the user's data."""
    try:
        yield
    except BicepvmError:
        raise
    except Exception as fault:
        raise TemplateError([internal_error(path, fault)]) from None


def guarded(path: str, run: Callable[[], list[Diagnostic]]) -> list[Diagnostic]:
    """Run a check. A refused file, and a fault of our own, become its diagnostics."""
    try:
        with faults_as_diagnostics(path):
            return run()
    except TemplateError as error:
        return error.diagnostics


def internal_error(path: str, fault: BaseException) -> Diagnostic:
    """The diagnostic for a fault of our own."""
    finding = codes.INTERNAL_ERROR.at(Span(0, 0), fault=describe_fault(fault))
    return Diagnostic(finding, Source("", path))


def describe_fault(fault: BaseException) -> str:
    """A fault's class and place, without its message, which could hold a secret."""
    frame = fault.__traceback__
    while frame is not None and frame.tb_next is not None:
        frame = frame.tb_next
    if frame is None:
        return type(fault).__name__
    module = frame.tb_frame.f_globals.get("__name__")
    return f"{type(fault).__name__} in {module}, line {frame.tb_lineno}"


def check_for_any_values(
    template: Template,
    config: Config,
    earlier: Sequence[Rehearsal] = (),
    cancellation: Cancellation | None = None,
    modules: "_ModulesAlone | None" = None,
) -> Checked:
    """Check a template without parameter values.

    `earlier` are the rehearsals of the version from which `analyse_again` made this one.
    """
    before = earlier[0] if earlier else None
    general = _rehearse(template, config, Missing.UNKNOWN, before, cancellation)
    findings = _merge_findings(template.findings, general.findings)
    has_defaults = any(each.value for each in template.bindings.of_kind(symbols.PARAMETER))
    if not has_defaults or general.evaluator.exhausted:
        return _apply_rules([general], findings, [], modules=modules)
    before = earlier[1] if len(earlier) > 1 else None
    usual = _rehearse(template, config, Missing.DEFAULT_OR_UNKNOWN, before, cancellation)
    of_defaults = set(usual.faults_of_defaults)
    reported = SpanIndex(findings)
    later = [
        each if each in of_defaults else _only_with_defaults(each)
        for each in usual.findings
        if each in of_defaults or not reported.overlap(each)
    ]
    return _apply_rules([general, usual], _merge_findings(findings, later), [], modules=modules)


def _rehearse(
    template: Template,
    config: Config,
    missing: Missing,
    earlier: Rehearsal | None,
    cancellation: Cancellation | None,
) -> Rehearsal:
    """Rehearse the template, reusing what it can of the earlier rehearsal."""
    if earlier is not None and earlier.config is config and earlier.evaluator.budget.left > 0:
        # Only a fresh rehearsal can tell whether, and where, the budget really ends.
        with suppress(BudgetExhaustedError):
            context = offline_context(cancellation)
            rehearsal = Rehearsal(template, config, context, missing, earlier=earlier)
            if rehearsal.evaluator.budget.left > 0:
                return rehearsal
    return Rehearsal(template, config, offline_context(cancellation), missing)


def _only_with_defaults(finding: Finding) -> Finding:
    if finding.severity is Severity.ERROR or finding.code == codes.ALWAYS_FAILS.id:
        return codes.WITH_DEFAULTS.at(finding, reason=finding.text, fix=finding.fix)
    return finding


def check_with_sources(
    template: Template,
    config: Config,
    sources: ParameterSources,
    missing: Missing,
    as_written: Context | None = None,
) -> Checked:
    """With a context `as_written`, a resource's properties read as the template gives them."""
    supplied, diagnostics = gather_for(template, sources)
    context, reads_written = as_written or offline_context(), as_written is not None
    return check_with_values(
        template, config, supplied, diagnostics, context, missing, reads_written=reads_written
    )


def gather_for(
    template: Template, sources: ParameterSources
) -> tuple[dict[str, Supplied], list[Diagnostic]]:
    """The values that the sources give the template, and the mistakes in parameter files."""
    bindings = template.bindings
    return gather(
        sources,
        bindings.parameter_type,
        lambda file: secret_to_plain.check_file(file, bindings),
        template.source.path,
    )


def check_with_values(
    template: Template,
    config: Config,
    supplied: Mapping[str, Supplied],
    parameter_file_diagnostics: list[Diagnostic],
    context: Context,
    missing: Missing,
    parameter_file: Source | None = None,
    *,
    reads_written: bool = False,
) -> Checked:
    """Check a template with these values. `parameter_file` is the one being checked, if any."""
    # A file with errors may have meant to give the values that are missing.
    missing = Missing.UNKNOWN if has_errors(parameter_file_diagnostics) else missing
    rehearsal = Rehearsal(template, config, context, missing, supplied, reads_written=reads_written)
    findings = _merge_findings(template.findings, rehearsal.findings)
    in_files = [*parameter_file_diagnostics, *rehearsal.parameters.parameter_file_diagnostics]
    return _apply_rules([rehearsal], findings, in_files, parameter_file)


def _apply_rules(
    rehearsals: list[Rehearsal],
    findings: list[Finding],
    parameter_file_diagnostics: list[Diagnostic],
    parameter_file: Source | None = None,
    modules: "_ModulesAlone | None" = None,
) -> Checked:
    """Add the rules' warnings, apply suppressions and levels, and attach the fixes."""
    warnings, secrets = run_rules(rehearsals)
    findings = _merge_findings(findings, warnings)
    template = rehearsals[0].template
    secrets |= template.secrets
    for rehearsal in rehearsals:
        secrets |= rehearsal.secrets
    config = rehearsals[0].config
    # An error, or the end of the budget, may hide the warning that a comment is there for.
    is_complete = not (
        has_errors([*findings, *parameter_file_diagnostics])
        or any(r.evaluator.exhausted for r in rehearsals)
    )
    parameter_file_diagnostics = _visible_in_parameter_files(
        parameter_file_diagnostics, config, parameter_file, is_complete
    )
    findings = without_literal_secrets(findings, template.bindings, secrets)
    if findings:
        findings = without_keys(findings, rehearsals[-1].secure_keys)
        context = FixContext(template.bindings, template.typing, rehearsal=rehearsals[-1])
        own = with_fixes([each for each in findings if not each.elsewhere], context)
        findings = own + [each for each in findings if each.elsewhere]
    alone = (modules or _ModulesAlone(template, config)).places
    labels = (
        {old: new for each in rehearsals for old, new in each.written_labels.items()}
        if findings
        else {}
    )
    placing = Placing(template, config, secrets, _may_arise(template, is_complete), alone, labels)
    return Checked(
        [*parameter_file_diagnostics, *shown(findings, placing)], tuple(rehearsals), secrets
    )


class _ModulesAlone:
    """Checks the modules of a built template by themselves, each once and only if asked."""

    def __init__(self, template: Template, config: Config) -> None:
        self._parts, self._config = template.parts, config
        self._places: dict[Source, set[Span]] = {}

    def places(self, module: Template) -> set[Span]:
        if module.source not in self._places:
            template = build(parts_of(module, self._parts))
            # No level is to move a finding out of the module.
            config = self._config._replace(rules=(), show_info=True)
            checked = check_for_any_values(template, config, modules=self)
            found = (
                each for each, file in map(origin_of, checked.diagnostics) if file is module.source
            )
            self._places[module.source] = {Span(each.start, each.end) for each in found}
        return self._places[module.source]


def _visible_in_parameter_files(
    diagnostics: list[Diagnostic], config: Config, checked: Source | None, is_complete: bool
) -> list[Diagnostic]:
    """Apply each parameter file's suppressions. Only the `checked` one has unused ones reported."""
    by_source: dict[Source, list[Finding]] = {checked: []} if checked else {}
    for finding, source in map(origin_of, diagnostics):
        by_source.setdefault(source, []).append(finding)
    secrets = secrets_by_source(diagnostics)
    # What the environment holds differs from run to run.
    may_differ = not is_complete or bool(checked and "readEnvironmentVariable" in checked.text)
    kept = []
    for source, findings in by_source.items():
        may_arise = (lambda _: may_differ) if source is checked else None
        kept += [
            Diagnostic(each, source, secrets.get(source))
            for each in visible(findings, source, config, may_arise)
        ]
    return kept


def _may_arise(template: Template, is_complete: bool) -> MayArise:
    """Return a test of whether another run could give a warning that this one did not."""
    if not is_complete:
        return lambda _: True
    has_parameters = bool(template.bindings.of_kind(symbols.PARAMETER))
    static = {rule.code.id for rule in RULES if isinstance(rule, FileRule)}
    static.add(syntax_codes.OUTSIDE_SUBSET.id)
    return lambda code: has_parameters and code not in static


def _merge_findings(earlier: list[Finding], later: list[Finding]) -> list[Finding]:
    """Add the later findings, but none at an earlier error, and one for each code and place."""
    errors = SpanIndex(each for each in earlier if each.severity is Severity.ERROR)
    seen = {(each.code, each.start, each.end) for each in earlier}
    failing = {(each.start, each.end) for each in later if each.severity is Severity.ERROR}
    merged = list(earlier)
    for each in later:
        key = (each.code, each.start, each.end)
        # These have no place of their own in this text.
        is_unplaced = each.end == 0 or each.elsewhere is not None
        is_outranked = each.severity is not Severity.ERROR and key[1:] in failing
        if is_unplaced or not (key in seen or is_outranked or errors.overlap(each)):
            seen.add(key)
            merged.append(each)
    return merged
