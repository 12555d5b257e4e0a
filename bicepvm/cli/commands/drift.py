from bicepvm.cli import exit_codes, tenants
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import exit_code_of
from bicepvm.cli.render.drift import drift_lines
from bicepvm.deploy.drift import Drift, find_drift
from bicepvm.deploy.reports import JSON_VERSION
from bicepvm.deploy.tenant import TenantError
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.rest_api import tenant_of
from bicepvm.project.config import Config
from bicepvm.project.environments import Environment


def run(options: Options, output: Output) -> int:
    config = tenants.config_for(options)
    drifts = [_drift(each, config, options) for each in _chosen(config, options)]
    if options.format == "json":
        output.json({"version": JSON_VERSION, "environments": [e.to_json() for e in drifts]})
    else:
        output.lines(drift_lines(drifts))
    if any(each.error for each in drifts):
        return exit_codes.UNREACHABLE
    diagnostics = [d for each in drifts if each.whatif for d in each.whatif.diagnostics]
    is_pending = options.detailed_exitcode and any(each.has_drifted for each in drifts)
    return exit_code_of(diagnostics) or (exit_codes.CHANGES_PENDING if is_pending else 0)


def _chosen(config: Config, options: Options) -> list[Environment | None]:
    """None is the one tenant that `--url` or `--sandbox` names, or the default sandbox."""
    if options.url is not None or options.sandbox or not (options.envs or config.environments):
        return [None]
    named = [tenants.environment_named(config, name) for name in dict.fromkeys(options.envs)]
    chosen = named or list(config.environments)
    for index, each in enumerate(chosen):
        tenants.refuse_shared_token(each, tuple(chosen[:index]))
    return list(chosen)


def _drift(environment: Environment | None, config: Config, options: Options) -> Drift:
    """One environment that cannot be read does not hide the others."""
    name = environment.name if environment else "tenant"
    is_remote = (environment or options).url is not None
    # Over a URL a secret cannot be compared, and would always count as drift.
    options.engine, options.keep_secrets = ("client", True) if is_remote else (None, False)
    try:
        chosen = (
            tenants.open_environment(environment, config, options)
            if environment
            else tenants.open_chosen(options)
        )
    except (InputError, TenantError) as error:
        if environment is None:
            raise
        return Drift(name, error=str(error))
    with chosen:
        try:
            prepared = tenants.prepare_for(chosen, options, environment=environment)
            return find_drift(name, prepared, tenant_of(chosen, config.catalog))
        except TenantError as error:
            return Drift(name, error=str(error))
