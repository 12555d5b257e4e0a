"""One emulated Azure: its state, its provider, and the deployments on them."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from uuid import uuid4

from bicepvm import limits
from bicepvm.arm.deploy.links import Links
from bicepvm.arm.deploy.plan import Plan, Preparation, within_budget
from bicepvm.arm.deploy.request import Request, read_request
from bicepvm.arm.deploy.run import Deployed, Execution, Outcome, RunContext
from bicepvm.arm.errors import ArmError, own_fault
from bicepvm.arm.ids import Address, Scope
from bicepvm.arm.storage.history import History, Slot
from bicepvm.arm.storage.provider import Provider
from bicepvm.arm.storage.state import State
from bicepvm.model.plain import to_plain
from bicepvm.model.values import Object

_log = logging.getLogger(__name__)


class Service:
    """The emulator. Its methods raise `ArmError`, or `TenantError` for an unusable state file."""

    def __init__(
        self, path: str | None = None, *, allowed_hosts: Collection[str] = (), delay: float = 0
    ) -> None:
        self.state = State(path)
        self.provider, self.history = Provider(self.state, delay), History(self.state)
        self._allowed_hosts = allowed_hosts

    def prepare(self, scope: Scope, name: str, tenant_id: str, body: Object) -> Plan:
        self.provider.require_group(scope)
        preparation = self.preparation()
        request = read_request(Slot(scope, name, tenant_id), body, preparation.links)
        return self.plan(request, preparation)

    def preparation(self) -> Preparation:
        return Preparation(self.provider, self.history, Links(self._allowed_hosts))

    def plan(self, request: Request, preparation: Preparation) -> Plan:
        self.history.check_location(request.slot, to_plain(request.location))
        try:
            with within_budget():
                return Plan(request, preparation)
        except ArmError as error:
            error.reword(preparation.work.masker.text)
            raise

    def accept(
        self,
        plan: Plan,
        observe: Callable[[Outcome], None] = lambda step: None,
        is_interrupted: Callable[[], bool] = lambda: False,
    ) -> Execution:
        """Record the deployment as accepted. The result must be given to `execute` or `start`."""
        run_id = str(uuid4())
        deadline = time.monotonic() + limits.DEPLOYMENT_SECONDS
        self.history.hold(run_id)
        try:
            shared = RunContext(Deployed(plan), observe, is_interrupted, run_id, deadline)
            return Execution(plan, shared)
        except BaseException:
            self.history.release(run_id)
            raise

    def execute(self, run: Execution) -> None:
        try:
            run.execute()
        finally:
            self.history.release(run.correlation_id)

    def start(self, run: Execution) -> None:
        """Executes it in the background."""

        def execute() -> None:
            try:
                self.execute(run)
            except Exception as fault:
                # Its end could not be recorded, so it will read as interrupted.
                _log.error("error: %s", own_fault(fault).message)

        threading.Thread(target=execute, daemon=True).start()

    def delete(self, address: Address) -> bool:
        with self.state.transaction():
            if address.is_group:
                self.history.delete_all_in(address.scope)
            return self.provider.delete(address)
