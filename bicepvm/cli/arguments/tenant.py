"""The options of the commands that work on a tenant."""

import argparse
import sys
from collections.abc import Sequence
from typing import Any

from bicepvm.cli.arguments.offline import add_environments, add_out
from bicepvm.cli.arguments.parser import Parser, file_path, valid_text


class _OneTenant(argparse.Action):
    """Takes the last of an option that names a tenant, and says so if there were others."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[Any] | None,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) is not None:
            sys.stderr.write(
                f"warning: {option_string} is given more than once, and only the last counts. "
                "For several tenants, give whatif, deploy or drift several --env.\n"
            )
        setattr(namespace, self.dest, values)


def _add_sandbox(command: argparse._ActionsContainer) -> None:
    command.add_argument(
        "--sandbox",
        action=_OneTenant,
        type=file_path,
        metavar="PATH",
        help="the sandbox's file (default: .bicepvm/sandbox.db)",
    )


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) <= 86_400:
        raise argparse.ArgumentTypeError("give a number of seconds, above 0 and up to 86400")
    return float(text)


def _add_url(choice: argparse._ActionsContainer) -> None:
    summary = "a tenant's address; the token is read from BICEPVM_TOKEN"
    choice.add_argument("--url", action=_OneTenant, help=summary)


def _add_environment(choice: argparse._ActionsContainer) -> None:
    summary = "an environment of bicepvm.toml"
    choice.add_argument("--env", action=_OneTenant, type=valid_text, metavar="NAME", help=summary)


def _add_remote(choice: argparse._ActionsContainer) -> None:
    _add_url(choice)
    _add_environment(choice)


def _add_own_sandbox(command: Parser) -> None:
    choice = command.add_mutually_exclusive_group()
    _add_sandbox(choice)
    _add_environment(choice)


def _add_network(command: Parser) -> None:
    group = command.add_argument_group("with a URL")
    group.add_argument(
        "--ca-bundle", type=file_path, metavar="FILE", help="the certificates to trust, as PEM"
    )
    group.add_argument(
        "--timeout",
        type=_seconds,
        default=30.0,
        metavar="SECONDS",
        help="how long to wait for each reply (default: 30)",
    )
    group.add_argument("--verbose", action="store_true", help="log each request, without secrets")


def _add_tenant(command: Parser, *, takes_several: bool = False) -> None:
    choice = command.add_argument_group("tenant").add_mutually_exclusive_group()
    _add_sandbox(choice)
    _add_url(choice)
    if takes_several:
        add_environments(choice, "an environment of bicepvm.toml; may be repeated")
        choice.add_argument("--all-envs", action="store_true", help="every environment, in order")
    else:
        _add_environment(choice)
    command.add_argument(
        "--engine",
        choices=("client", "server"),
        help="with a URL, who evaluates the template: bicepvm (client, the default) or the tenant",
    )
    _add_network(command)
    command.add_argument(
        "--role",
        default=argparse.SUPPRESS,
        help="act on the sandbox as User, Contributor, Admin or Owner (the default), or with "
        "these permission keys, parted by commas",
    )
    command.add_argument(
        "--edition",
        default=argparse.SUPPRESS,
        help="the sandbox's edition: Basic, Standard or Enterprise (the default)",
    )


def _add_deployment(command: Parser, *formats: str) -> None:
    command.add_name("--name", "the deployment's name (default: the template's)")
    command.add_flag("--show-unchanged", "list the resources that stay as they are")
    command.add_format(*formats)
    _add_tenant(command, takes_several=True)
    command.add_flag("--keep-secrets", "leave the secrets of existing resources as they are")
    command.add_argument(
        "--since",
        type=valid_text,
        metavar="GIT_REF",
        help="also report what the template had at this commit, and has no longer",
    )
    command.add_parameters()
    group = command.add_argument_group("selection (a symbol, loop[0] or parent::child; repeatable)")
    for option, summary in (
        ("--only", "take only this resource, and what it needs"),
        ("--exclude", "leave out this resource, and what depends on it"),
    ):
        group.add_argument(option, action="append", default=[], metavar="SYMBOL", help=summary)


def _add_yes(command: Parser) -> None:
    command.add_argument("--yes", "-y", action="store_true", help="do not ask first")


def _add_resource(command: Parser) -> None:
    command.add_argument("type", metavar="TYPE", help="the type or its last part, such as devices")
    command.add_argument("name", type=valid_text, metavar="NAME")


def declare_deploying(parser: Parser) -> None:
    command = parser.add_command("whatif", "show what a deployment would do")
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    _add_deployment(command, "markdown", "editor")
    command.add_path("--out", "PLAN", "save a plan for deploy --plan; a folder for several")
    add_out(command, "--report")
    command.add_detailed_exitcode("would change, stays behind or cannot be told")

    command = parser.add_command("deploy", "show the what-if, ask, and deploy")
    command.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a template, or a .bicepparam file (default: the plan's)",
    )
    _add_deployment(command)
    command.add_path("--plan", "PLAN", "deploy only if this saved plan, or folder of plans, holds")
    _add_yes(command)

    rollback = parser.add_command("rollback", "restore what a deployment modified")
    rollback.add_argument("id", metavar="ID", help="the deployment's id, or the start of it")
    retire = parser.add_command("retire", "set a resource and its routes passive")
    _add_resource(retire)
    for command in (rollback, retire):
        _add_yes(command)
        command.add_format()
        _add_tenant(command)
        command.set_defaults(show_unchanged=False)

    command = parser.add_command("deployments", "list, show and cancel deployments")
    actions = command.add_subparsers(dest="action", required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="list the deployments, the newest first")
    show = actions.add_parser("show", help="show one, with its template and parameters")
    cancel = actions.add_parser("cancel", help="stop one after the resource that is running")
    show.add_flag("--follow", "show its progress until it ends, and exit as it did")
    for action in (show, cancel):
        action.add_argument("id", metavar="ID", help="the deployment's id, or the start of it")
    for action in (listing, show, cancel):
        action.add_format()
        _add_tenant(action)


def declare_inspecting(parser: Parser) -> None:
    command = parser.add_command("export", "print a resource, or the whole tenant, as a template")
    command.add_argument(
        "type", nargs="?", metavar="TYPE", help="the type or its last part, such as devices"
    )
    command.add_argument("name", type=valid_text, nargs="?", metavar="NAME")
    command.add_flag("--all", "the whole tenant as one template")
    add_out(command)
    command.add_format()
    _add_tenant(command)

    command = parser.add_command("drift", "compare environments with their templates")
    command.add_argument("paths", nargs="+", metavar="FILE", help="templates, or .bicepparam files")
    command.add_name("--name", "the deployment's name (default: the template's)")
    choice = command.add_mutually_exclusive_group()
    add_environments(choice, "an environment to compare; may be repeated")
    choice.add_argument("--all-envs", action="store_true", help="every environment (the default)")
    _add_url(choice)
    _add_sandbox(choice)
    command.add_detailed_exitcode("has drifted")
    add_out(command)
    command.add_format("markdown")
    _add_network(command)
    command.add_parameters()

    command = parser.add_command("doctor", "test the connection to a tenant, and the wire profile")
    _add_remote(command.add_mutually_exclusive_group(required=True))
    command.add_path(
        "--openapi", "URL|FILE", "the API's OpenAPI document (default: ask the tenant for it)"
    )
    command.add_format()
    _add_network(command)


def declare_sandbox(parser: Parser) -> None:
    command = parser.add_command("serve", "serve the sandbox over HTTP, as an emulator of the API")
    _add_own_sandbox(command)
    command.add_address(8470)
    command.add_argument(
        "--edition", default="Enterprise", help="Basic, Standard or Enterprise (the default)"
    )

    command = parser.add_command(
        "sandbox", "manage the local tenant on which deployments are rehearsed"
    )
    actions = command.add_subparsers(dest="action", required=True, metavar="ACTION")
    add = actions.add_parser("add", help="add a resource, or what no template can make")
    add.add_argument(
        "type",
        metavar="TYPE",
        help="the type or its last part, such as directors; or agents, providers, available-packs, "
        "commits or gitops-locks",
    )
    add.add_argument("name", type=valid_text, metavar="NAME")
    add.add_name("--parent", "the pipeline that a child belongs to")
    add.add_argument(
        "--properties", type=valid_text, metavar="JSON", help="its properties, as a JSON object"
    )
    add.add_flag("--duplicate", "let a cluster or vault secret share its name")
    remove = actions.add_parser("remove", help="delete a resource, as the console's Delete does")
    _add_resource(remove)
    remove.add_name("--parent", "the pipeline that a child belongs to")
    listing = actions.add_parser("list", help="list the sandbox's resources")
    pull = actions.add_parser("pull", help="copy a tenant into the sandbox, without its secrets")
    _add_remote(pull.add_mutually_exclusive_group(required=True))
    pull.add_flag("--force", "replace what the sandbox has")
    _add_network(pull)
    reset = actions.add_parser("reset", help="empty the sandbox")
    token = actions.add_parser("token", help="print a new token for bicepvm serve")
    token.add_argument(
        "--role",
        default="Owner",
        help="User, Contributor, Admin, Owner (the default), or permission keys parted by commas",
    )
    token.add_name("--caller", "whose it is, in history and commits")
    _add_sandbox(pull)
    for action in (add, remove, listing, reset, token):
        _add_own_sandbox(action)
    for action in (add, remove, listing, pull, reset):
        action.add_format()
