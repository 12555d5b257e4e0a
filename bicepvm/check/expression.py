"""Evaluates a lone expression, on its own or among a template's declarations."""

from bicepvm import limits
from bicepvm.analysis.template import analyse
from bicepvm.binding.binder import bind_expression
from bicepvm.check.templates import check_with_sources
from bicepvm.diagnostics import evaluation_codes as codes
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError, has_errors, locate
from bicepvm.diagnostics.source_secrets import NO_SECRETS
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.model.values import Value
from bicepvm.project.config import Config
from bicepvm.project.files import check_length
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_expression
from bicepvm.text import Source


def evaluate_lone_expression(
    text: str, template_source: Source | None, parameters: ParameterSources, config: Config
) -> Value:
    """Parameters without a value or a default are unknown. Raises `TemplateError`."""
    limits.reserve_stack()
    template = analyse(template_source or Source(""))
    checked = check_with_sources(template, config, parameters, Missing.DEFAULT_OR_UNKNOWN)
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
