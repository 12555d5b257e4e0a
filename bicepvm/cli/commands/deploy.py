"""`bicepvm deploy`: show the what-if, ask, and deploy."""

from contextlib import ExitStack
from functools import partial

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_request import OutdatedPlanError, Request, is_for_several, read_requests
from bicepvm.cli.deploy_run import (
    must_ask,
    refusal,
    require_consent_or_terminal,
    run_and_report,
    show_and_ask,
)
from bicepvm.cli.output import Output
from bicepvm.cli.previews import preview_one, preview_several
from bicepvm.cli.render.reports import Where, whatif_lines
from bicepvm.cli.rollout import Rollout
from bicepvm.deploy.reports import WhatIf
from bicepvm.deploy.tenant import in_prose
from bicepvm.diagnostics import operation_codes
from bicepvm.project.git import provenance_of

_MOST_DIFFERENCES = 20


def run(options: Options, output: Output) -> int:
    requests = read_requests(options)
    require_consent_or_terminal(options)
    with ExitStack() as tenants:
        if is_for_several(options):
            return Rollout(preview_several(requests, options, tenants), options, output).run()
        try:
            return _deploy(requests[0], tenants, options, output)
        except OutdatedPlanError as outdated:
            _show_outdated(outdated, requests[0].name or "", options, output)
            return exit_codes.FAILED


def _deploy(request: Request, tenants: ExitStack, options: Options, output: Output) -> int:
    preview = preview_one(request, options, tenants)
    whatif, where = preview.whatif, Where(request.environment, request.tenant.arguments)
    question = ""
    if must_ask(whatif, options):
        named = f"{request.environment}, " if request.environment else ""
        anyway = ", though it will stop at the error above" if whatif.would_fail else ""
        question = f"Deploy to {named}{in_prose(whatif.tenant)}{anyway}?"
    lines = whatif_lines(whatif, where, show_unchanged=options.show_unchanged)
    if not show_and_ask(lines, question, options, output):
        return exit_codes.FAILED
    # After a question, the tenant is looked at again.
    previewed: WhatIf | None = None if question else whatif
    if question and request.plan:
        preview.look()
        previewed = preview.whatif
    prepared = preview.prepared._replace(provenance=provenance_of(request.files.path))
    deploy = partial(preview.deployments.deploy, prepared, previewed=previewed)
    _, code = run_and_report(
        deploy, prepared.name, whatif, options, output, lambda each: output.json(each.to_json())
    )
    return code


def _show_outdated(
    outdated: OutdatedPlanError, name: str, options: Options, output: Output
) -> None:
    if options.format == "json":
        code = operation_codes.PLAN_OUTDATED.id
        output.json(refusal(name, outdated.tenant, code, str(outdated)).to_json())
        return
    found = outdated.differences
    output.line((f"The plan {options.plan} no longer holds:", "bold red"))
    output.lines(("  ", each) for each in found[:_MOST_DIFFERENCES])
    if len(found) > _MOST_DIFFERENCES:
        output.line(f"  And {len(found) - _MOST_DIFFERENCES} more. --format json has them all.")
    output.line("Nothing was written. Plan again with whatif --out, and review the new plan.")
