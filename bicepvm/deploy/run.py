"""Runs a deployment: each resource in turn, after those it needs, up to the first failure."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from bicepvm import limits
from bicepvm.check.templates import describe_fault
from bicepvm.deploy.access.permissions import needs_of
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.assessor import Assessor
from bicepvm.deploy.desired import as_read_back
from bicepvm.deploy.history.records import (
    CANCELED,
    TIMED_OUT,
    UNFINISHED,
    Clock,
    History,
    Record,
    conclude,
    owners_in,
    timestamp,
)
from bicepvm.deploy.history.redaction import Redaction
from bicepvm.deploy.prepared import Prepared, new_evaluator
from bicepvm.deploy.protocols import Observer
from bicepvm.deploy.reports import (
    ChangeKind,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    OperationStatus,
)
from bicepvm.deploy.tenant import OperationError, StorageError, Tenant, TenantError
from bicepvm.deploy.whatif import Forecast, evaluate_outputs, shown_name, with_findings
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.evaluate.instances import Expansion, Instance

# Encloses lookups and writes that must see one state of the tenant.
Transaction = Callable[[], AbstractContextManager[object]]


@dataclass(kw_only=True)
class DeploymentRun:
    """One deployment, from the lookups before its first write to its end.

    It is in the history from the moment that it is made, always with its secrets masked.
    """

    prepared: Prepared
    lookups: Forecast
    tenant: Tenant
    history: History
    transaction: Transaction
    clock: Clock
    observe: Observer
    is_canceled: Callable[[], bool]
    id: str

    def __post_init__(self) -> None:
        prepared = self.prepared
        assert prepared.rehearsal is not None
        self._rehearsal = prepared.rehearsal
        self._redaction = Redaction(self._rehearsal, self.lookups.secrets)
        self._findings: list[Finding] = []
        self._assessor = Assessor(
            self._rehearsal, self.tenant, is_running=True, keep_secrets=prepared.keep_secrets
        )
        self.record = Record(
            id=self.id,
            name=prepared.name,
            tenant=prepared.tenant.label,
            status=DeploymentStatus.RUNNING,
            diagnostics=prepared.diagnostics,
            operations=[
                Operation(
                    symbol=each.symbol,
                    path=each.path,
                    type=each.type,
                    name=each.name,
                    change=each.change,
                )
                for each in self.lookups.whatif.changes
            ],
            started_by=prepared.tenant.caller,
            started_at=timestamp(self.clock()),
            permissions=sorted(needs_of(prepared.selected, to_deploy=True).permissions),
            inputs=self._redaction.inputs(),
            provenance=prepared.provenance,
            left_behind=self.lookups.whatif.left_behind,
            caveats=self.lookups.whatif.caveats,
        )
        self._deadline = self.clock() + limits.DEPLOYMENT_SECONDS
        self.history.begin(self._redaction.record(self.record))

    def to_end(self) -> None:
        """Run it. Whatever ends it, the history is told."""
        record = self.record
        try:
            self._refuse_failed_lookups()
            if record.error is None:
                self._deploy_each()
        except (KeyboardInterrupt, SystemExit, BrokenPipeError):
            record.error = record.error or CANCELED
            raise
        except Exception as fault:
            self._fail_whole(operation_codes.INTERNAL_ERROR.id, _our_fault(fault))
        finally:
            self._finish()

    def _finish(self) -> None:
        record = self.record
        conclude(record, if_running=UNFINISHED)
        record.finished_at = timestamp(self.clock())
        try:
            self.history.finish(self._redaction.record(record))
            if self.prepared.one_off is None:
                self.history.set_owners(owners_in(record))
        except TenantError as error:
            # Not raised, or the one-time outputs would be lost with the answer.
            message = f"The end of the deployment was not recorded. {error}"
            self._fail_whole(operation_codes.OPERATION_FAILED.id, message)
            conclude(record, if_running=UNFINISHED)
        finally:
            self.history.release(self.id)
        secrets = self.lookups.secrets | self._assessor.find_secrets()
        record.diagnostics = with_findings(
            record.diagnostics, self._findings, self._rehearsal, secrets
        )

    def _refuse_failed_lookups(self) -> None:
        operations = self.record.operations
        for assessment, operation in zip(self.lookups.assessments, operations, strict=True):
            if assessment.blocks_start:
                self._fail(operation, assessment)
                self.observe(operation)

    def _deploy_each(self) -> None:
        record, evaluator = self.record, new_evaluator(self._rehearsal)
        instances = Expansion(evaluator, name_ignored=True, left_out=self.prepared.left_out)
        for at, (instance, operation) in enumerate(zip(instances, record.operations, strict=True)):
            if self.is_canceled() or self.history.is_cancel_requested(self.id):
                record.error = CANCELED
                return
            operation.status = OperationStatus.RUNNING
            self.observe(operation)
            self._deploy(instance, at)
            self.observe(operation)
            if record.error is None and self.clock() > self._deadline:
                record.error = TIMED_OUT
            if record.error is not None:
                return
        record.outputs, self._findings = evaluate_outputs(evaluator)
        if self._findings:
            record.error = ErrorDetail(self._findings[0].code, self._findings[0].message)

    def _deploy(self, instance: Instance, position: int) -> None:
        operation = self.record.operations[position]
        assessment = Assessment(instance, operation.change)
        place, found = instance.symbol.node, None
        try:
            self._store_start(position)
            with self.transaction():
                assessment = self._assessor.assess(instance)
                found = assessment.current
                if assessment.change is not ChangeKind.UNKNOWN:
                    operation.change = assessment.change
                if assessment.error is None:
                    self._apply(assessment, position)
        except OperationError as error:
            assessment.fail(error.code, error.message, place)
        except TenantError as error:
            assessment.fail(operation_codes.OPERATION_FAILED.id, str(error), place)
            if isinstance(error, StorageError):
                # The cause, with its path, is for the one who deploys: it is in the finding.
                message = f"{operation.symbol} failed: a storage error occurred"
                assessment.error = ErrorDetail(operation_codes.OPERATION_FAILED.id, message)
        except Exception as fault:
            assessment.fail(operation_codes.INTERNAL_ERROR.id, _our_fault(fault), place)
        operation.name = shown_name(instance)
        if assessment.error is not None:
            # A write that was answered may still have failed with the end of its transaction.
            assessment.current, operation.outputs = found, {}
            self._fail(operation, assessment)
        elif assessment.change is ChangeKind.IGNORED:
            operation.status = OperationStatus.SKIPPED
        else:
            operation.status = OperationStatus.SUCCEEDED
        operation.id = assessment.current.id if assessment.current else None

    def _store_start(self, position: int) -> None:
        """Store an operation's start, with the end of the one before to halve the transactions."""
        positions = range(max(position - 1, 0), position + 1)
        masked = {at: self._redaction.operation(self.record.operations[at]) for at in positions}
        self.history.update(self.id, masked)

    def _apply(self, assessment: Assessment, position: int) -> None:
        operation = self.record.operations[position]
        instance, write = assessment.instance, assessment.write
        # With every earlier resource deployed, nothing is left to be unknown.
        assert assessment.change is not ChangeKind.UNKNOWN
        operation.warnings = list(assessment.warnings)
        if write is not None:
            if write.current is not None:
                # Before the write, whose answer may never come.
                made = self._redaction.modification(assessment, write)
                self.history.keep_modification(self.id, position, made)
            outcome = self.tenant.write(write)
            assessment.current = outcome.resource
            catalog = self._rehearsal.config.catalog
            written = as_read_back(catalog, instance.type, write.properties)
            instance.settle(outcome.resource.id, written)
            operation.warnings += outcome.warnings
            operation.outputs = dict(outcome.outputs or {})

    def _fail(self, operation: Operation, assessment: Assessment) -> None:
        operation.status, operation.error = OperationStatus.FAILED, assessment.error
        self.record.error = self.record.error or assessment.error
        self._findings += assessment.findings

    def _fail_whole(self, code: str, message: str) -> None:
        self.record.error = self.record.error or ErrorDetail(code, message)
        self._findings.append(Finding(code, Severity.ERROR, message, 0, 0))


def _our_fault(fault: Exception) -> str:
    return f"bicepvm failed here ({describe_fault(fault)}). Please report this."
