"""`bicepvm whatif`: show what a deployment would do, and save it as a plan."""

from contextlib import ExitStack

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_request import is_for_several, read_requests
from bicepvm.cli.output import Output
from bicepvm.cli.plan_files import plan_path, save_plan
from bicepvm.cli.previews import Preview, preview_one, preview_several
from bicepvm.cli.render.linked import linked_whatif
from bicepvm.cli.render.markdown import several_markdown, whatif_markdown
from bicepvm.cli.render.reports import Where, whatif_lines
from bicepvm.cli.render.several import several_lines
from bicepvm.deploy.reports import JSON_VERSION
from bicepvm.deploy.review.edit_places import declarations_of
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.shell import command_line
from bicepvm.text import listing


def run(options: Options, output: Output) -> int:
    requests, is_several, out = read_requests(options), is_for_several(options), options.out
    if is_several and options.format == "editor":
        raise InputError("--format editor is for one tenant. Name one environment.")
    names = [each.environment for each in requests] if out else []
    paths = {name: plan_path(out, name, is_for_several=is_several) for name in names}
    with ExitStack() as tenants:
        if is_several:
            previews = preview_several(requests, options, tenants)
        else:
            previews = [preview_one(requests[0], options, tenants)]
    # A part of the plans would deploy as if it were all of them.
    failing = [each.request.environment for each in previews if each.exit_code]
    if out and not failing:
        # First, so that a pipe that closes early does not cost the plan.
        for each in previews:
            plan = each.request.current_plan(each.prepared, each.whatif)
            save_plan(plan, paths[each.request.environment], out)
    if is_several:
        _print_several(previews, options, output)
    else:
        _print_one(previews[0], options, output)
    if out and not failing:
        what = "plans. Deploy them" if is_several else "plan. Deploy it"
        output.errors.line(f"Saved the {what} with --plan {command_line(out)}")
    elif out:
        where = f" in {listing(failing)}" if is_several else ""
        output.errors.line(f"{out} is not written, as the deployment would fail{where}.")
    return exit_codes.worst([_exit_code(each, options) for each in previews])


def _exit_code(preview: Preview, options: Options) -> int:
    if not preview.exit_code and options.detailed_exitcode and not preview.whatif.is_settled:
        return exit_codes.CHANGES_PENDING
    return preview.exit_code


def _print_one(preview: Preview, options: Options, output: Output) -> None:
    whatif, show_unchanged = preview.whatif, options.show_unchanged
    where = Where(preview.request.environment, preview.request.tenant.arguments)
    if options.format == "json":
        output.json(whatif.to_json())
    elif options.format == "editor":
        rehearsal = preview.prepared.rehearsal
        places = declarations_of(rehearsal) if rehearsal else {}
        output.json(linked_whatif(whatif, where, places, show_unchanged=show_unchanged))
    elif options.format == "markdown":
        output.raw(whatif_markdown(whatif, where, show_unchanged=show_unchanged))
    else:
        output.lines(whatif_lines(whatif, where, show_unchanged=show_unchanged))


def _print_several(previews: list[Preview], options: Options, output: Output) -> None:
    results = [each.result for each in previews]
    if options.format == "json":
        output.json({"version": JSON_VERSION, "environments": [each.to_json() for each in results]})
    elif options.format == "markdown":
        output.raw(several_markdown(results, show_unchanged=options.show_unchanged))
    else:
        output.lines(several_lines(results, show_unchanged=options.show_unchanged))
