"""A deployment shows each resource only to those who may read its type."""

from dataclasses import replace

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.deploy.access.permissions import may_read, read_permission
from bicepvm.deploy.history.records import Record
from bicepvm.deploy.reports import ChangeKind, ErrorDetail, Operation
from bicepvm.deploy.tenant import Identity
from bicepvm.diagnostics import operation_codes


def as_seen_by(reader: Identity, record: Record) -> Record:
    types = (RESOURCE_TYPES[name] for name in dict.fromkeys(op.type for op in record.operations))
    lacking = {each.name: read_permission(each) for each in types if not may_read(reader, each)}
    if not lacking:
        return record
    error = record.error
    for operation in record.operations:
        if operation.type in lacking and operation.error == record.error:
            error = _hidden(error, operation.type, lacking)
            break
    if error is not None and error.code == operation_codes.OUTPUT_FAILED.id:
        # It speaks of an output, and those are hidden.
        error = _hidden(error, next(iter(lacking)), lacking)
    return replace(
        record,
        error=error,
        inputs=None,
        outputs={},
        operations=[
            _restricted(op, lacking) if op.type in lacking else op for op in record.operations
        ],
        missing_permissions=sorted(set(lacking.values())),
    )


def _restricted(operation: Operation, lacking: dict[str, str]) -> Operation:
    return Operation(
        symbol=operation.symbol,
        type=operation.type,
        name=None,
        change=ChangeKind.UNKNOWN,
        status=operation.status,
        error=_hidden(operation.error, operation.type, lacking),
        restricted=True,
    )


def _hidden(
    error: ErrorDetail | None, type_name: str, lacking: dict[str, str]
) -> ErrorDetail | None:
    message = f"Details are hidden: reading {type_name} needs {lacking[type_name]}"
    return ErrorDetail(error.code, message) if error else None
