"""`bicepvm eval`: print an expression's value as JSON."""

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.library.check import evaluate_with_sources
from bicepvm.project.discovery import refuse_json


def run(options: Options, output: Output) -> int:
    refuse_json(options.template or "")
    sources = parameter_sources(options)
    if options.template is None and not sources.is_empty:
        raise InputError("Parameters need the template that declares them. Add --template FILE.")
    try:
        output.json(evaluate_with_sources(options.expression, options.template, sources))
    except TemplateError as error:
        if options.format != "json":
            raise
        output.json({"version": 1, "diagnostics": [each.to_json() for each in error.diagnostics]})
        return exit_code_of(error.diagnostics)
    return exit_codes.OK
