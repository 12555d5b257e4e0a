"""`bicepvm build`: print a project as the one template that the backend takes."""

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import diagnostic_lines
from bicepvm.library.build import build_checked


def run(options: Options, output: Output) -> int:
    text, warnings = build_checked(options.file)
    output.errors.lines(diagnostic_lines(warnings))
    output.encoded(text.encode("utf-8", "surrogatepass"))
    return exit_codes.OK
