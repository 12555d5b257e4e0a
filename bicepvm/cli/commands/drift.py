"""`bicepvm drift`: compare environments with a template."""

from bicepvm.check.codes import config_finder
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.planning import Request, prepare_request
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.drift import drift_lines
from bicepvm.cli.tenants import TenantChoice, choose_tenant, open_tenant, refuse_shared_token
from bicepvm.deploy.drift import Drift, find_drift
from bicepvm.deploy.reports import JSON_VERSION
from bicepvm.deploy.tenant import TenantError
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.rest_api import tenant_of
from bicepvm.project.template_files import TemplateFiles


def run(options: Options, output: Output) -> int:
    files = TemplateFiles(options.file, config_finder())
    drifts = [_drift(files, each, options) for each in _choose_tenants(files, options)]
    if options.format == "json":
        output.json({"version": JSON_VERSION, "environments": [e.to_json() for e in drifts]})
    else:
        output.lines(drift_lines(drifts))
    if any(each.error for each in drifts):
        return exit_codes.UNREACHABLE
    diagnostics = [d for each in drifts if each.whatif for d in each.whatif.diagnostics]
    is_pending = options.detailed_exitcode and any(each.has_drifted for each in drifts)
    return exit_code_of(diagnostics) or (exit_codes.CHANGES_PENDING if is_pending else 0)


def _choose_tenants(files: TemplateFiles, options: Options) -> list[TenantChoice]:
    """The environments that are named, or all of them; or else one URL or sandbox."""
    config = files.tenant_config()
    if options.url is not None or options.sandbox or not (options.envs or config.environments):
        return [choose_tenant(options, files)]
    named = [config.environment(name) for name in dict.fromkeys(options.envs)]
    environments = tuple(named or config.environments)
    for index, each in enumerate(environments):
        refuse_shared_token(each, environments[:index])
    return [TenantChoice(each, config) for each in environments]


def _drift(files: TemplateFiles, choice: TenantChoice, options: Options) -> Drift:
    """Compare one tenant. An environment that cannot be read does not hide the others."""
    environment = choice.environment
    name = environment.name or "tenant"
    try:
        tenant = open_tenant(choice, options)
    except (InputError, TenantError) as error:
        if not environment.name:
            raise
        return Drift(name, error=str(error))
    with tenant:
        try:
            prepared = prepare_request(Request(files, choice, None), options, tenant.identify())
            # Over a URL a secret cannot be compared, and would always count as drift.
            prepared = prepared._replace(keep_secrets=environment.url is not None)
            return find_drift(name, prepared, tenant_of(tenant, choice.config.catalog))
        except TenantError as error:
            return Drift(name, error=str(error))
