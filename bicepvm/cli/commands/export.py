import io
import sys

from bicepvm.catalog.resource_types import require_type
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.whatif import tenant_line
from bicepvm.cli.tenants import open_sandbox
from bicepvm.deploy.export.exporter import export_all, export_one
from bicepvm.deploy.tenant import OperationError
from bicepvm.diagnostics.diagnostic import InputError


def run(options: Options, output: Output) -> int:
    if options.type is not None if options.all else options.name is None:
        raise InputError("Name one resource, as in 'export devices NAME', or else give --all.")
    errors = Output(sys.stderr)
    try:
        with open_sandbox(options) as tenant:
            if options.all:
                export = export_all(tenant)
            else:
                export = export_one(tenant, require_type(options.type), options.name)
    except OperationError as error:
        errors.line((f"error {error.code}: ", "bold red"), error.message)
        return exit_codes.FAILED
    if options.format == "json":
        output.json(export.to_json())
    else:
        errors.lines([tenant_line(export.tenant)])
        if isinstance(output.stream, io.TextIOWrapper):
            # A template is UTF-8, and its line ends are part of its text, whatever the platform.
            output.stream.reconfigure(encoding="utf-8", newline="\n")
        output.raw(export.template)
        errors.lines((("warning: ", "bold yellow"), each) for each in export.warnings)
    return exit_codes.OK if export.within_limits else exit_codes.FAILED
