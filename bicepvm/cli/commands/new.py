"""`bicepvm new`: start a project, or print a new resource."""

from pathlib import Path

from bicepvm.catalog.resource_types import require_type
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.scaffold.project import write_project
from bicepvm.scaffold.resources import new_resource
from bicepvm.shell import command_line


def run(options: Options, output: Output) -> int:
    if options.type != "project":
        output.raw(new_resource(require_type(options.type), options.name, options.kind))
        return exit_codes.OK
    if not options.name or options.kind or options.out_file:
        raise InputError("Give the project's folder and no more: bicepvm new project DIR")
    output.lines((f"Wrote {each}",) for each in write_project(Path(options.name)))
    output.line("Try it:")
    output.line(f"  {command_line('cd', options.name)}")
    output.line("  bicepvm test")
    output.line("  bicepvm deploy main.bicep --env dev")
    return exit_codes.OK
