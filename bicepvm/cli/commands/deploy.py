"""`bicepvm deploy`: show the what-if, ask, and deploy."""

import sys
from functools import partial

from bicepvm.cli import deploy_request, exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_run import run_and_report
from bicepvm.cli.output import Output
from bicepvm.cli.prompts import confirm
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.reports import whatif_lines
from bicepvm.cli.streams import is_terminal
from bicepvm.cli.tenants import open_tenant
from bicepvm.deploy.plans.file_format import read_plan
from bicepvm.deploy.reports import Deployment, DeploymentStatus, ErrorDetail, WhatIf
from bicepvm.deploy.tenant import in_prose
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.rest_api import deployments_of

_MOST_DIFFERENCES = 20


def run(options: Options, output: Output) -> int:
    plan = read_plan(options.plan) if options.plan else None
    request = deploy_request.read_request(options, plan)
    try:
        return _deploy(request, options, output)
    except deploy_request.OutdatedPlanError as outdated:
        _show_outdated(outdated, request.name or "", options, output)
        return exit_codes.FAILED


def _deploy(request: deploy_request.Request, options: Options, output: Output) -> int:
    if not options.yes and not is_terminal(sys.stdin):
        raise InputError("deploy asks before it writes, and there is no terminal. Add --yes.")
    is_text, errors = options.format == "text", output.errors
    with open_tenant(request.tenant, options) as tenant:
        deployments = deployments_of(tenant, request.tenant.config.catalog)
        prepared = deploy_request.prepare_with_prompts(request, options, deployments.identify())

        def preview() -> WhatIf:
            found = deployments.whatif(prepared, to_deploy=True)
            if request.plan is not None:
                deploy_request.verify(request.plan, prepared, found, request)
            return found

        whatif = preview()
        must_ask = not options.yes and whatif.has_changes and not whatif.blocks_start
        if is_text or must_ask:
            lines = whatif_lines(whatif, show_unchanged=options.show_unchanged)
            (output if is_text else errors).lines([*lines, ()])
        anyway = ", though it will stop at the error above" if whatif.would_fail else ""
        if must_ask and not confirm(f"Deploy to {in_prose(whatif.tenant)}{anyway}?", errors):
            errors.line("Not deployed. Nothing was written.")
            return exit_codes.FAILED
        # After a question, the tenant is looked at again.
        previewed: WhatIf | None = whatif
        if must_ask:
            previewed = preview() if request.plan else None
        deployment, is_interrupted = run_and_report(
            partial(deployments.deploy, prepared, previewed=previewed),
            prepared.name,
            whatif,
            options,
            output,
        )
    if is_interrupted:
        return exit_codes.INTERRUPTED
    if deployment.error is None:
        return exit_codes.OK
    if deployment.error.code == operation_codes.INTERNAL_ERROR.id:
        return exit_codes.INTERNAL
    return exit_code_of(deployment.diagnostics) or exit_codes.FAILED


def _show_outdated(
    outdated: deploy_request.OutdatedPlanError, name: str, options: Options, output: Output
) -> None:
    if options.format == "json":
        refusal = Deployment(
            id=None,
            name=name,
            tenant=outdated.tenant,
            status=DeploymentStatus.REFUSED,
            error=ErrorDetail(operation_codes.PLAN_OUTDATED.id, str(outdated)),
        )
        output.json(refusal.to_json())
        return
    found = outdated.differences
    output.line((f"The plan {options.plan} no longer holds:", "bold red"))
    output.lines(("  ", each) for each in found[:_MOST_DIFFERENCES])
    if len(found) > _MOST_DIFFERENCES:
        output.line(f"  And {len(found) - _MOST_DIFFERENCES} more. --format json has them all.")
    output.line("Nothing was written. Plan again with whatif --out, and review the new plan.")
