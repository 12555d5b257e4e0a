"""What `whatif` and `deploy` share: a template prepared as the options and a saved plan say."""

import os
from collections.abc import Mapping

from bicepvm.analysis.template import Template
from bicepvm.catalog.pickers import PICKERS
from bicepvm.catalog.resource_types import require_type
from bicepvm.cli.arguments import Options
from bicepvm.cli.prompts import ask_for_missing, can_ask
from bicepvm.cli.rewriting import write_whole
from bicepvm.cli.tenants import config_for, environment_named, open_tenant, prepare_for
from bicepvm.deploy.access.permissions import may_read
from bicepvm.deploy.plans.file_format import FORMAT, encode, read_plan
from bicepvm.deploy.plans.plan import Plan, differences, early_differences, plan_of, restored
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.protocols import Deployments
from bicepvm.deploy.reports import WhatIf
from bicepvm.deploy.selection import select
from bicepvm.deploy.tenant import OperationError, TenantError
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError, has_errors
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.supplied import Supplied
from bicepvm.project.discovery import STANDARD_INPUT


class OutdatedPlanError(BicepvmError):
    def __init__(self, tenant: str, found: list[str]) -> None:
        super().__init__(" ".join(found))
        self.tenant = tenant
        self.differences = found


def adopt_plan(options: Options) -> Plan | None:
    """Reads `--plan`, and fills in the options that it stands for."""
    if options.plan is None:
        if options.file is None:
            raise InputError("Name the template to deploy, or a saved plan with --plan.")
        return None
    plan = read_plan(options.plan)
    for key, saved in (("only", plan.only), ("exclude", plan.exclude)):
        if getattr(options, key) and set(getattr(options, key)) != set(saved):
            raise InputError(f"The plan was made with another --{key}. Leave the option out.")
    options.only, options.exclude = plan.only, plan.exclude
    options.file, options.name = options.file or plan.file, options.name or plan.name
    return plan


def refuse_selection_on_server(options: Options) -> None:
    if not (options.only or options.exclude):
        return
    engine = options.engine
    if engine is None and options.env is not None:
        engine = environment_named(config_for(options), options.env).engine
    if engine == "server":
        raise InputError(
            "--only and --exclude do not work with the server engine, which sends the whole "
            "template. Use --engine client."
        )


def prepare_as_asked(
    deployments: Deployments, options: Options, plan: Plan | None = None
) -> Prepared:
    def complete(template: Template, given: Mapping[str, Supplied]) -> dict[str, Supplied]:
        more: dict[str, Supplied] = {}
        if plan is not None:
            tenant = deployments.identify()
            if found := list(early_differences(plan, tenant, template.source)):
                raise OutdatedPlanError(tenant.label, found)
            more = restored(plan, template, given)
        if can_ask() and options.file != STANDARD_INPUT and not has_errors(template.findings):
            more |= ask_for_missing(template, {**given, **more}, lambda k: _names(options, k))
        return more

    prepared = prepare_for(deployments, options, complete=complete)
    return select(prepared, options.only, options.exclude)


def _names(options: Options, picker: str) -> list[str] | str:
    tail = next((tail for tail, each in PICKERS.items() if each == picker), None)
    if tail is None:
        return []
    resource_type = require_type(tail)
    try:
        with open_tenant(options) as tenant:
            if not may_read(tenant.identify(), resource_type):
                return f"Your role may not list the tenant's {tail}. Type the name."
            names = [each.address.name for each in tenant.find_all(resource_type)]
    except (TenantError, OperationError) as error:
        return f"The tenant's {tail} cannot be listed, so type the name. {error}"
    shown = sorted({each for each in names if isinstance(each, str)})
    return shown or f"The tenant has no {resource_type.noun} yet."


def _plan_now(prepared: Prepared, whatif: WhatIf, options: Options) -> Plan:
    return plan_of(prepared, whatif, file=options.file, only=options.only, exclude=options.exclude)


def verify(plan: Plan, prepared: Prepared, whatif: WhatIf, options: Options) -> None:
    """Raises `OutdatedPlanError`. A template that is refused is left to be refused as usual."""
    if prepared.rehearsal is None or (whatif.blocks_start and not whatif.changes):
        return
    errors = [each for each in whatif.diagnostics if each.severity is Severity.ERROR]
    found = [
        *differences(plan, _plan_now(prepared, whatif, options)),
        *(f"It would now fail: {each}" for each in errors),
    ]
    if found:
        raise OutdatedPlanError(whatif.tenant, found)


def refuse_to_overwrite(path: str) -> None:
    """A slip such as `--out main.bicep` must not cost a file."""
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise InputError(f"{path} is not a regular file. Give --out a file's name.")
    try:
        with open(path, "rb") as file:
            head = file.read(100)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if head and f'"{FORMAT}"'.encode() not in head:
        raise InputError(f"{path} is not a plan, so it is not replaced. Give --out another name.")


def save_plan(prepared: Prepared, whatif: WhatIf, options: Options) -> None:
    write_whole(options.out, encode(_plan_now(prepared, whatif, options)))
