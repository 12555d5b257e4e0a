"""Runs a deployment: one resource at a time, in dependency order, up to the first failure."""

import uuid
from collections.abc import Callable

from bicepvm.check.checking import describe_fault
from bicepvm.check.rehearsal import Rehearsal
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.assessor import Assessor
from bicepvm.deploy.desired import as_read_back
from bicepvm.deploy.prepared import Prepared, new_evaluator
from bicepvm.deploy.reports import (
    ChangeKind,
    Deployment,
    DeploymentStatus,
    ErrorDetail,
    Operation,
    OperationStatus,
)
from bicepvm.deploy.tenant import OperationError, Tenant, TenantError
from bicepvm.deploy.whatif import Forecast, evaluate_outputs, forecast, shown_name, with_findings
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.finding import Finding, Severity
from bicepvm.evaluate.instances import Expansion, Instance

# Called when an operation starts, and again when it ends.
Observer = Callable[[Operation], None]


def run_deployment(
    prepared: Prepared,
    tenant: Tenant,
    observe: Observer = lambda operation: None,
    lookups: Forecast | None = None,
) -> Deployment:
    """`lookups`: a forecast made just now, which saves making them again."""
    deployment = Deployment(
        id=None,
        name=prepared.name,
        tenant=prepared.tenant.label,
        status=DeploymentStatus.REFUSED,
        diagnostics=prepared.diagnostics,
    )
    if prepared.rehearsal is None:
        first = next(each for each in prepared.diagnostics if each.severity is Severity.ERROR)
        deployment.error = ErrorDetail(operation_codes.TEMPLATE_INVALID.id, str(first))
    else:
        lookups = lookups or forecast(prepared, tenant)
        _Run(deployment, prepared.rehearsal, tenant, observe).run(lookups)
    return deployment


class _Run:
    def __init__(
        self, deployment: Deployment, rehearsal: Rehearsal, tenant: Tenant, observe: Observer
    ) -> None:
        self._deployment = deployment
        self._rehearsal = rehearsal
        self._tenant = tenant
        self._observe = observe
        self._findings: list[Finding] = []

    def run(self, lookups: Forecast) -> None:
        deployment = self._deployment
        deployment.id, deployment.status = str(uuid.uuid4()), DeploymentStatus.RUNNING
        deployment.operations = [
            Operation(symbol=each.symbol, type=each.type, name=each.name, change=each.change)
            for each in lookups.whatif.changes
        ]
        for assessment, operation in zip(lookups.assessments, deployment.operations, strict=True):
            if assessment.blocks_start:
                self._fail(operation, assessment)
                self._observe(operation)
        if deployment.error is None:
            self._deploy_each()
        for operation in deployment.operations:
            if operation.status is OperationStatus.PENDING:
                operation.status = OperationStatus.SKIPPED
        deployment.status = (
            DeploymentStatus.FAILED if deployment.error else DeploymentStatus.SUCCEEDED
        )
        deployment.diagnostics = with_findings(
            deployment.diagnostics, self._findings, self._rehearsal
        )

    def _deploy_each(self) -> None:
        deployment = self._deployment
        evaluator, assessor = (
            new_evaluator(self._rehearsal),
            Assessor(self._rehearsal, self._tenant, is_running=True),
        )
        instances = Expansion(evaluator, name_ignored=True)
        for instance, operation in zip(instances, deployment.operations, strict=True):
            operation.status = OperationStatus.RUNNING
            self._observe(operation)
            self._deploy(assessor, instance, operation)
            self._observe(operation)
            if deployment.error is not None:
                return
        deployment.outputs, self._findings = evaluate_outputs(evaluator)
        if self._findings:
            deployment.error = ErrorDetail(self._findings[0].code, self._findings[0].message)

    def _deploy(self, assessor: Assessor, instance: Instance, operation: Operation) -> None:
        assessment = Assessment(instance, operation.change)
        place = instance.symbol.node
        try:
            assessment = assessor.assess(instance)
            if assessment.change is not ChangeKind.UNKNOWN:
                operation.change = assessment.change
            if assessment.error is None:
                self._apply(assessment, operation)
        except OperationError as error:
            assessment.fail(error.code, error.message, place)
        except TenantError as error:
            assessment.fail(operation_codes.OPERATION_FAILED.id, str(error), place)
        except Exception as fault:
            message = f"bicepvm failed here ({describe_fault(fault)}). Please report this."
            assessment.fail(operation_codes.INTERNAL_ERROR.id, message, place)
        operation.name = shown_name(instance)
        operation.id = assessment.current.id if assessment.current else None
        if assessment.error is not None:
            self._fail(operation, assessment)

    def _apply(self, assessment: Assessment, operation: Operation) -> None:
        instance, write = assessment.instance, assessment.write
        # With every earlier resource deployed, nothing is left to be unknown.
        assert assessment.change is not ChangeKind.UNKNOWN
        operation.warnings = list(assessment.warnings)
        if write is not None:
            outcome = (
                self._tenant.run(write) if instance.type.is_action else self._tenant.write(write)
            )
            assessment.current = outcome.resource
            instance.settle(outcome.resource.id, as_read_back(instance.type, write.properties))
            operation.warnings += outcome.warnings
            operation.outputs = dict(outcome.outputs or {})
        is_ignored = assessment.change is ChangeKind.IGNORED
        operation.status = OperationStatus.SKIPPED if is_ignored else OperationStatus.SUCCEEDED

    def _fail(self, operation: Operation, assessment: Assessment) -> None:
        operation.status, operation.error = OperationStatus.FAILED, assessment.error
        self._deployment.error = self._deployment.error or assessment.error
        self._findings += assessment.findings
