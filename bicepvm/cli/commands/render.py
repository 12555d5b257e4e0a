"""`bicepvm render`: print each resource as it would be deployed."""

from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of
from bicepvm.diagnostics.diagnostic import TemplateError
from bicepvm.embedded.yaml_writer import yaml_text
from bicepvm.library.render import Rendering, render_with_sources


def run(options: Options, output: Output) -> int:
    try:
        rendering = render_with_sources(options.file, options.env, parameter_sources(options))
    except TemplateError as error:
        if options.format != "json":
            raise
        rendering = Rendering([], {}, error.diagnostics)
    if options.format == "json":
        output.json(rendering.to_json())
    else:
        output.errors.lines(diagnostic_lines(rendering.diagnostics))
        output.raw(yaml_text({"resources": rendering.resources, "outputs": rendering.outputs}))
    return exit_code_of(rendering.diagnostics)
