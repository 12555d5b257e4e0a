"""`bicepvm drift`: compare environments with their templates."""

import shutil
from contextlib import suppress
from functools import partial

from bicepvm.binding import symbols
from bicepvm.check.codes import config_finder
from bicepvm.check.projects import load_template
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.deploy_request import Request, prepare_request
from bicepvm.cli.output import Output
from bicepvm.cli.previews import side_by_side
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.drift import drift_lines, drift_markdown
from bicepvm.cli.tenants import TenantChoice, choose_environments, choose_tenant, open_tenant
from bicepvm.deploy.drift import Drift, find_drift
from bicepvm.deploy.reports import JSON_VERSION
from bicepvm.deploy.tenant import TenantError
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.library.rest_api import deployments_of, tenant_of
from bicepvm.project.discovery import STANDARD_INPUT
from bicepvm.project.files import read_source
from bicepvm.project.template_files import TemplateFiles

_NARROWEST = 60


def run(options: Options, output: Output) -> int:
    configs = config_finder()
    templates = [TemplateFiles(each, configs) for each in dict.fromkeys(options.paths)]
    if options.name and len(templates) > 1:
        raise InputError("--name is for one template. Leave it out.")
    choices = _choose_tenants(templates[0], options)
    if STANDARD_INPUT in options.paths and len(choices) * len(templates) > 1:
        raise InputError("Several environments or templates need files. Name the template.")
    declared = _parameter_names(templates) if len(templates) > 1 else frozenset()
    drifts = side_by_side(partial(_drift, templates, declared, options), choices)
    if options.format == "json":
        output.json({"version": JSON_VERSION, "environments": [e.to_json() for e in drifts]})
    elif options.format == "markdown":
        output.raw(drift_markdown(drifts, choices[0].arguments))
    else:
        width = max(shutil.get_terminal_size((100, 0)).columns, _NARROWEST)
        output.lines(drift_lines(drifts, choices[0].arguments, width))
    return exit_codes.worst([_exit_code(each, options) for each in drifts])


def _exit_code(drift: Drift, options: Options) -> int:
    if drift.whatif is None:
        return exit_codes.UNREACHABLE
    is_pending = options.detailed_exitcode and (drift.has_drifted or drift.whatif.caveats)
    return exit_code_of(drift.whatif.diagnostics) or (
        exit_codes.CHANGES_PENDING if is_pending else 0
    )


def _choose_tenants(files: TemplateFiles, options: Options) -> list[TenantChoice]:
    """The environments that are named, or all of them; or else one URL or sandbox."""
    config = files.tenant_config()
    has_environments = options.envs or options.all_envs or config.environments
    if options.url is not None or options.sandbox or not has_environments:
        return [choose_tenant(options, files)]
    return choose_environments(options.envs, config)


def _parameter_names(templates: list[TemplateFiles]) -> frozenset[str]:
    names: set[str] = set()
    for each in templates:
        # A template that is refused is reported with its environment.
        with suppress(TemplateError):
            bindings = load_template(read_source(each.template_path), each.config).bindings
            names |= {parameter.name for parameter in bindings.of_kind(symbols.PARAMETER)}
    return frozenset(names)


def _drift(
    templates: list[TemplateFiles], declared: frozenset[str], options: Options, choice: TenantChoice
) -> Drift:
    """Compare one tenant. An environment that cannot be read does not hide the others."""
    environment, catalog = choice.environment, choice.config.catalog
    name = environment.name or "tenant"
    try:
        tenant = open_tenant(choice, options)
    except (InputError, TenantError) as error:
        if not environment.name:
            raise
        return Drift(name, error=str(error))
    with tenant:
        try:
            identity, prepared = tenant.identify(), []
            for files in templates:
                request = Request(
                    files, choice, options.name, is_read_only=True, for_others=declared
                )
                each = prepare_request(request, options, identity)
                # Over a URL a secret cannot be compared, and would always count as drift.
                prepared.append(each._replace(keep_secrets=environment.url is not None))
            owners = deployments_of(tenant, catalog).owners()
            return find_drift(name, prepared, tenant_of(tenant, catalog), owners)
        except TenantError as error:
            return Drift(name, error=str(error))
