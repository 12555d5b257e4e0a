"""What the command line needs of an engine: to preview, run and look up whole templates."""

from collections.abc import Callable
from typing import Protocol

from bicepvm.deploy.history.records import Owners, Record
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.reports import Deployment, Operation, WhatIf
from bicepvm.deploy.tenant import Identity
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError

# Called when an operation starts, and again when it ends.
Observer = Callable[[Operation], None]


class NoSuchDeploymentError(InputError):
    """No deployment, or more than one, has the id."""


class ForbiddenError(BicepvmError):
    """The caller lacks a permission to see or cancel deployments."""


class Deployments(Protocol):
    """Our own engine, or a server's. Any method may raise `TenantError`."""

    def identify(self) -> Identity: ...

    def whatif(self, prepared: Prepared, *, to_deploy: bool = False) -> WhatIf:
        """Preview it. `to_deploy`: ask for the permissions to write too."""

    def deploy(
        self,
        prepared: Prepared,
        *,
        observe: Observer | None = None,
        is_canceled: Callable[[], bool] | None = None,
        previewed: WhatIf | None = None,
    ) -> Deployment:
        """Wait for its end. `previewed`: a what-if made just now, whose lookups may be used."""

    def start(self, prepared: Prepared) -> Deployment:
        """Run it in the background. The answer is refused, or has an id to `get`."""

    def owners(self) -> Owners:
        """The deployment that last had each resource."""

    def get(self, deployment_id: str) -> Record:
        """The start of an id will do. Raises `NoSuchDeploymentError` and `ForbiddenError`."""

    def list(self, limit: int | None = None) -> list[Record]:
        """The newest first, without their inputs."""

    def cancel(self, deployment_id: str) -> Record:
        """Ask it to stop after its running resource. One that has ended stays as it is."""
