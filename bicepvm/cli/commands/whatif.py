"""`bicepvm whatif`: show what a deployment would do, and save it as a plan."""

from bicepvm.cli import deploy_request, exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.markdown import whatif_markdown
from bicepvm.cli.render.reports import whatif_lines
from bicepvm.cli.tenants import open_tenant
from bicepvm.cli.user_files import write_whole
from bicepvm.deploy.plans.file_format import encode
from bicepvm.library.rest_api import deployments_of


def run(options: Options, output: Output) -> int:
    request = deploy_request.read_request(options)
    if options.out:
        deploy_request.refuse_to_overwrite(options.out)
    with open_tenant(request.tenant, options) as tenant:
        deployments = deployments_of(tenant, request.tenant.config.catalog)
        prepared = deploy_request.prepare_with_prompts(request, options, deployments.identify())
        whatif = deployments.whatif(prepared)
    is_saved = options.out and not whatif.would_fail
    if is_saved:
        # First, so that a pipe that closes early does not cost the plan.
        write_whole(options.out, encode(request.current_plan(prepared, whatif)), is_private=True)
    if options.format == "json":
        output.json(whatif.to_json())
    elif options.format == "markdown":
        output.raw(whatif_markdown(whatif, show_unchanged=options.show_unchanged))
    else:
        output.lines(whatif_lines(whatif, show_unchanged=options.show_unchanged))
    if is_saved:
        output.errors.line(f"Saved the plan. Deploy it with --plan {options.out}")
    elif options.out:
        output.errors.line(f"{options.out} is not written, as the deployment would fail.")
    is_pending = options.detailed_exitcode and whatif.has_changes
    return exit_code_of(whatif.diagnostics) or (exit_codes.CHANGES_PENDING if is_pending else 0)
