"""Checks a template with an environment's parameters, and that those are that environment's."""

from collections.abc import Iterable

from bicepvm.check.codes import CodeRegistry
from bicepvm.check.parameter_files import with_values_named
from bicepvm.check.projects import load_template
from bicepvm.check.templates import check_with_sources, guarded
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.config import Config
from bicepvm.project.environments import Environment
from bicepvm.project.files import file_identity, shown_path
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
