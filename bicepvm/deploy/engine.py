"""Our own `Deployments`: the evaluator over a tenant, with a history beside it."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

from bicepvm import limits
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.deploy.access.permissions import (
    DEPLOYMENT_READ,
    authorized,
    holds,
    may_read,
    read_permission,
)
from bicepvm.deploy.history.modifications import Modification
from bicepvm.deploy.history.records import (
    INTERRUPTED,
    Clock,
    History,
    OneTimeOutputs,
    Owners,
    Record,
    conclude,
)
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.protocols import ForbiddenError, NoSuchDeploymentError, Observer
from bicepvm.deploy.reports import (
    ChangeKind,
    Deployment,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    WhatIf,
)
from bicepvm.deploy.review.review import reviewed_forecast
from bicepvm.deploy.run import DeploymentRun, Transaction
from bicepvm.deploy.tenant import Identity, Tenant, TenantError
from bicepvm.deploy.whatif import Forecast, read_afresh
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.contexts import random_guid


class Engine:
    """Previews, runs and records deployments, as the caller whom its tenant identifies.

    `transaction` encloses each resource's lookup and write, and `snapshot` a what-if's lookups.
    `keep_secrets` sets that of every template.
    """

    def __init__(
        self,
        tenant: Tenant,
        history: History,
        *,
        transaction: Transaction = nullcontext,
        snapshot: Transaction = nullcontext,
        clock: Clock = time.time,
        one_time: OneTimeOutputs | None = None,
        keep_secrets: bool = False,
    ) -> None:
        self._keep_secrets = keep_secrets
        self._tenant = tenant
        self._history = history
        self._transaction = transaction
        self._snapshot = snapshot
        self._clock = clock
        self._one_time = one_time or OneTimeOutputs()
        self._preview: Forecast | None = None

    def identify(self) -> Identity:
        return self._tenant.identify()

    def whatif(self, prepared: Prepared, *, to_deploy: bool = False) -> WhatIf:
        with self._snapshot():
            lookups = self._forecast(self._accepted(prepared, to_deploy=to_deploy))
        self._preview = lookups if to_deploy else None
        return lookups.whatif

    def deploy(
        self,
        prepared: Prepared,
        *,
        observe: Observer | None = None,
        is_canceled: Callable[[], bool] | None = None,
        previewed: WhatIf | None = None,
    ) -> Deployment:
        prepared = self._accepted(prepared, to_deploy=True)
        if prepared.rehearsal is None:
            return refused(prepared)
        preview, self._preview = self._preview, None
        lookups = preview if preview and preview.whatif is previewed else None
        run = self._begin(prepared, lookups, observe, is_canceled)
        run.to_end()
        return _answer(run.record)

    def start(
        self,
        prepared: Prepared,
        *,
        deployment_id: str | None = None,
        at_end: Callable[[], None] = lambda: None,
    ) -> Deployment:
        """Run it in a thread, which calls `at_end` last.

        `deployment_id`: a new UUID to use, in place of a random one.
        """
        prepared = self._accepted(prepared, to_deploy=True)
        if prepared.rehearsal is None:
            return refused(prepared)
        run = self._begin(prepared, None, None, None, deployment_id)
        answer = _answer(run.record)
        limits.reserve_stack()

        def work() -> None:
            try:
                run.to_end()
            finally:
                at_end()

        threading.Thread(target=work, name=f"deployment {answer.id}").start()
        return answer

    def get(self, deployment_id: str) -> Record:
        reader = self._reader()
        found = self._history.ids(deployment_id.lower(), limit=2) if deployment_id else []
        if len(found) != 1:
            problem = "More than one deployment has" if found else "No deployment has"
            raise NoSuchDeploymentError(
                f"{problem} an id that starts with '{deployment_id}'. To see the ids, run: "
                "bicepvm deployments list"
            )
        record = self._load(found[0], with_inputs=True)
        shown = self._one_time.shown_to(reader.caller, found[0], self._clock())
        for operation in record.operations:
            operation.outputs = shown.get(operation.symbol, {})
        return _as_seen_by(reader, record)

    def list(self, limit: int | None = None) -> list[Record]:
        reader, ids = self._reader(), self._history.ids(limit=limit)
        return [_as_seen_by(reader, self._load(each, with_inputs=False)) for each in ids]

    def cancel(self, deployment_id: str) -> Record:
        record, caller = self.get(deployment_id), self.identify()
        assert record.id is not None
        if record.status is DeploymentStatus.RUNNING:
            if lacking := [key for key in record.permissions if not holds(caller, key)]:
                raise ForbiddenError(
                    "Canceling a deployment needs the permissions to run it. Your role lacks "
                    f"{', '.join(lacking)}."
                )
            self._history.request_cancel(record.id)
        return record

    def owners(self) -> Owners:
        return self._history.owners()

    def modifications(self, deployment_id: str) -> dict[int, Modification]:
        """What a deployment modified, by the position of the operation."""
        return self._history.modifications(deployment_id)

    def _forecast(self, prepared: Prepared) -> Forecast:
        return reviewed_forecast(prepared, self._tenant, self.owners())

    def _accepted(self, prepared: Prepared, *, to_deploy: bool) -> Prepared:
        keep_secrets = self._keep_secrets or prepared.keep_secrets
        return authorized(prepared._replace(keep_secrets=keep_secrets), to_deploy=to_deploy)

    def _begin(
        self,
        prepared: Prepared,
        lookups: Forecast | None,
        observe: Observer | None,
        is_canceled: Callable[[], bool] | None,
        chosen_id: str | None = None,
    ) -> DeploymentRun:
        caller, deployment_id = prepared.tenant.caller, chosen_id or random_guid()
        if lookups is not None:
            # The preview may have waited long at a prompt.
            read_afresh(prepared, self._tenant)

        def observed(operation: Operation) -> None:
            if operation.outputs:
                symbol, now = operation.symbol, self._clock()
                self._one_time.keep(deployment_id, symbol, caller, operation.outputs, now)
            if observe is not None:
                observe(operation)

        return DeploymentRun(
            id=deployment_id,
            prepared=prepared,
            lookups=lookups or self._forecast(prepared),
            history=self._history,
            clock=self._clock,
            tenant=self._tenant,
            transaction=self._transaction,
            observe=observed,
            is_canceled=is_canceled or (lambda: False),
        )

    def _reader(self) -> Identity:
        reader = self.identify()
        if reader.access_fault:
            raise TenantError(f"Your permissions could not be checked: {reader.access_fault}")
        if not holds(reader, DEPLOYMENT_READ):
            raise ForbiddenError(
                f"Seeing deployments needs {DEPLOYMENT_READ}, which your role lacks."
            )
        return reader

    def _load(self, deployment_id: str, *, with_inputs: bool) -> Record:
        # Asked first: one that is not alive by now has recorded all that it ever will.
        is_alive = self._history.is_alive(deployment_id)
        record = self._history.load(deployment_id, with_inputs=with_inputs)
        if record.status is DeploymentStatus.RUNNING and not is_alive:
            record.error = INTERRUPTED
            conclude(record, if_running=INTERRUPTED)
        return record


def refused(prepared: Prepared) -> Deployment:
    """The answer for a template that has an error, and so does not start."""
    first = next(each for each in prepared.diagnostics if each.severity is Severity.ERROR)
    is_access = first.code in (operation_codes.VM403.id, operation_codes.VM500.id)
    return Deployment(
        id=None,
        name=prepared.name,
        tenant=prepared.tenant.label,
        status=DeploymentStatus.REFUSED,
        error=ErrorDetail(
            first.code if is_access else operation_codes.TEMPLATE_INVALID.id, str(first)
        ),
        diagnostics=prepared.diagnostics,
    )


def _answer(record: Record) -> Deployment:
    """The deployment as it stands now, for the one who deploys."""
    return Deployment(
        id=record.id,
        name=record.name,
        tenant=record.tenant,
        status=record.status,
        error=record.error,
        diagnostics=record.diagnostics,
        outputs=record.outputs,
        operations=[replace(each) for each in record.operations],
        left_behind=record.left_behind,
        caveats=record.caveats,
    )


def _as_seen_by(reader: Identity, record: Record) -> Record:
    """A deployment shows each resource only to those who may read its type."""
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
