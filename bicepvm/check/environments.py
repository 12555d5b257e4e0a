"""Checks a template with an environment's parameters, and that those are that environment's."""

from collections.abc import Iterable

from bicepvm.check.codes import CodeRegistry
from bicepvm.check.parameter_files import with_values_named
from bicepvm.check.projects import load_template
from bicepvm.check.templates import (
    Checked,
    check_with_sources,
    faults_as_diagnostics,
    guarded,
)
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError, has_errors
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.config import Config
from bicepvm.project.discovery import refuse_json
from bicepvm.project.environments import Environment
from bicepvm.project.files import file_identity, read_source, shown_path
from bicepvm.project.template_files import TemplateFiles
from bicepvm.text import Source, Span


def sources_for(environment: Environment, given: ParameterSources) -> ParameterSources:
    """The environment's parameter files, and then what is given, which wins."""
    return given.with_earlier_files(map(shown_path, environment.parameter_files))


def check_in_environment(
    source: Source, environment: Environment, given: ParameterSources, config: Config
) -> list[Diagnostic]:
    """Check a template as it would be deployed there. No secret is needed."""

    def run() -> list[Diagnostic]:
        template, sources = load_template(source, config), sources_for(environment, given)
        checked = check_with_sources(template, config, sources, Missing.ERROR_UNLESS_SECURE)
        origin = f"the environment '{environment.name}'"
        return with_values_named(checked.diagnostics, origin, template, config)

    return guarded(source.path, run)


def check_file_owners(
    paths: Iterable[str], chosen: Environment, config: Config
) -> list[Diagnostic]:
    """Warn of each parameter file that only another environment has."""
    if not chosen.name:
        return []
    owners = {
        file_identity(path): each.name
        for each in (*config.environments, chosen)
        for path in each.parameter_files
    }
    diagnostics = []
    for path in paths:
        owner = owners.get(file_identity(path), chosen.name)
        if owner != chosen.name:
            finding = codes.OF_ANOTHER_ENVIRONMENT.at(Span(0, 0), owner=owner, chosen=chosen.name)
            shown = CodeRegistry(config).apply_levels([finding])
            diagnostics += [Diagnostic(each, Source("", path)) for each in shown]
    return diagnostics


def sources_of_files(
    files: TemplateFiles, environment_name: str | None, given: ParameterSources
) -> ParameterSources:
    """The parameter file that was named, the environment's, and what is given: as `deploy` does."""
    if environment_name is not None:
        given = sources_for(files.tenant_config().environment(environment_name), given)
    return given.with_earlier_files(files.parameter_files)


def check_as_deployed(
    files: TemplateFiles, environment_name: str | None, given: ParameterSources
) -> Checked:
    """Rehearse a template with all its values. A secret may be missing, and is then unknown.

    Raises `TemplateError` if the backend would refuse it. A policy's errors are only reported.
    """
    refuse_json(files.template_path)
    sources, config = sources_of_files(files, environment_name, given), files.config
    with faults_as_diagnostics(files.template_path):
        template = load_template(read_source(files.template_path), config)
        missing = Missing.ERROR_UNLESS_SECURE
        checked = check_with_sources(template, config, sources, missing, offline_context())
    warnings = CodeRegistry(config).warnings
    if has_errors(each for each in checked.diagnostics if each.code not in warnings):
        raise TemplateError(checked.diagnostics)
    return checked
