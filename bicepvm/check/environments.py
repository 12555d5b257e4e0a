"""Checks a template with an environment's parameters, and that those are that environment's."""

from collections.abc import Iterable

from bicepvm.check.codes import CodeRegistry
from bicepvm.check.parameter_files import with_values_named
from bicepvm.check.projects import load_template
from bicepvm.check.templates import (
    Checked,
    check_with_sources,
    check_with_values,
    faults_as_diagnostics,
    gather_for,
    guarded,
)
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.functions.registry import Context
from bicepvm.project.config import Config
from bicepvm.project.discovery import refuse_json
from bicepvm.project.environments import Environment
from bicepvm.project.files import file_identity, read_source, shown_path
from bicepvm.project.template_files import TemplateFiles
from bicepvm.text import Source, Span


def sources_for(environment: Environment, given: ParameterSources) -> ParameterSources:
    """The environment's parameter files, and then what is given, which wins."""
    return given._replace(files=[*map(shown_path, environment.parameter_files), *given.files])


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


def check_as_deployed(
    files: TemplateFiles, environment_name: str | None, given: ParameterSources, context: Context
) -> Checked:
    """Rehearse a template with all its values. A secret may be missing, and is then unknown."""
    refuse_json(files.template_path)
    sources = given._replace(files=[*files.parameter_files, *given.files])
    if environment_name is not None:
        sources = sources_for(files.tenant_config().environment(environment_name), sources)
    with faults_as_diagnostics(files.template_path):
        template = load_template(read_source(files.template_path), files.config)
        supplied, found = gather_for(template, sources)
        missing = Missing.ERROR_UNLESS_SECURE
        return check_with_values(template, files.config, supplied, found, context, missing)
