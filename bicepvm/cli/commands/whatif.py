from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.whatif import whatif_lines
from bicepvm.cli.tenants import open_sandbox, prepare_for
from bicepvm.deploy.whatif import forecast


def run(options: Options, output: Output) -> int:
    with open_sandbox(options) as tenant:
        whatif = forecast(prepare_for(tenant, options), tenant).whatif
    if options.format == "json":
        output.json(whatif.to_json())
    else:
        output.lines(whatif_lines(whatif, show_unchanged=options.show_unchanged))
    is_pending = options.detailed_exitcode and whatif.has_changes
    return exit_code_of(whatif.diagnostics) or (exit_codes.CHANGES_PENDING if is_pending else 0)
