"""Checks a `.bicepparam` file against the template that it is for."""

from collections.abc import Callable

from bicepvm import limits
from bicepvm.check.checking import check_with_values, guarded
from bicepvm.check.config import Config
from bicepvm.check.template import Template, analyse
from bicepvm.diagnostics import evaluation_codes as say
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError, locate, origin_of
from bicepvm.diagnostics.finding import Finding
from bicepvm.evaluate import bicepparam
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.files import read_source
from bicepvm.evaluate.parameter_sources import gather
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.text import Source


def _from_disk(path: str) -> Template:
    return analyse(read_source(path))


def check_parameter_file(
    source: Source,
    more: ParameterSources,
    config: Config,
    load_template: Callable[[str], Template] = _from_disk,
) -> list[Diagnostic]:
    """Also gives the template's own diagnostics, as they are with these values."""
    return guarded(source.path, lambda: _check(source, more, config, load_template))


def _check(
    source: Source, more: ParameterSources, config: Config, load_template: Callable[[str], Template]
) -> list[Diagnostic]:
    limits.reserve_stack()
    file = bicepparam.load_parameter_file(source)
    template: Template | None = None
    problems: list[Finding] = []
    if file.using is not None and file.template_path is not None:
        try:
            template = load_template(file.template_path)
        except InputError as error:
            problems.append(say.NO_TEMPLATE.at(file.using, reason=error))
    supplied, findings = bicepparam.evaluate_parameter_file(file, template and template.bindings)
    own = locate(findings + problems, source)
    if template is None or file.using is None:
        return own
    others, elsewhere = gather(more, template.bindings)
    missing = Missing.ERROR_UNLESS_SECURE
    checked = check_with_values(
        template, config, supplied | others, own + elsewhere, offline_context(), missing
    )
    # A missing value is this file's mistake, not the template's.
    moved = [
        Diagnostic(origin_of(each)[0]._replace(start=file.using.start, end=file.using.end), source)
        if each.code == say.VM030.id
        else each
        for each in checked.diagnostics
    ]
    return sorted(moved, key=lambda each: (each.file != source.path, each.file, each.range))


def template_of(path: str) -> str:
    """The template that a `.bicepparam` file is for."""
    source = read_source(path, limits.PARAMETER_FILE_BYTES, "parameter file")
    found = bicepparam.load_parameter_file(source).template_path
    if found is None:
        raise InputError(f"{path} does not name its template. Begin it with using 'main.bicep'.")
    return found
