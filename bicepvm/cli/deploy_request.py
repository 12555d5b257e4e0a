"""What `whatif`, `deploy` and `drift` share: a template prepared as the options and a plan say."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bicepvm.analysis.template import Template
from bicepvm.catalog.pickers import PICKERS
from bicepvm.catalog.resource_types import require_type
from bicepvm.check.codes import config_finder
from bicepvm.check.environments import check_file_owners, sources_for
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources, read_standard_input
from bicepvm.cli.plan_files import Plans, plan_for, read_plans
from bicepvm.cli.prompts import ask_for, can_ask
from bicepvm.cli.tenants import (
    TenantChoice,
    choose_environments,
    choose_tenant,
    engine_of,
    open_tenant,
)
from bicepvm.deploy.access.permissions import may_read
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
from bicepvm.deploy.review.since import earlier_version
from bicepvm.deploy.selection import select
from bicepvm.deploy.tenant import Identity, OperationError, TenantError
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError, has_errors
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.parameters import Missing
from bicepvm.evaluate.supplied import Supplied
from bicepvm.library.rest_api import tenant_of
from bicepvm.model import types
from bicepvm.parameters.sources import missing_parameters
from bicepvm.project.discovery import STANDARD_INPUT, refuse_json
from bicepvm.project.git import Revision
from bicepvm.project.template_files import TemplateFiles


class OutdatedPlanError(BicepvmError):
    """A saved plan no longer describes what a deployment would do."""

    def __init__(self, tenant: str, found: list[str]) -> None:
        super().__init__(" ".join(found))
        self.tenant = tenant
        self.differences = found


class Request(NamedTuple):
    """What to deploy and where, as the options and a saved plan say together.

    `since` is the commit of `--since`. `is_read_only`: secure parameters may stay unset.
    `for_others` are the parameters of the other templates of the same command.
    """

    files: TemplateFiles
    tenant: TenantChoice
    name: str | None
    only: Sequence[str] = ()
    exclude: Sequence[str] = ()
    plan: Plan | None = None
    since: Revision | None = None
    is_read_only: bool = False
    for_others: frozenset[str] = frozenset()

    @property
    def environment(self) -> str:
        return self.tenant.environment.name

    def current_plan(self, prepared: Prepared, whatif: WhatIf) -> Plan:
        """The plan as it would be saved now."""
        only, exclude = list(self.only), list(self.exclude)
        return plan_of(prepared, whatif, file=self.files.path, only=only, exclude=exclude)


def is_for_several(options: Options) -> bool:
    """Whether to report as for several tenants, even if the options come down to one."""
    plan = getattr(options, "plan", None)
    is_every_plan = plan is not None and os.path.isdir(plan) and not options.envs
    return bool(options.all_envs or len(options.envs) > 1 or is_every_plan)


def read_requests(options: Options) -> list[Request]:
    """The requests of `whatif` or `deploy`, one for each tenant, in order."""
    plans = read_plans(getattr(options, "plan", None), is_for_several=is_for_several(options))
    path = options.file or next((each.file for each in plans.values()), None)
    if path is None:
        raise InputError("Name the template to deploy, or a saved plan with --plan.")
    if path == STANDARD_INPUT and (options.since is not None or is_for_several(options)):
        raise InputError("--since and several environments need a file. Name the template.")
    files = TemplateFiles(path, config_finder())
    since = None if options.since is None else Revision(options.since, path)
    is_read_only = options.command == "whatif" and options.keep_secrets
    requests = []
    for tenant in _choose_tenants(options, files, plans):
        request = Request(files, tenant, options.name, options.only, options.exclude)
        if plans:
            request = _with_plan(request, plan_for(tenant.environment.name, plans, options.plan))
        if (request.only or request.exclude) and engine_of(tenant, options) == "server":
            raise InputError(
                "--only and --exclude do not work with the server engine, which sends the whole "
                "template. Use --engine client."
            )
        requests.append(request._replace(since=since, is_read_only=is_read_only))
    return requests


def _choose_tenants(options: Options, files: TemplateFiles, plans: Plans) -> list[TenantChoice]:
    if options.envs or options.all_envs:
        return choose_environments(options.envs, files.tenant_config())
    if not is_for_several(options):
        return [choose_tenant(options, files)]
    if options.url is not None or options.sandbox:
        raise InputError("A folder of plans is for environments. Leave out --url and --sandbox.")
    config = files.tenant_config()
    planned = choose_environments([name for name in plans if name is not None], config)
    return sorted(planned, key=lambda each: config.environments.index(each.environment))


def _with_plan(request: Request, plan: Plan) -> Request:
    """A plan stands in for the options that are left out."""
    selections = ("only", request.only, plan.only), ("exclude", request.exclude, plan.exclude)
    for flag, given, saved in selections:
        if given and set(given) != set(saved):
            raise InputError(f"The plan was made with another --{flag}. Leave the option out.")
    name = request.name or plan.name
    return request._replace(name=name, only=plan.only, exclude=plan.exclude, plan=plan)


def prepare_request(
    request: Request, options: Options, identity: Identity, complete: Completion | None = None
) -> Prepared:
    """Read the template and bind its parameters. The options' values win over the environment's."""
    files, name = request.files, request.name
    environment, config = request.tenant
    refuse_json(files.path)
    given = parameter_sources(options)._replace(for_others=request.for_others)
    sources = sources_for(environment, given)
    missing = Missing.READ_ONLY if request.is_read_only else Missing.ERROR
    if files.path == STANDARD_INPUT:
        source, name = read_standard_input(), name or "stdin"
        prepared = prepare(source, sources, files.config, identity, name, complete, missing)
    else:
        prepared = prepare_file(files, sources, identity, name, complete, missing)
    if request.since is not None:
        prepared = prepared._replace(
            earlier=earlier_version(request.since, files, sources, prepared)
        )
    foreign = check_file_owners([*files.parameter_files, *options.params], environment, config)
    rehearsal = None if has_errors(foreign) else prepared.rehearsal
    return prepared._replace(diagnostics=[*foreign, *prepared.diagnostics], rehearsal=rehearsal)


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
            wanted = missing_parameters(template.bindings, {**given, **more})
            if request.is_read_only:
                wanted = [each for each in wanted if not types.holds_secure(each.type)]
            more |= ask_for(wanted, template, picker, request.environment)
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
