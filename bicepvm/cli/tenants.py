"""The tenant that the options choose, and a template prepared for it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bicepvm.check.parameter_files import template_of
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import parameter_sources, read_standard_input
from bicepvm.deploy.prepared import Completion, Prepared, prepare, prepare_file
from bicepvm.deploy.protocols import Deployments
from bicepvm.deploy.tenant import Tenant
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.library.rest_api import TOKEN_VARIABLE, RestApi, deployments_of, origin_of, tenant_of
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.discovery import STANDARD_INPUT, refuse_json
from bicepvm.project.environments import Environment
from bicepvm.project.files import is_parameter_file
from bicepvm.sandbox.tenant import DEFAULT_PATH, Sandbox

_ONLY_FOR_A_SANDBOX = ("role", "edition")
_ONLY_FOR_A_URL = ("engine",)


def config_for(options: Options) -> Config:
    """The template's or, if that has none, the current folder's."""
    finder, path = ConfigFinder(), getattr(options, "file", STANDARD_INPUT)
    if is_parameter_file(path):
        # A file that cannot be read is reported when the template is prepared.
        with suppress(TemplateError):
            path = template_of(path)
    config = finder.for_file(path)
    return config if config.path else finder.for_folder(os.getcwd())


def environment_named(config: Config, name: str) -> Environment:
    known = {each.name: each for each in config.environments}
    if name in known:
        return known[name]
    if config.path is None:
        raise InputError(
            f"There is no environment '{name}', as no bicepvm.toml was found. Write one with "
            f"an [env.{name}] table."
        )
    others = f" It has {', '.join(known)}." if known else f" Add an [env.{name}] table."
    hint = did_you_mean(close_matches(name, known)) or others
    raise InputError(f"{config.path} has no environment '{name}'.{hint}")


def open_sandbox(options: Options, path: str | None = None) -> Sandbox:
    access = {key: value for key, value in vars(options).items() if key in _ONLY_FOR_A_SANDBOX}
    return Sandbox(path or options.sandbox or DEFAULT_PATH, **access)


def open_chosen(options: Options) -> Sandbox | RestApi:
    if options.env is None and options.url is None:
        _refuse(options, _ONLY_FOR_A_URL, "a sandbox")
        return open_sandbox(options)
    config = config_for(options)
    if options.env is not None:
        return open_environment(environment_named(config, options.env), config, options)
    given = Environment("", url=options.url, token_variable=TOKEN_VARIABLE)
    refuse_shared_token(given, config.environments)
    return open_environment(given, config, options)


def open_environment(chosen: Environment, config: Config, options: Options) -> Sandbox | RestApi:
    if chosen.url is None:
        _refuse(options, _ONLY_FOR_A_URL, "a sandbox")
        return open_sandbox(options, _as_shown(chosen.sandbox or ""))
    _refuse(options, _ONLY_FOR_A_SANDBOX, "a URL")
    home = os.path.dirname(config.path) if chosen.name and config.path else "."
    return RestApi(
        chosen.url,
        token_variable=chosen.token_variable or TOKEN_VARIABLE,
        engine=getattr(options, "engine", None) or chosen.engine or "client",
        tenant_id=chosen.tenant_id,
        ca_bundle=options.ca_bundle or chosen.ca_bundle,
        timeout=options.timeout,
        wire=dict(config.wire),
        history_folder=_as_shown(os.path.join(home, DEFAULT_PATH.parent)),
        verbose=options.verbose,
    )


def refuse_shared_token(chosen: Environment, others: tuple[Environment, ...]) -> None:
    """A token that is configured for one origin is never sent to another."""
    sharers = [each for each in others if each.url and each.token_variable == chosen.token_variable]
    origin = origin_of(chosen.url or "")
    if sharers and all(origin_of(each.url or "") != origin for each in sharers):
        raise InputError(
            f"{chosen.token_variable} holds the token of the environment '{sharers[0].name}', "
            "which has another address, so it is not sent. Give each environment a "
            "'token-variable' of its own."
        )


def _refuse(options: Options, names: tuple[str, ...], tenant: str) -> None:
    for name in names:
        if getattr(options, name, None):
            raise InputError(f"--{name} does not apply to {tenant}. Leave it out.")


def _as_shown(path: str) -> str:
    """Relative if it is below the current folder."""
    return os.path.abspath(path).removeprefix(os.getcwd() + os.sep)


@contextmanager
def open_deployments(options: Options) -> Iterator[Deployments]:
    with open_chosen(options) as chosen:
        yield deployments_of(chosen, config_for(options).catalog)


@contextmanager
def open_tenant(options: Options) -> Iterator[Tenant]:
    with open_chosen(options) as chosen:
        yield tenant_of(chosen, config_for(options).catalog)


def sources_for(options: Options, environment: Environment | None = None) -> ParameterSources:
    """The environment's parameter files come first, so the command line wins."""
    if environment is None and options.env is not None:
        environment = environment_named(config_for(options), options.env)
    first = map(_as_shown, environment.parameter_files if environment else ())
    return parameter_sources(options)._replace(files=[*first, *options.params])


def prepare_for(
    deployments: Deployments | Sandbox | RestApi,
    options: Options,
    environment: Environment | None = None,
    complete: Completion | None = None,
) -> Prepared:
    refuse_json(options.file)
    sources = sources_for(options, environment)
    identity = deployments.identify()
    if options.file != STANDARD_INPUT:
        prepared = prepare_file(options.file, sources, identity, options.name, complete)
    else:
        source = read_standard_input()
        config = ConfigFinder().for_file(source.path)
        prepared = prepare(source, sources, config, identity, options.name or "stdin", complete)
    return prepared._replace(keep_secrets=getattr(options, "keep_secrets", False))
