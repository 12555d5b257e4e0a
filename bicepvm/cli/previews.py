"""The what-ifs of one or several tenants. Several are made side by side, and fail one by one."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import TypeVar

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_request import OutdatedPlanError, Request, prepare_with_prompts, verify
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.several import Result
from bicepvm.cli.tenants import open_tenant
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.protocols import Deployments
from bicepvm.deploy.reports import WhatIf
from bicepvm.deploy.tenant import SANDBOX_LABEL, Identity
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError, TemplateError
from bicepvm.library.rest_api import deployments_of
from bicepvm.project.files import shown_path

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")
_MOST_AT_ONCE = 32


def side_by_side(work: Callable[[_Item], _Answer], items: list[_Item]) -> list[_Answer]:
    """The answers, in the order of the items."""
    if len(items) < 2:
        return [work(each) for each in items]
    # Its threads are daemons, where an executor's would hold up Ctrl-C until their requests end.
    from multiprocessing.pool import ThreadPool

    with ThreadPool(min(len(items), _MOST_AT_ONCE)) as pool:
        return pool.map(work, items, chunksize=1)


class Preview:
    """One tenant's what-if, or the `error` that kept it from being made.

    Each attribute is set by its step: `connect`, `prepare` and `look`, in that order.
    """

    deployments: Deployments
    identity: Identity
    prepared: Prepared
    whatif: WhatIf

    def __init__(self, request: Request, options: Options, open_tenants: ExitStack) -> None:
        self.request = request
        self._options = options
        self._open_tenants = open_tenants
        self.error: BicepvmError | None = None
        self._is_connected = False
        environment = request.tenant.environment
        self.label = environment.url or SANDBOX_LABEL + shown_path(environment.sandbox or "")

    def connect(self) -> None:
        choice = self.request.tenant
        tenant = open_tenant(choice, self._options)
        self._open_tenants.callback(tenant.close)
        self.identity = tenant.identify()
        self.deployments = deployments_of(tenant, choice.config.catalog)
        self._is_connected = True

    def prepare(self) -> None:
        self.prepared = prepare_with_prompts(self.request, self._options, self.identity)

    def look(self) -> None:
        """Make the what-if. Raises `OutdatedPlanError` if it is not that of the saved plan."""
        to_deploy = self._options.command == "deploy"
        self.whatif = self.deployments.whatif(self.prepared, to_deploy=to_deploy)
        if self.request.plan is not None:
            verify(self.request.plan, self.prepared, self.whatif, self.request)

    def attempt(self, step: Callable[["Preview"], None]) -> None:
        """Take a step unless an earlier one has failed, and keep its error."""
        if self.error is None:
            try:
                step(self)
            except BicepvmError as error:
                self.error = error

    @property
    def result(self) -> Result:
        if self.error is None:
            return Result(self.request.environment, self.whatif)
        why = (
            "The saved plan no longer holds. " if isinstance(self.error, OutdatedPlanError) else ""
        )
        nothing = WhatIf(tenant=self.label, diagnostics=[], changes=[])
        return Result(self.request.environment, nothing, f"{why}{self.error}")

    @property
    def exit_code(self) -> int:
        if self.error is None:
            return exit_code_of(self.whatif.diagnostics)
        is_ours = isinstance(self.error, InputError | TemplateError | OutdatedPlanError)
        return exit_codes.FAILED if is_ours and self._is_connected else exit_codes.UNREACHABLE


def preview_one(request: Request, options: Options, open_tenants: ExitStack) -> Preview:
    """Raises the error, if there is one."""
    preview = Preview(request, options, open_tenants)
    preview.connect()
    preview.prepare()
    preview.look()
    return preview


def preview_several(
    requests: Iterable[Request], options: Options, open_tenants: ExitStack
) -> list[Preview]:
    previews = [Preview(each, options, open_tenants) for each in requests]
    side_by_side(lambda each: each.attempt(Preview.connect), previews)
    # In turn, as it may ask for values.
    for each in previews:
        each.attempt(Preview.prepare)
    errors = [each.error for each in previews]
    if isinstance(errors[0], InputError) and len(set(map(str, errors))) == 1:
        # It is the command's mistake, and not a tenant's.
        raise errors[0]
    side_by_side(lambda each: each.attempt(Preview.look), previews)
    return previews
