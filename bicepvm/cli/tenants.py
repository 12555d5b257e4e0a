"""The tenant that the options choose: the sandbox, a URL, or an environment."""

import os
from typing import NamedTuple

from bicepvm.check.codes import config_finder
from bicepvm.cli.arguments import Options
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.rest_api import TOKEN_VARIABLE, RestApi, origin_of
from bicepvm.project.config import Config
from bicepvm.project.environments import Environment
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.tenant import DEFAULT_PATH, Sandbox

_ONLY_FOR_A_SANDBOX = ("role", "edition")


class TenantChoice(NamedTuple):
    """The tenant to work on. `--url` and `--sandbox` make an environment that has no name."""

    environment: Environment
    config: Config


def choose_tenant(options: Options, files: TemplateFiles | None = None) -> TenantChoice:
    """The tenant that the options name. Without a template, the current folder has the config."""
    name = getattr(options, "env", None)
    if name is None and options.url is None:
        # A sandbox is opened without any configuration.
        return TenantChoice(Environment("", sandbox=options.sandbox), Config())
    config = files.tenant_config() if files else config_finder().for_folder(os.getcwd())
    if name is not None:
        return TenantChoice(config.environment(name), config)
    environment = Environment("", url=options.url, token_variable=TOKEN_VARIABLE)
    refuse_shared_token(environment, config.environments)
    return TenantChoice(environment, config)


def open_sandbox(path: str | None, options: Options) -> Sandbox:
    access = {key: value for key, value in vars(options).items() if key in _ONLY_FOR_A_SANDBOX}
    return Sandbox(path or DEFAULT_PATH, **access)


def open_tenant(choice: TenantChoice, options: Options) -> Sandbox | RestApi:
    """Open the tenant, with the options that say how to reach it and as whom."""
    environment, config = choice
    if environment.url is None:
        _refuse_options(options, ("engine",), "a sandbox")
        path = environment.sandbox
        return open_sandbox(shown_path(path) if path and environment.name else path, options)
    _refuse_options(options, _ONLY_FOR_A_SANDBOX, "a URL")
    home = os.path.dirname(config.path) if environment.name and config.path else "."
    return RestApi(
        environment.url,
        token_variable=environment.token_variable or TOKEN_VARIABLE,
        engine=getattr(options, "engine", None) or environment.engine or "client",
        tenant_id=environment.tenant_id,
        ca_bundle=options.ca_bundle or environment.ca_bundle,
        timeout=options.timeout,
        wire=dict(config.wire),
        history_folder=shown_path(os.path.join(home, DEFAULT_PATH.parent)),
        verbose=options.verbose,
    )


def refuse_shared_token(chosen: Environment, others: tuple[Environment, ...]) -> None:
    """Refuse to send a token that is configured for one origin to another."""
    sharers = [each for each in others if each.url and each.token_variable == chosen.token_variable]
    origin = origin_of(chosen.url or "")
    if sharers and all(origin_of(each.url or "") != origin for each in sharers):
        raise InputError(
            f"{chosen.token_variable} holds the token of the environment '{sharers[0].name}', "
            "which has another address, so it is not sent. Give each environment a "
            "'token-variable' of its own."
        )


def _refuse_options(options: Options, names: tuple[str, ...], tenant: str) -> None:
    for name in names:
        if getattr(options, name, None):
            raise InputError(f"--{name} does not apply to {tenant}. Leave it out.")


def shown_path(path: str) -> str:
    """A path as messages show it: relative if it is below the current folder."""
    return os.path.abspath(path).removeprefix(os.getcwd() + os.sep)
