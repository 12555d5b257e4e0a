"""Follows a deployment that runs in another process, by asking after it until it has ended."""

import time
from collections.abc import Callable

from bicepvm.deploy.protocols import Deployments, ForbiddenError, NoSuchDeploymentError, Observer
from bicepvm.deploy.reports import ChangeKind, Deployment, DeploymentStatus, OperationStatus
from bicepvm.deploy.tenant import TenantError

FIRST_PAUSE = 0.02
LONGEST_PAUSE = 1.0
# Each of these polls has had its own retries.
FAILED_POLLS = 5


class LostDeploymentError(TenantError):
    """A deployment that may still be running. The message says how to find it again."""


def follow(
    deployments: Deployments,
    deployment: Deployment,
    *,
    observe: Observer | None = None,
    is_canceled: Callable[[], bool] | None = None,
) -> Deployment:
    """Wait for a deployment, and return it as it ended. Raises `LostDeploymentError`."""
    deployment_id = deployment.id
    assert deployment_id is not None
    progress, pause, failures, has_canceled = _Progress(observe), FIRST_PAUSE, 0, False
    progress.report(deployment)
    while deployment.status is DeploymentStatus.RUNNING:
        must_cancel = not has_canceled and is_canceled is not None and is_canceled()
        try:
            if must_cancel:
                deployment = deployments.cancel(deployment_id)
                has_canceled = True
            else:
                time.sleep(pause)
                deployment = deployments.get(deployment_id)
        except (ForbiddenError, NoSuchDeploymentError) as error:
            raise _lost(deployment_id, error, must_cancel=must_cancel) from None
        except TenantError as error:
            failures += 1
            if failures == FAILED_POLLS:
                raise _lost(deployment_id, error, must_cancel=must_cancel) from None
        else:
            failures = 0
            progress.report(deployment)
        pause = min(pause * 1.5, LONGEST_PAUSE)
    return deployment


def _lost(deployment_id: str, cause: Exception, *, must_cancel: bool) -> LostDeploymentError:
    doing, command = "followed", f"show {deployment_id} --follow"
    if must_cancel:
        doing, command = "canceled", f"cancel {deployment_id}"
    return LostDeploymentError(
        f"The deployment was started and may still be running, but cannot be {doing}. {cause} "
        f"To try again, run this with the same tenant options: bicepvm deployments {command}"
    )


class _Progress:
    """Tells of each operation's start and end once, however often they are seen."""

    def __init__(self, observe: Observer | None) -> None:
        self._observe = observe
        self._told: dict[str, OperationStatus] = {}
        self._one_time: dict[str, dict[str, str]] = {}

    def report(self, deployment: Deployment) -> None:
        is_reached = True
        for operation in deployment.operations:
            symbol, status = operation.symbol, operation.status
            # A server may give these in one answer only.
            operation.outputs = operation.outputs or self._one_time.get(symbol, {})
            self._one_time[symbol] = operation.outputs
            is_ignored = operation.change is ChangeKind.IGNORED and is_reached
            has_run = status is not OperationStatus.PENDING and (
                status is not OperationStatus.SKIPPED or (is_ignored and operation.error is None)
            )
            is_reached = is_reached and has_run and status is not OperationStatus.FAILED
            if has_run and self._told.get(symbol) in (None, OperationStatus.RUNNING):
                if self._observe is not None and self._told.get(symbol) is not status:
                    self._observe(operation)
                self._told[symbol] = status
