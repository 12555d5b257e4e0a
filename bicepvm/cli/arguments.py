"""The command line's grammar."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from bicepvm import __version__
from bicepvm.cli import exit_codes

Options = argparse.Namespace


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(exit_codes.USAGE, f"error: {message}\nFor help, run: {self.prog} --help\n")


def _assignment(text: str) -> tuple[str, str]:
    name, separator, value = text.partition("=")
    if not separator or not name:
        # The text is not quoted: it may be a secret that lacks its name.
        raise argparse.ArgumentTypeError("write the parameter's name, then =, then its value")
    return name, value


def _path(text: str) -> str:
    if not text:
        # Most likely a shell variable that is not set, which must not mean the default.
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def _parameters(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("parameters (later files win, and -p wins over all)")
    group.add_argument(
        "--params",
        action="append",
        default=[],
        metavar="FILE",
        help="a .bicepparam file, an ARM parameters file or a JSON object",
    )
    group.add_argument(
        "-p",
        action="append",
        default=[],
        type=_assignment,
        dest="texts",
        metavar="NAME=VALUE",
        help="text for a string parameter, JSON for any other",
    )
    group.add_argument(
        "--param-env",
        action="append",
        default=[],
        type=_assignment,
        metavar="NAME=VARIABLE",
        help="take the value from an environment variable; use this for secrets",
    )


def _format(command: argparse.ArgumentParser, *choices: str) -> None:
    command.add_argument("--format", choices=("text", "json", *choices), default="text")


def _sandbox(command: argparse._ActionsContainer) -> None:
    command.add_argument(
        "--sandbox",
        type=_path,
        metavar="PATH",
        help="the sandbox's file (default: .bicepvm/sandbox.db)",
    )


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) <= 86_400:
        raise argparse.ArgumentTypeError("give a number of seconds, above 0 and up to 86400")
    return float(text)


def _remote(choice: argparse._ActionsContainer) -> None:
    choice.add_argument("--url", help="a tenant's address; the token is read from BICEPVM_TOKEN")
    choice.add_argument("--env", metavar="NAME", help="an environment of bicepvm.toml")


def _network(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("with a URL")
    group.add_argument(
        "--ca-bundle", type=_path, metavar="FILE", help="the certificates to trust, as PEM"
    )
    group.add_argument(
        "--timeout",
        type=_seconds,
        default=30.0,
        metavar="SECONDS",
        help="how long to wait for each reply (default: 30)",
    )
    group.add_argument("--verbose", action="store_true", help="log each request, without secrets")


def _keep_secrets(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--keep-secrets",
        action="store_true",
        help="with the client engine, leave the secrets of existing resources as they are",
    )


def _tenant(command: argparse.ArgumentParser) -> None:
    choice = command.add_argument_group("tenant").add_mutually_exclusive_group()
    _sandbox(choice)
    _remote(choice)
    command.add_argument(
        "--engine",
        choices=("client", "server"),
        help="with a URL, who evaluates the template: bicepvm (client, the default) or the tenant",
    )
    _network(command)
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


def _check(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, or folders to search; - is standard input"
    )
    command.add_argument("--strict", action="store_true", help="fail on warnings too")
    command.add_argument(
        "--with-parameter-files",
        action="store_true",
        help="also check the .bicepparam files under the current folder that use these templates",
    )
    _format(command)
    _parameters(command)


def _fmt(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="*",
        type=_path,
        metavar="PATH",
        help="files, or folders to search; - is standard input to standard output",
    )
    command.add_argument(
        "--check", action="store_true", help="write nothing; name the files that would change"
    )


def _eval(command: argparse.ArgumentParser) -> None:
    command.add_argument("expression", metavar="EXPR")
    command.add_argument(
        "--template",
        metavar="FILE",
        help="evaluate among the declarations of this template, or of this .bicepparam file's",
    )
    _format(command)
    _parameters(command)


def _selection(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group("selection (a symbol, loop[0] or parent::child; repeatable)")
    for option, summary in (
        ("--only", "take only this resource, and what it needs"),
        ("--exclude", "leave out this resource, and what depends on it"),
    ):
        group.add_argument(option, action="append", default=[], metavar="SYMBOL", help=summary)


def _deployment(command: argparse.ArgumentParser, *formats: str) -> None:
    command.add_argument("--name", help="the deployment's name (default: the template's)")
    command.add_argument(
        "--show-unchanged", action="store_true", help="list the resources that stay as they are"
    )
    _format(command, *formats)
    _tenant(command)
    _keep_secrets(command)
    _parameters(command)


def _whatif(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    _deployment(command, "markdown")
    _selection(command)
    command.add_argument("--out", type=_path, metavar="PLAN", help="save a plan for deploy --plan")
    command.add_argument(
        "--detailed-exitcode", action="store_true", help="exit with 2 if anything would change"
    )


def _deploy(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a template, or a .bicepparam file (default: the plan's)",
    )
    _deployment(command)
    _selection(command)
    command.add_argument(
        "--plan", type=_path, metavar="PLAN", help="deploy only if this saved plan still holds"
    )
    command.add_argument("--yes", "-y", action="store_true", help="do not ask first")


def _export(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "type", nargs="?", metavar="TYPE", help="the type or its tail, such as devices"
    )
    command.add_argument("name", nargs="?", metavar="NAME")
    command.add_argument("--all", action="store_true", help="the whole tenant as one template")
    _format(command)
    _tenant(command)


def _deployments(command: argparse.ArgumentParser) -> None:
    actions = command.add_subparsers(dest="action", required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="list the deployments, the newest first")
    show = actions.add_parser("show", help="show one, with its template and parameters")
    cancel = actions.add_parser("cancel", help="stop one after the resource that is running")
    show.add_argument(
        "--follow", action="store_true", help="show its progress until it ends, and exit as it did"
    )
    for action in (show, cancel):
        action.add_argument("id", metavar="ID", help="the deployment's id, or the start of it")
    for action in (listing, show, cancel):
        _format(action)
        _tenant(action)


def _drift(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    choice = command.add_mutually_exclusive_group()
    choice.add_argument(
        "--env",
        action="append",
        default=[],
        dest="envs",
        metavar="NAME",
        help="an environment to compare; may be repeated (default: all of them)",
    )
    choice.add_argument("--url", help="compare this one tenant")
    _sandbox(choice)
    command.add_argument(
        "--detailed-exitcode", action="store_true", help="exit with 2 if anything has drifted"
    )
    _format(command)
    _network(command)
    _parameters(command)
    command.set_defaults(env=None, name=None)


def _doctor(command: argparse.ArgumentParser) -> None:
    _remote(command.add_mutually_exclusive_group(required=True))
    command.add_argument(
        "--openapi",
        type=_path,
        metavar="URL|FILE",
        help="the API's OpenAPI document (default: ask the tenant for it)",
    )
    _format(command)
    _network(command)


def _graph(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    command.add_argument("--format", choices=("mermaid", "json"), default="mermaid")


def _explain(command: argparse.ArgumentParser) -> None:
    command.add_argument("code", nargs="?", metavar="CODE", help="without one, list them all")
    _format(command)


def _lsp(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--stdio", action="store_true", help="talk over standard input and output (the default)"
    )


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def _serve(command: argparse.ArgumentParser) -> None:
    _sandbox(command)
    command.add_argument("--host", default="127.0.0.1", help="the address (default: 127.0.0.1)")
    command.add_argument(
        "--port", type=_port, default=8470, help="0 takes a free one (default: 8470)"
    )
    command.add_argument(
        "--edition", default="Enterprise", help="Basic, Standard or Enterprise (the default)"
    )


def _sandbox_actions(command: argparse.ArgumentParser) -> None:
    actions = command.add_subparsers(dest="action", required=True, metavar="ACTION")
    add = actions.add_parser("add", help="add a resource, or what no template can make")
    add.add_argument(
        "type",
        metavar="TYPE",
        help="the type or its tail, such as directors; or agents, providers, available-packs, "
        "commits or gitops-locks",
    )
    add.add_argument("name", metavar="NAME")
    add.add_argument("--parent", metavar="NAME", help="the pipeline that a child belongs to")
    add.add_argument("--properties", metavar="JSON", help="its properties, as a JSON object")
    add.add_argument(
        "--duplicate", action="store_true", help="let a cluster or vault secret share its name"
    )
    listing = actions.add_parser("list", help="list the sandbox's resources")
    pull = actions.add_parser("pull", help="copy a tenant into the sandbox, without its secrets")
    _remote(pull.add_mutually_exclusive_group(required=True))
    pull.add_argument("--force", action="store_true", help="replace what the sandbox has")
    _network(pull)
    reset = actions.add_parser("reset", help="empty the sandbox")
    token = actions.add_parser("token", help="print a new token for bicepvm serve")
    token.add_argument(
        "--role",
        default="Owner",
        help="User, Contributor, Admin, Owner (the default), or permission keys parted by commas",
    )
    token.add_argument("--caller", metavar="NAME", help="whose it is, in history and commits")
    _sandbox(token)
    for action in (add, listing, pull, reset):
        _sandbox(action)
        _format(action)


_COMMANDS = {
    "check": ("find the mistakes in templates and parameter files", _check),
    "fmt": ("format templates and parameter files", _fmt),
    "eval": ("print an expression's value as JSON", _eval),
    "whatif": ("show what a deployment would do", _whatif),
    "deploy": ("show the what-if, ask, and deploy", _deploy),
    "deployments": ("list, show and cancel deployments", _deployments),
    "export": ("print a resource, or the whole tenant, as a template", _export),
    "drift": ("compare environments with a template", _drift),
    "doctor": ("test the connection to a tenant, and the wire profile", _doctor),
    "graph": ("print which resources wait for which", _graph),
    "explain": ("explain a diagnostic code", _explain),
    "lsp": ("run the language server, for an editor", _lsp),
    "serve": ("serve the sandbox over HTTP, as an emulator of the API", _serve),
    "sandbox": ("manage the local tenant on which deployments are rehearsed", _sandbox_actions),
}


def parse_arguments(arguments: Sequence[str]) -> Options:
    if arguments and arguments[0] in _COMMANDS:
        # Only this command's parser is built. Options may stand between its positionals.
        name, (summary, declare) = arguments[0], _COMMANDS[arguments[0]]
        command = _Parser(prog=f"bicepvm {name}", description=summary, allow_abbrev=False)
        declare(command)
        command.set_defaults(command=name)
        has_paths = name in ("check", "fmt", "export")
        parse = command.parse_known_intermixed_args if has_paths else command.parse_known_args
        options, extra = parse(_with_expression_marked(name, list(arguments[1:])))
        if extra:
            # Only options are named: a stray word may be the rest of an unquoted secret.
            names = (each.partition("=")[0] for each in extra)
            flags = [
                each for each in names if each[:2] == "--" or (each[:1], len(each)) == ("-", 2)
            ]
            command.error(f"unknown option {flags[0]}" if flags else "too many arguments")
        return options
    parser = _Parser(
        prog="bicepvm", description="Check, preview and deploy VirtualMetric DataStream templates."
    )
    parser.add_argument("--version", action="version", version=f"bicepvm {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, _) in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser.parse_args(arguments)


def _with_expression_marked(command: str, arguments: list[str]) -> list[str]:
    """An expression such as `-(1)` would be taken for an option; a leading space prevents that."""
    if command != "eval":
        return arguments
    return [
        f" {each}" if each.startswith("-") and each[:2] not in ("--", "-p", "-h") else each
        for each in arguments
    ]
