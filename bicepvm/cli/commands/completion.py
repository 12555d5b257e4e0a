"""`bicepvm completion`: print the completion script for a shell."""

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.completion import completion_script


def run(options: Options, output: Output) -> int:
    output.raw(completion_script(options.shell))
    return exit_codes.OK
