"""A `History` in a SQLite file: a sandbox's own, or one that is kept for another tenant."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.deploy.history.modifications import Modification, SavedState
from bicepvm.deploy.history.records import Inputs, Owner, Owners, Record
from bicepvm.deploy.reports import (
    ChangeKind,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    OperationStatus,
)
from bicepvm.model.strings import well_formed
from bicepvm.project.git import Provenance
from bicepvm.storage.database import DamagedError, Database
from bicepvm.storage.liveness import Liveness

_PLAIN_FIELDS = (
    "name",
    "tenant",
    "outputs",
    "started_by",
    "started_at",
    "finished_at",
    "permissions",
)


class SqliteHistory:
    """Deployments as rows, with a lock beside the file for each that is running."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._liveness = Liveness(database.path)

    def begin(self, record: Record) -> None:
        assert record.id is not None and record.inputs is not None
        try:
            with self._database.transaction():
                self._database.execute(
                    "INSERT INTO deployments (id, data, inputs) VALUES (?, ?, ?)",
                    record.id,
                    _encoded(record),
                    json.dumps(asdict(record.inputs)),
                )
                self.update(record.id, dict(enumerate(record.operations)))
                self._liveness.sweep()
                self._liveness.hold(record.id)
        except BaseException:
            self.release(record.id)
            raise

    def update(self, deployment_id: str, operations: Mapping[int, Operation]) -> None:
        with self._database.transaction():
            for position, operation in operations.items():
                self._database.execute(
                    "INSERT OR REPLACE INTO operations VALUES (?, ?, ?)",
                    deployment_id,
                    position,
                    json.dumps(operation.to_json()),
                )

    def finish(self, record: Record) -> None:
        assert record.id is not None
        with self._database.transaction():
            self._database.execute(
                "UPDATE deployments SET data = ? WHERE id = ?", _encoded(record), record.id
            )
            self.update(record.id, dict(enumerate(record.operations)))

    def keep_modification(self, deployment_id: str, position: int, made: Modification) -> None:
        data = made._asdict() | {"before": made.before._asdict(), "after": made.after._asdict()}
        with self._database.transaction():
            self._database.execute(
                "INSERT INTO modifications VALUES (?, ?, ?)",
                deployment_id,
                position,
                json.dumps(data),
            )

    def modifications(self, deployment_id: str) -> dict[int, Modification]:
        rows = self._database.query(
            "SELECT position, data FROM modifications WHERE deployment_id = ?", deployment_id
        )
        try:
            return {position: _modification(json.loads(data)) for position, data in rows}
        except (ValueError, TypeError, LookupError):
            raise self._damaged(deployment_id) from None

    def set_owners(self, owners: Owners) -> None:
        with self._database.transaction():
            for resource, owner in owners.items():
                texts = map(well_formed, (*resource, *owner))
                self._database.execute("INSERT OR REPLACE INTO owners VALUES (?, ?, ?, ?)", *texts)

    def owners(self) -> Owners:
        rows = self._database.query("SELECT type, resource_id, deployment, symbol FROM owners")
        return {(row[0], row[1]): Owner(row[2], row[3]) for row in rows}

    def release(self, deployment_id: str) -> None:
        self._liveness.release(deployment_id)

    def is_alive(self, deployment_id: str) -> bool:
        return self._liveness.is_held(deployment_id)

    def request_cancel(self, deployment_id: str) -> None:
        with self._database.faults():
            self._liveness.request_cancel(deployment_id)

    def is_cancel_requested(self, deployment_id: str) -> bool:
        return self._liveness.is_cancel_requested(deployment_id)

    def ids(self, prefix: str = "", limit: int | None = None) -> list[str]:
        rows = self._database.query(
            "SELECT id FROM deployments WHERE substr(id, 1, ?) = ? ORDER BY position DESC LIMIT ?",
            len(prefix),
            well_formed(prefix),
            -1 if limit is None else limit,
        )
        return [row[0] for row in rows]

    def load(self, deployment_id: str, *, with_inputs: bool) -> Record:
        rows = self._database.query(
            "SELECT data, CASE WHEN ? THEN inputs END FROM deployments WHERE id = ?",
            with_inputs,
            deployment_id,
        )
        operations = self._database.query(
            "SELECT data FROM operations WHERE deployment_id = ? ORDER BY position", deployment_id
        )
        try:
            data, inputs = json.loads(rows[0][0]), rows[0][1]
            return Record(
                id=deployment_id,
                status=DeploymentStatus(data["status"]),
                error=_error(data["error"]),
                inputs=Inputs(**json.loads(inputs)) if inputs else None,
                operations=[_operation(json.loads(row[0])) for row in operations],
                provenance=Provenance(**data["provenance"]) if "provenance" in data else None,
                **{key: data[key] for key in _PLAIN_FIELDS},
            )
        except (ValueError, TypeError, LookupError):
            raise self._damaged(deployment_id) from None

    def _damaged(self, deployment_id: str) -> DamagedError:
        return self._database.damaged(f"its deployment {deployment_id} is damaged")


def _encoded(record: Record) -> str:
    error = asdict(record.error) if record.error else None
    kept = {key: getattr(record, key) for key in _PLAIN_FIELDS}
    provenance = (record.provenance or Provenance())._asdict()
    return json.dumps({**kept, "status": record.status, "error": error, "provenance": provenance})


def _modification(data: Any) -> Modification:
    states = {key: SavedState(**data[key]) for key in ("before", "after")}
    return Modification(**(data | states))


def _error(data: Any) -> ErrorDetail | None:
    return ErrorDetail(**data) if data else None


def _operation(data: Any) -> Operation:
    return Operation(
        symbol=data["symbol"],
        path=data.get("path"),
        type=RESOURCE_TYPES[data["type"]].name,
        name=data["name"],
        id=data["id"],
        change=ChangeKind(data["change"]),
        status=OperationStatus(data["status"]),
        error=_error(data["error"]),
        warnings=data["warnings"],
    )
