"""The records of deployments and their operations, in the shapes that the API answers with."""

import json
from typing import NamedTuple

from bicepvm.arm.errors import ArmError, Json
from bicepvm.arm.ids import DEFAULT_TENANT, Scope
from bicepvm.arm.storage.provider import CANCELED, ENDED, FAILED, location_key
from bicepvm.arm.storage.state import State, key_of, keys_below
from bicepvm.model.plain import Plain
from bicepvm.model.values import HIDDEN_TEXT
from bicepvm.storage.liveness import Liveness

ACCEPTED, RUNNING = "Accepted", "Running"
_COLUMNS = "position, state, run, document"
_INTERRUPTED = {
    "code": "DeploymentInterrupted",
    "message": "The process that ran the deployment ended before it did. Deploy again.",
}


class Slot(NamedTuple):
    """Where a deployment is recorded. At tenant scope, each tenant has its own."""

    scope: Scope
    name: str
    tenant_id: str

    @property
    def key(self) -> str:
        is_shared = self.scope.subscription or self.tenant_id == DEFAULT_TENANT
        owner = "" if is_shared else f"tenant:{self.tenant_id}"
        return key_of(owner + self.scope.deployment_id(self.name))


class Record(NamedTuple):
    """A stored deployment. `position` tells one run from the next under the same name."""

    position: int
    state: str
    document: Json


class History:
    """The deployments in the state."""

    def __init__(self, state: State) -> None:
        self.state = state
        # Tells a deployment that another process runs from one whose process has died.
        self._liveness = None if state.is_in_memory else Liveness(state.path)

    def find(self, slot: Slot) -> Record | None:
        query = f"SELECT {_COLUMNS} FROM deployments WHERE key = ?"
        rows = self.state.query(query, slot.key)
        return self._record(*rows[0]) if rows else None

    def get(self, slot: Slot) -> Record:
        found = self.find(slot)
        if found is None:
            message = f"Deployment '{slot.name}' could not be found."
            raise ArmError(404, "DeploymentNotFound", message)
        return found

    def page(
        self, scope: Scope, tenant_id: str, state: str, after: int, most: int
    ) -> list[tuple[int, Json]]:
        """Deployments with their positions, the newest first."""
        below = keys_below(Slot(scope, "", tenant_id).key.rstrip("/"))
        # Those that were interrupted get their last state before it is filtered on.
        self._active(*below)
        rows = self.state.query(
            "SELECT position, document FROM deployments WHERE key > ? AND key < ? "
            "AND ? IN ('', lower(state)) AND (? = 0 OR position < ?) "
            "ORDER BY position DESC LIMIT ?",
            *(*below, key_of(state), after, after, most),
        )
        return [(position, self._loaded(text)) for position, text in rows]

    def template(self, record: Record) -> Json:
        query = "SELECT template FROM deployments WHERE position = ?"
        rows = self.state.query(query, record.position)
        return self._loaded(rows[0][0]) if rows else {}

    def operations(self, record: Record, after: int = 0, most: int = -1) -> list[tuple[int, Json]]:
        rows = self.state.query(
            "SELECT position, document FROM operations WHERE deployment = ? AND position > ? "
            "ORDER BY position LIMIT ?",
            *(record.position, after, most),
        )
        return [(position, self._loaded(text)) for position, text in rows]

    def check_location(self, slot: Slot, location: Plain) -> None:
        earlier = self.find(slot)
        known = earlier.document.get("location") if earlier else None
        if known is None or HIDDEN_TEXT in (known, location):
            return
        if location_key(known) != location_key(str(location)):
            raise ArmError(
                400,
                "InvalidDeploymentLocation",
                f"The deployment '{slot.name}' exists already in the location "
                f"'{known}'. Use that location, or another name.",
            )

    def begin(self, slot: Slot, run: str, document: Json, template: Plain) -> tuple[int, bool]:
        """Record a deployment. Gives its position, and whether it replaces an earlier one."""
        with self.state.transaction():
            self.check_location(slot, document.get("location"))
            replaces = self.delete(slot)
            position = self.state.execute(
                "INSERT INTO deployments VALUES (NULL, ?, ?, ?, 0, ?, ?)",
                *(slot.key, ACCEPTED, run, json.dumps(document), json.dumps(template)),
            )
        return position, replaces

    def hold(self, run: str) -> None:
        """Mark a run as alive, from before its first `begin` until after its last `update`."""
        if self._liveness:
            with self.state.transaction():
                self._liveness.sweep()
                self._liveness.hold(run)

    def release(self, run: str) -> None:
        if self._liveness:
            self._liveness.release(run)

    def update(self, position: int, document: Json) -> None:
        with self.state.transaction():
            self.state.execute(
                "UPDATE deployments SET state = ?, document = ? WHERE position = ?",
                *(document["properties"]["provisioningState"], json.dumps(document), position),
            )

    def save_operation(self, deployment: int, position: int | None, document: Json) -> int:
        with self.state.transaction():
            return self.state.execute(
                "REPLACE INTO operations VALUES (?, ?, ?)",
                position,
                deployment,
                json.dumps(document),
            )

    def cancel(self, slot: Slot) -> None:
        with self.state.transaction():
            record = self.get(slot)
            if record.state in ENDED:
                raise ArmError(
                    409,
                    "DeploymentNotActive",
                    f"Deployment '{slot.name}' cannot be canceled: it has ended as {record.state}.",
                )
            query = "UPDATE deployments SET is_canceled = 1 WHERE position = ?"
            self.state.execute(query, record.position)

    def is_canceled(self, position: int) -> bool:
        query = "SELECT 1 FROM deployments WHERE position = ? AND is_canceled"
        return bool(self.state.query(query, position))

    def delete(self, slot: Slot) -> bool:
        """Delete a record, and say whether there was one."""
        with self.state.transaction():
            record = self.find(slot)
            if record is not None and record.state not in ENDED:
                raise _still_active(record)
            self._delete_where("key = ?", slot.key)
        return record is not None

    def delete_all_in(self, scope: Scope) -> None:
        below = keys_below(key_of(scope.id))
        with self.state.transaction():
            if active := self._active(*below):
                raise _still_active(active[0])
            self._delete_where("key > ? AND key < ?", *below)

    def _delete_where(self, condition: str, *arguments: str) -> None:
        doomed = f"SELECT position FROM deployments WHERE {condition}"
        self.state.execute(f"DELETE FROM operations WHERE deployment IN ({doomed})", *arguments)
        self.state.execute(f"DELETE FROM deployments WHERE {condition}", *arguments)

    def _active(self, first_key: str, last_key: str) -> list[Record]:
        rows = self.state.query(
            f"SELECT {_COLUMNS} FROM deployments WHERE key > ? AND key < ? AND state IN (?, ?)",
            *(first_key, last_key, ACCEPTED, RUNNING),
        )
        return [each for row in rows if (each := self._record(*row)).state not in ENDED]

    def _record(self, position: int, state: str, run: str, text: str) -> Record:
        """The record in a row. One whose process has died is ended first."""
        if state in ENDED or not self._liveness or self._liveness.is_held(run):
            return Record(position, state, self._loaded(text))
        with self.state.transaction():
            # It may have ended by itself since it was read.
            query = "SELECT state, is_canceled, document FROM deployments WHERE position = ?"
            is_canceled = False
            if rows := self.state.query(query, position):
                state, is_canceled, text = rows[0]
            record = Record(position, state, self._loaded(text))
            if state in ENDED:
                return record
            state = CANCELED if is_canceled else FAILED
            ending = {"provisioningState": state}
            for number, operation in self.operations(record):
                if operation["properties"]["provisioningState"] not in ENDED:
                    message = {"status": state, "error": _INTERRUPTED}
                    operation["properties"] |= ending | {"statusMessage": message}
                    self.save_operation(position, number, operation)
            record.document["properties"] |= ending | {"error": _INTERRUPTED}
            self.update(position, record.document)
            return record._replace(state=state)

    def _loaded(self, text: str) -> Json:
        try:
            document: Json = json.loads(text)
        except ValueError:
            raise self.state.damaged("a deployment in it is damaged") from None
        return document


def _still_active(record: Record) -> ArmError:
    return ArmError(
        409,
        "DeploymentActive",
        f"The deployment '{record.document['name']}' is still running. Wait for it, or cancel it.",
    )
