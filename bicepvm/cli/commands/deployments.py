"""`bicepvm deployments`: list, show and cancel deployments."""

from collections.abc import Iterator

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Line, Output, table_lines
from bicepvm.cli.progress import live_progress
from bicepvm.cli.render.deltas import value_text
from bicepvm.cli.render.reports import ending_lines, operation_lines
from bicepvm.cli.tenants import choose_tenant, open_tenant
from bicepvm.deploy.follow import follow
from bicepvm.deploy.history.records import Record
from bicepvm.deploy.protocols import Deployments, ForbiddenError
from bicepvm.deploy.reports import JSON_VERSION, DeploymentStatus, Operation
from bicepvm.deploy.tenant import in_prose
from bicepvm.library.rest_api import deployments_of


def run(options: Options, output: Output) -> int:
    action = {"list": _list, "show": _show, "cancel": _cancel}[options.action]
    choice = choose_tenant(options)
    with open_tenant(choice, options) as tenant:
        deployments = deployments_of(tenant, choice.config.catalog)
        try:
            return action(deployments, options, output)
        except ForbiddenError as error:
            output.errors.error(str(error), "VM403")
            return exit_codes.FAILED


def _list(deployments: Deployments, options: Options, output: Output) -> int:
    label, records = deployments.identify().label, deployments.list()
    if options.format == "json":
        summaries = [each.summary_json() for each in records]
        output.json({"version": JSON_VERSION, "tenant": label, "deployments": summaries})
    elif records:
        rows = [
            [str(r.id), r.name, r.started_at, r.status.value, r.error.code if r.error else ""]
            for r in records
        ]
        output.line(f"Deployments to {in_prose(label)}")
        output.lines(table_lines(["ID", "NAME", "STARTED", "STATUS", "ERROR"], rows))
    else:
        output.line(f"There are no deployments to {in_prose(label)}.")
    return exit_codes.OK


def _show(deployments: Deployments, options: Options, output: Output) -> int:
    record = deployments.get(options.id)
    if options.follow:
        return _follow(deployments, record, options, output)
    if options.format == "json":
        output.json(record.to_json())
    else:
        output.lines(_record_lines(record))
    return exit_codes.OK


def _follow(deployments: Deployments, record: Record, options: Options, output: Output) -> int:
    """Watch a deployment until it ends. Ctrl-C leaves it running."""
    is_text = options.format == "text"

    def finished(operation: Operation) -> None:
        if is_text:
            output.lines(operation_lines(operation, show_unchanged=False))

    if is_text:
        output.line(f"Deployment '{record.name}' to {in_prose(record.tenant)}")
    with live_progress(len(record.operations), finished) as observe:
        ended = follow(deployments, record, observe=observe)
    if is_text:
        if ended.error:
            output.error(ended.error.message, ended.error.code)
        output.lines([(), *ending_lines(ended)])
    else:
        output.json(ended.to_json())
    return exit_codes.OK if ended.status is DeploymentStatus.SUCCEEDED else exit_codes.FAILED


def _cancel(deployments: Deployments, options: Options, output: Output) -> int:
    record = deployments.cancel(options.id)
    is_running = record.status is DeploymentStatus.RUNNING
    if options.format == "json":
        output.json(record.to_json())
    elif is_running:
        output.line(f"Deployment '{record.name}' will stop once its running resource is done.")
    if is_running:
        return exit_codes.OK
    if record.status is DeploymentStatus.CANCELED:
        output.errors.line(f"Deployment '{record.name}' was canceled already.")
        return exit_codes.OK
    output.errors.line(f"Deployment '{record.name}' has {record.status} already.")
    return exit_codes.FAILED


def _record_lines(record: Record) -> Iterator[Line]:
    title = f"Deployment '{record.name}' to {in_prose(record.tenant)}: "
    yield title, (record.status.value, "bold")
    yield (f"Id:       {record.id}",)
    yield (f"Started:  {record.started_at} by {record.started_by}",)
    provenance = record.provenance
    if provenance and provenance.user:
        yield (f"User:     {provenance.user}",)
    if provenance and provenance.commit:
        changed = ", with changes that were not committed" if provenance.is_dirty else ""
        yield (f"Commit:   {provenance.commit}{changed}",)
    if record.finished_at:
        yield (f"Finished: {record.finished_at}",)
    if record.error:
        yield "Error:    ", (record.error.code, "bold red"), f": {record.error.message}"
    if record.operations:
        yield ()
    for operation in record.operations:
        yield from operation_lines(operation, show_unchanged=True)
        if operation.error:
            yield "      ", (operation.error.code, "red"), f": {operation.error.message}"
    sections = {"Outputs": record.outputs}
    if record.inputs:
        sections |= {"Parameters": record.inputs.parameters, "Metadata": record.inputs.metadata}
    for heading, values in sections.items():
        if values:
            yield from ((), ((f"{heading}:", "bold"),))
            yield from (("  ", name, " = ", value_text(value)) for name, value in values.items())
    if record.inputs:
        yield from ((), (("Template:", "bold"),))
        yield from ((f"  {line}".rstrip(),) for line in record.inputs.template.splitlines())
    if record.missing_permissions:
        lacking = ", ".join(record.missing_permissions)
        yield from ((), (f"The template, parameters and outputs are hidden: you lack {lacking}.",))
