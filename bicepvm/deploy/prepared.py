"""A template with its parameters bound: what a what-if and a deployment both start from."""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.template import Template
from bicepvm.catalog.settings import BUILT_IN, Catalog
from bicepvm.check.projects import load_template
from bicepvm.check.templates import check_with_values, gather_for, internal_error
from bicepvm.deploy.reports import Caveat, LeftBehind
from bicepvm.deploy.tenant import Identity
from bicepvm.diagnostics.diagnostic import BicepvmError, Diagnostic, TemplateError, has_errors
from bicepvm.diagnostics.source_secrets import NO_SECRETS, SourceSecrets
from bicepvm.evaluate.contexts import deployment_context, fresh
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.evaluate.instances import Instance
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources, Supplied
from bicepvm.project.config import Config
from bicepvm.project.files import read_source
from bicepvm.project.git import Provenance
from bicepvm.project.template_files import TemplateFiles
from bicepvm.text import Source

# Gives further values, which win, once the template and those that were supplied are known.
Completion = Callable[[Template, Mapping[str, Supplied]], Mapping[str, Supplied]]


class OneOff(NamedTuple):
    """What to report with a template that we wrote for one change, such as a rollback.

    Such a template says nothing of what it leaves out, and its resources do not become its own.
    """

    left_behind: list[LeftBehind]
    caveats: list[Caveat]


class Earlier(NamedTuple):
    """A template's resources at the commit `ref`. `problem`: why these may not be all."""

    ref: str
    instances: list[Instance]
    problem: str = ""


class Prepared(NamedTuple):
    """A checked template, ready for a tenant. `rehearsal` is None if the template is refused.

    `left_out` has the reason, by label, for each resource that a selection leaves out.
    `keep_secrets`: the secret properties that are stored stay as they are.
    `secrets` are those that are written in the template.
    `earlier` is a former version, whose resources may be left behind.
    """

    name: str
    tenant: Identity
    diagnostics: list[Diagnostic]
    rehearsal: Rehearsal | None
    left_out: Mapping[str, str] | None = None
    keep_secrets: bool = False
    secrets: SourceSecrets = NO_SECRETS
    provenance: Provenance = Provenance()
    earlier: Earlier | None = None
    one_off: OneOff | None = None

    @property
    def catalog(self) -> Catalog:
        """The project's. A template that is refused reads nothing, so any will do for that."""
        return self.rehearsal.config.catalog if self.rehearsal else BUILT_IN

    @property
    def selected(self) -> list[Instance]:
        if self.rehearsal is None:
            return []
        left_out = self.left_out or {}
        return [each for each in self.rehearsal.instances if each.label not in left_out]


def new_evaluator(rehearsal: Rehearsal) -> Evaluator:
    """An evaluator with the rehearsal's parameters, so `newGuid()` is drawn only once."""
    evaluator = Evaluator(rehearsal.template.bindings, fresh(rehearsal.evaluator.context))
    evaluator.values.update(rehearsal.parameters.values)
    evaluator.reuse_variables(rehearsal.evaluator)
    return evaluator


def prepare_file(
    files: TemplateFiles,
    parameters: ParameterSources,
    tenant: Identity,
    name: str | None = None,
    complete: Completion | None = None,
    missing: Missing = Missing.ERROR,
) -> Prepared:
    """Read a template and prepare it. Raises `InputError` if a file cannot be opened."""
    path = files.path
    try:
        path = files.template_path
        source = read_source(path)
    except TemplateError as error:
        return Prepared(name or default_name(path), tenant, error.diagnostics, None)
    parameters = parameters.with_earlier_files(files.parameter_files)
    return prepare(source, parameters, files.config, tenant, name, complete, missing)


def prepare(
    source: Source,
    parameters: ParameterSources,
    config: Config,
    tenant: Identity,
    name: str | None,
    complete: Completion | None = None,
    missing: Missing = Missing.ERROR,
) -> Prepared:
    name = name or default_name(source.path)
    context = deployment_context(name, tenant.id, tenant.name)
    try:
        template = load_template(source, config, parameters.read)
        supplied, file_diagnostics = gather_for(template, parameters)
        if complete is not None and not has_errors(file_diagnostics):
            supplied |= complete(template, supplied)
        checked = check_with_values(template, config, supplied, file_diagnostics, context, missing)
    except TemplateError as error:
        return Prepared(name, tenant, error.diagnostics, None)
    except BicepvmError:
        raise
    except Exception as fault:
        return Prepared(name, tenant, [internal_error(source.path, fault)], None)
    accepted = None if has_errors(checked.diagnostics) else checked.rehearsal
    return Prepared(name, tenant, checked.diagnostics, accepted, secrets=checked.secrets)


def default_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]
