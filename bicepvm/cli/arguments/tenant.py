"""The options of the commands that work on a tenant."""

import argparse

from bicepvm.cli.arguments.offline import add_out
from bicepvm.cli.arguments.parser import Parser, file_path, valid_text


def _add_sandbox(command: argparse._ActionsContainer) -> None:
    command.add_argument(
        "--sandbox",
        type=file_path,
        metavar="PATH",
        help="the sandbox's file (default: .bicepvm/sandbox.db)",
    )


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) <= 86_400:
        raise argparse.ArgumentTypeError("give a number of seconds, above 0 and up to 86400")
    return float(text)


def _add_remote(choice: argparse._ActionsContainer) -> None:
    choice.add_argument("--url", help="a tenant's address; the token is read from BICEPVM_TOKEN")
    choice.add_argument(
        "--env", type=valid_text, metavar="NAME", help="an environment of bicepvm.toml"
    )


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


def _add_tenant(command: Parser) -> None:
    choice = command.add_argument_group("tenant").add_mutually_exclusive_group()
    _add_sandbox(choice)
    _add_remote(choice)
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
    _add_tenant(command)
    command.add_flag("--keep-secrets", "leave the secrets of existing resources as they are")
    command.add_parameters()
    group = command.add_argument_group("selection (a symbol, loop[0] or parent::child; repeatable)")
    for option, summary in (
        ("--only", "take only this resource, and what it needs"),
        ("--exclude", "leave out this resource, and what depends on it"),
    ):
        group.add_argument(option, action="append", default=[], metavar="SYMBOL", help=summary)


def declare_deploying(parser: Parser) -> None:
    command = parser.add_command("whatif", "show what a deployment would do")
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    _add_deployment(command, "markdown")
    command.add_path("--out", "PLAN", "save a plan for deploy --plan")
    add_out(command, "--report")
    command.add_detailed_exitcode()

    command = parser.add_command("deploy", "show the what-if, ask, and deploy")
    command.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a template, or a .bicepparam file (default: the plan's)",
    )
    _add_deployment(command)
    command.add_path("--plan", "PLAN", "deploy only if this saved plan still holds")
    command.add_argument("--yes", "-y", action="store_true", help="do not ask first")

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

    command = parser.add_command("drift", "compare environments with a template")
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    choice = command.add_mutually_exclusive_group()
    choice.add_argument(
        "--env",
        type=valid_text,
        action="append",
        default=[],
        dest="envs",
        metavar="NAME",
        help="an environment to compare; may be repeated (default: all of them)",
    )
    choice.add_argument("--url", help="compare this one tenant")
    _add_sandbox(choice)
    command.add_detailed_exitcode("has drifted")
    add_out(command)
    command.add_format()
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
    _add_sandbox(command)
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
    _add_sandbox(token)
    for action in (add, listing, pull, reset):
        _add_sandbox(action)
        action.add_format()
