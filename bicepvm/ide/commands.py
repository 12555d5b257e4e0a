"""What an editor needs to know to run a command, such as a what-if, for the file that is open."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Symbol
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.check.templates import gather_for
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.ide.declared import declared_in
from bicepvm.ide.disk_state import identity_of
from bicepvm.ide.document import ParameterDocument, TemplateDocument
from bicepvm.ide.environments import Environments
from bicepvm.ide.pipeline_files import content_texts
from bicepvm.ide.workspace import Workspace
from bicepvm.model.values import first_unknown
from bicepvm.parameters.sources import missing_parameters
from bicepvm.project.environments import Environment
from bicepvm.project.files import check_length, is_parameter_file, is_pipeline_file
from bicepvm.syntax import tree
from bicepvm.syntax.parser import is_test_file, parse_tests
from bicepvm.text import Source


class Deployable(NamedTuple):
    """A file to give to a command, its template, and the parameters that still need a value."""

    path: str
    template: TemplateDocument
    missing: list[Symbol]


def folder_of(workspace: Workspace, path: str) -> str:
    """Where commands run, and so where the default sandbox is: the project's, or the file's."""
    return os.path.dirname(workspace.config(path)[0].path or path)


def chosen_environment(workspace: Workspace, path: str) -> Environment | None:
    """The environment in which commands run for a file: as a rule, the one that the user chose.

    A parameter file that some environments list runs only in one of those, so that one tenant's
    values never reach another. If just one lists it, that is taken whatever the user chose.
    """
    environments, own = workspace.config(path)[0].environments, identity_of(path)
    owners = [each for each in environments if own in map(identity_of, each.parameter_files)]
    if len(owners) == 1:
        return owners[0]
    named = (each for each in owners or environments if each.name == workspace.environment)
    return next(named, None)


def deployables(workspace: Workspace, path: str) -> Iterator[Deployable]:
    """A parameter file or a root template is its own. Any other file has those that use it."""
    if is_test_file(path):
        return
    environment = chosen_environment(workspace, path)
    files = list(environment.parameter_files) if environment else []
    if not is_parameter_file(path):
        for each in workspace.root_templates(path):
            yield Deployable(each.path, each, _missing(workspace, each, files))
        return
    document = workspace.document(path)
    if isinstance(document, ParameterDocument) and (template := document.template):
        yield Deployable(path, template, _missing(workspace, template, [path, *files]))


def template_to_draw(workspace: Workspace, path: str) -> TemplateDocument | None:
    """The first template that deploys the file, with the values that a command would give it."""
    first = next(deployables(workspace, path), None)
    if first is None:
        return None
    if is_parameter_file(path):
        return _with_values_of(path, first.template, workspace)
    return first.template


def _with_values_of(
    parameter_file: str, document: TemplateDocument, workspace: Workspace
) -> TemplateDocument:
    """A copy of the template's document, whose only environment also has that parameter file."""
    unnamed = Environment(os.path.basename(parameter_file))
    chosen = chosen_environment(workspace, parameter_file) or unnamed
    files = tuple(dict.fromkeys([parameter_file, *chosen.parameter_files]))
    config, _ = workspace.config(parameter_file)
    config = config._replace(environments=(chosen._replace(parameter_files=files),))
    environments = Environments(
        document.template,
        config,
        chosen.name,
        workspace.read,
        is_root=lambda: True,
        cancellation=None,
    )
    return replace(document, environments=environments)


def _missing(workspace: Workspace, document: TemplateDocument, files: list[str]) -> list[Symbol]:
    try:
        supplied, _ = gather_for(document.template, ParameterSources(files, read=workspace.read))
    except InputError:
        # The command will say so itself.
        return []
    bindings = document.template.bindings
    # Such as the value of an environment variable that the editor lacks.
    unset = [
        each
        for each in bindings.of_kind(symbols.PARAMETER)
        if each.name in supplied and first_unknown(supplied[each.name].value)
    ]
    return missing_parameters(bindings, supplied) + unset


def pipelines_at(template: TemplateDocument, path: str, offset: int) -> list[str]:
    """The names of the template's pipelines that are declared at a place, or load that file."""
    wanted, names = identity_of(path), []
    for each in declared_in(template):
        if each.type not in (PIPELINES, CHILD_PIPELINES) or not each.name:
            continue
        if is_pipeline_file(path):
            is_there = bool(content_texts(template, each, path))
        else:
            is_there = identity_of(each.source.path) == wanted and each.span.start == offset
        if is_there:
            names.append(each.name)
    return names


def declared_tests(workspace: Workspace) -> Iterator[tuple[Source, list[tree.Name]]]:
    """Each file of tests in the workspace, with the names of its tests and assertions."""
    for path in filter(is_test_file, workspace.paths()):
        with suppress(BicepvmError):
            source = workspace.source(path)
            check_length(source)
            statements = parse_tests(source).statements
            declared = (each for each in statements if isinstance(each, tree.Declaration))
            if names := [e.name for e in declared if e.keyword in ("test", "assert") and e.name]:
                yield source, names
