"""What `whatif`, `deploy` and `drift` share: a template prepared as the options and a plan say."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bicepvm.analysis.template import Template
from bicepvm.catalog.pickers import PICKERS
from bicepvm.catalog.resource_types import require_type
from bicepvm.check.codes import config_finder
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources, read_standard_input
from bicepvm.cli.prompts import ask_for_missing, can_ask
from bicepvm.cli.tenants import TenantChoice, choose_tenant, open_tenant, shown_path
from bicepvm.cli.user_files import read_start
from bicepvm.deploy.access.permissions import may_read
from bicepvm.deploy.plans.file_format import FORMAT
from bicepvm.deploy.plans.plan import (
    Plan,
    differences,
    early_differences,
    masked_as_now,
    plan_of,
    restored,
)
from bicepvm.deploy.prepared import Completion, Prepared, prepare, prepare_file
from bicepvm.deploy.reports import WhatIf
from bicepvm.deploy.selection import select
from bicepvm.deploy.tenant import Identity, OperationError, TenantError
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError, has_errors
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.supplied import Supplied
from bicepvm.library.rest_api import tenant_of
from bicepvm.project.discovery import STANDARD_INPUT, refuse_json
from bicepvm.project.template_files import TemplateFiles


class OutdatedPlanError(BicepvmError):
    """A saved plan no longer describes what a deployment would do."""

    def __init__(self, tenant: str, found: list[str]) -> None:
        super().__init__(" ".join(found))
        self.tenant = tenant
        self.differences = found


class Request(NamedTuple):
    """What to deploy and where, as the options and a saved plan say together."""

    files: TemplateFiles
    tenant: TenantChoice
    name: str | None
    only: Sequence[str] = ()
    exclude: Sequence[str] = ()
    plan: Plan | None = None

    def current_plan(self, prepared: Prepared, whatif: WhatIf) -> Plan:
        """The plan as it would be saved now."""
        only, exclude = list(self.only), list(self.exclude)
        return plan_of(prepared, whatif, file=self.files.path, only=only, exclude=exclude)


def read_request(options: Options, plan: Plan | None = None) -> Request:
    """The request of `whatif` or `deploy`. A plan stands in for the options that are left out."""
    path, name, only, exclude = options.file, options.name, options.only, options.exclude
    if plan is not None:
        for flag, given, saved in (("only", only, plan.only), ("exclude", exclude, plan.exclude)):
            if given and set(given) != set(saved):
                raise InputError(f"The plan was made with another --{flag}. Leave the option out.")
        path, name = path or plan.file, name or plan.name
        only, exclude = plan.only, plan.exclude
    if path is None:
        raise InputError("Name the template to deploy, or a saved plan with --plan.")
    files = TemplateFiles(path, config_finder())
    tenant = choose_tenant(options, files)
    if (only or exclude) and (options.engine or tenant.environment.engine) == "server":
        raise InputError(
            "--only and --exclude do not work with the server engine, which sends the whole "
            "template. Use --engine client."
        )
    return Request(files, tenant, name, only, exclude, plan)


def prepare_request(
    request: Request, options: Options, identity: Identity, complete: Completion | None = None
) -> Prepared:
    """Read the template and bind its parameters. The options' values win over the environment's."""
    files, name = request.files, request.name
    refuse_json(files.path)
    configured = map(shown_path, request.tenant.environment.parameter_files)
    sources = parameter_sources(options)._replace(files=[*configured, *options.params])
    if files.path != STANDARD_INPUT:
        return prepare_file(files, sources, identity, name, complete)
    source = read_standard_input()
    return prepare(source, sources, files.config, identity, name or "stdin", complete)


def prepare_with_prompts(request: Request, options: Options, identity: Identity) -> Prepared:
    """Prepare the selected resources, with missing values from the plan or from the terminal."""

    def complete(template: Template, given: Mapping[str, Supplied]) -> dict[str, Supplied]:
        more: dict[str, Supplied] = {}
        if request.plan is not None:
            config = request.files.config
            if found := list(early_differences(request.plan, identity, template, given, config)):
                raise OutdatedPlanError(identity.label, found)
            more = restored(request.plan, template, given)
        if can_ask() and request.files.path != STANDARD_INPUT and not has_errors(template.findings):
            picker = partial(_picker_names, request.tenant, options)
            more |= ask_for_missing(template, {**given, **more}, picker)
        return more

    prepared = prepare_request(request, options, identity, complete)
    prepared = prepared._replace(keep_secrets=options.keep_secrets)
    return select(prepared, request.only, request.exclude)


def _picker_names(choice: TenantChoice, options: Options, picker: str) -> list[str] | str:
    """The names that the tenant has for a parameter's `picker`, or why there are none."""
    type_name = next((name for name, each in PICKERS.items() if each == picker), None)
    if type_name is None:
        return []
    resource_type = require_type(type_name)
    try:
        with open_tenant(choice, options) as opened:
            tenant = tenant_of(opened, choice.config.catalog)
            if not may_read(tenant.identify(), resource_type):
                return f"Your role may not list the tenant's {type_name}. Type the name."
            names = [each.address.name for each in tenant.find_all(resource_type)]
    except (TenantError, OperationError) as error:
        return f"The tenant's {type_name} cannot be listed, so type the name. {error}"
    shown = sorted({each for each in names if isinstance(each, str)})
    return shown or f"The tenant has no {resource_type.noun} yet."


def verify(plan: Plan, prepared: Prepared, whatif: WhatIf, request: Request) -> None:
    """Raise `OutdatedPlanError` if the plan no longer holds. A refused template passes here."""
    if prepared.rehearsal is None or (whatif.blocks_start and not whatif.changes):
        return
    errors = [each for each in whatif.diagnostics if each.severity is Severity.ERROR]
    found = [
        *differences(
            masked_as_now(plan, prepared.rehearsal), request.current_plan(prepared, whatif)
        ),
        *(f"It would now fail: {each}" for each in errors),
    ]
    if found:
        raise OutdatedPlanError(whatif.tenant, found)


def refuse_to_overwrite(path: str) -> None:
    """Refuse to save a plan over any other file: `--out main.bicep` must not cost a template."""
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise InputError(f"{path} is not a regular file. Give --out a file's name.")
    head = read_start(path, 100)
    if head and f'"{FORMAT}"'.encode() not in head:
        raise InputError(f"{path} is not a plan, so it is not replaced. Give --out another name.")
