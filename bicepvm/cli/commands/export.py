"""`bicepvm export`: print a resource, or the whole tenant, as a template."""

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.reports import tenant_line
from bicepvm.cli.tenants import choose_tenant, open_tenant
from bicepvm.deploy.tenant import OperationError
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.tenant import export_template


def run(options: Options, output: Output) -> int:
    is_one = not options.all and options.name is not None
    is_all = options.all and options.type is None
    if not (is_one or is_all):
        raise InputError("Name one resource, as in 'export devices NAME', or else give --all.")
    errors = output.errors
    try:
        with open_tenant(choose_tenant(options), options) as tenant:
            export = export_template(options.type, options.name, tenant=tenant)
    except OperationError as error:
        errors.error(error.message, error.code)
        return exit_codes.FAILED
    if options.format == "json":
        output.json(export.to_json())
    else:
        errors.lines([tenant_line(export.tenant)])
        output.raw(export.template)
        errors.lines((("warning: ", "bold yellow"), each) for each in export.warnings)
    return exit_codes.OK if export.within_limits else exit_codes.FAILED
