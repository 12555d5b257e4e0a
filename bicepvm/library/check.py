"""The public functions that need no tenant."""

import os
from collections.abc import Mapping, Sequence

from bicepvm import limits
from bicepvm.binding.binder import bind_expression
from bicepvm.check.codes import config_finder
from bicepvm.check.files import FileChecker
from bicepvm.check.projects import load_template
from bicepvm.check.templates import check_template, check_with_sources, faults_as_diagnostics
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError, has_errors, locate
from bicepvm.diagnostics.source_secrets import NO_SECRETS
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import Value
from bicepvm.project.config import Config
from bicepvm.project.files import check_length, read_source
from bicepvm.project.template_files import TemplateFiles
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_expression
from bicepvm.text import Source

PathLike = str | os.PathLike[str]


def sources_of(
    parameters: Mapping[str, object] | None, parameter_files: Sequence[PathLike]
) -> ParameterSources:
    """The public functions' two arguments as one. A lone path counts as a list of one."""
    if isinstance(parameter_files, str | os.PathLike):
        parameter_files = [parameter_files]
    return ParameterSources(files=parameter_files, values=parameters)


def check_source(
    text: str,
    *,
    parameters: Mapping[str, object] | None = None,
    path: str = "<template>",
    info: bool = False,
) -> list[Diagnostic]:
    """Check a template's text. `path` only labels the diagnostics; no file is read."""
    source = Source(text.removeprefix("\ufeff"), path)
    return check_template(source, sources_of(parameters, ()), Config(show_info=info))


def check_file(
    path: PathLike,
    *,
    parameters: Mapping[str, object] | None = None,
    parameter_files: Sequence[PathLike] = (),
    info: bool = False,
) -> list[Diagnostic]:
    """Check a `.bicep` or `.bicepparam` file. Raises `InputError` if a file cannot be opened."""
    sources = sources_of(parameters, parameter_files)
    return FileChecker(sources, config_finder(show_info=info)).check(os.fspath(path))


def evaluate_expression(
    text: str,
    *,
    template: PathLike | None = None,
    parameters: Mapping[str, object] | None = None,
    parameter_files: Sequence[PathLike] = (),
) -> Plain:
    """An expression's value, in which a secret is `***`. Raises `TemplateError` if it has none."""
    return evaluate_with_sources(text, template, sources_of(parameters, parameter_files))


def evaluate_with_sources(text: str, template: PathLike | None, sources: ParameterSources) -> Plain:
    """`evaluate_expression`, with the further sources of values that the command line has."""
    source, config = None, Config()
    if template is not None:
        files = TemplateFiles(os.fspath(template), config_finder())
        source, config = read_source(files.template_path), files.config
        sources = sources.with_earlier_files(files.parameter_files)
    with faults_as_diagnostics("<expression>"):
        value = evaluate_lone_expression(text, source, sources, config)
        return without_yaml_secrets(to_plain(value))


def evaluate_lone_expression(
    text: str, template_source: Source | None, parameters: ParameterSources, config: Config
) -> Value:
    """Parameters without a value or a default are unknown. Raises `TemplateError`."""
    limits.reserve_stack()
    template = load_template(template_source or Source(""), config)
    # It is how one finds out why a policy fails, so none may stop it.
    config = config.without_policies()
    checked = check_with_sources(
        template, config, parameters, Missing.DEFAULT_OR_UNKNOWN, offline_context()
    )
    if has_errors(checked.diagnostics):
        raise TemplateError(checked.diagnostics)

    source = Source(text, "<expression>")
    check_length(source, what="expression")
    file = parse_expression(source)
    (declaration,) = file.statements
    assert isinstance(declaration, tree.Declaration) and declaration.value is not None
    findings = [*file.findings, *bind_expression(declaration.value, template.bindings)]
    if has_errors(findings):
        raise TemplateError(locate(findings, source, NO_SECRETS))

    value, failures = checked.rehearsal.evaluator.run(declaration.value, handed_on=True)
    own_nodes = set(declaration.walk())
    diagnostics = []
    for failure in failures:
        if failure.certain:
            finding = codes.EXPRESSION_FAILS.at(failure.node, reason=failure.reason)
            if failure.node in own_nodes:
                diagnostics.append(Diagnostic(finding, source, NO_SECRETS))
            else:
                diagnostics.append(Diagnostic(finding, template.source, checked.secrets))
    if diagnostics:
        raise TemplateError(diagnostics)
    return value
