from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.whatif import whatif_lines
from bicepvm.cli.tenants import open_deployments, prepare_for


def run(options: Options, output: Output) -> int:
    with open_deployments(options) as deployments:
        whatif = deployments.whatif(prepare_for(deployments, options))
    if options.format == "json":
        output.json(whatif.to_json())
    else:
        output.lines(whatif_lines(whatif, show_unchanged=options.show_unchanged))
    is_pending = options.detailed_exitcode and whatif.has_changes
    return exit_code_of(whatif.diagnostics) or (exit_codes.CHANGES_PENDING if is_pending else 0)
