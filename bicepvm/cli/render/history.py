"""Past and running deployments."""

from collections.abc import Iterator, Mapping

from bicepvm.cli.output import Line
from bicepvm.cli.render.deltas import value_text
from bicepvm.cli.render.deployment import operation_lines
from bicepvm.cli.render.table import table_lines
from bicepvm.deploy.history.records import Record
from bicepvm.deploy.tenant import in_prose
from bicepvm.model.plain import Plain


def listing_lines(tenant: str, records: list[Record]) -> list[Line]:
    if not records:
        return [(f"There are no deployments to {in_prose(tenant)}.",)]
    rows = [
        [str(r.id), r.name, r.started_at, r.status.value, r.error.code if r.error else ""]
        for r in records
    ]
    table = table_lines(["ID", "NAME", "STARTED", "STATUS", "ERROR"], rows)
    return [(f"Deployments to {in_prose(tenant)}",), *table]


def record_lines(record: Record) -> Iterator[Line]:
    yield (
        f"Deployment '{record.name}' to {in_prose(record.tenant)}: ",
        (record.status.value, "bold"),
    )
    yield (f"Id:       {record.id}",)
    yield (f"Started:  {record.started_at} by {record.started_by}",)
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
    yield from _section("Outputs", record.outputs)
    if record.inputs:
        yield from _section("Parameters", record.inputs.parameters)
        yield from _section("Metadata", record.inputs.metadata)
        yield from ((), (("Template:", "bold"),))
        yield from ((f"  {line}".rstrip(),) for line in record.inputs.template.splitlines())
    if record.missing_permissions:
        lacking = ", ".join(record.missing_permissions)
        yield from ((), (f"The template, parameters and outputs are hidden: you lack {lacking}.",))


def _section(title: str, values: Mapping[str, Plain]) -> Iterator[Line]:
    if values:
        yield from ((), ((f"{title}:", "bold"),))
        yield from (("  ", name, " = ", value_text(value)) for name, value in values.items())
