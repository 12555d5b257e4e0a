"""The tenant that the options choose: the sandbox, a URL, or an environment."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from bicepvm.check.codes import config_finder
from bicepvm.cli.arguments import Options
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.library.rest_api import TOKEN_VARIABLE, RestApi, origin_of
from bicepvm.project.config import Config
from bicepvm.project.environments import Environment
from bicepvm.project.files import shown_path
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.tenant import DEFAULT_PATH, Sandbox

_ONLY_FOR_A_SANDBOX = ("role", "edition")


class TenantChoice(NamedTuple):
    """The tenant to work on. `--url` and `--sandbox` make an environment that has no name."""

    environment: Environment
    config: Config

    @property
    def arguments(self) -> list[str]:
        """The options that name it, for a command that we suggest."""
        environment = self.environment
        if environment.name:
            return ["--env", environment.name]
        if environment.url is not None:
            return ["--url", environment.url]
        return ["--sandbox", environment.sandbox] if environment.sandbox else []


def choose_environments(names: Sequence[str], config: Config) -> list[TenantChoice]:
    """The environments of these names, each once. Without names, all that are configured."""
    environments = tuple(map(config.environment, dict.fromkeys(names))) or config.environments
    if not environments:
        raise InputError(
            "There are no environments. Give each tenant an [env.NAME] table in bicepvm.toml."
        )
    for index, each in enumerate(environments):
        refuse_shared_token(each, environments[:index])
    return [TenantChoice(each, config) for each in environments]


def own_sandbox_path(options: Options) -> str | None:
    """The file that `--sandbox` or `--env` names, for a command that works only on a sandbox."""
    if options.env is None:
        path: str | None = options.sandbox
        return path
    environment = config_finder().for_folder(os.getcwd()).environment(options.env)
    if environment.sandbox is None:
        raise InputError(
            f"The environment '{environment.name}' is a real tenant, and this command works only "
            "on a sandbox. Name another, or use --sandbox."
        )
    return shown_path(environment.sandbox)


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
        engine=engine_of(choice, options),
        tenant_id=environment.tenant_id,
        ca_bundle=options.ca_bundle or environment.ca_bundle,
        timeout=options.timeout,
        wire=dict(config.wire),
        history_folder=shown_path(os.path.join(home, DEFAULT_PATH.parent)),
        verbose=options.verbose,
    )


def engine_of(choice: TenantChoice, options: Options) -> str:
    return getattr(options, "engine", None) or choice.environment.engine or "client"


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
