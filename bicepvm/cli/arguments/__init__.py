"""The command line's grammar."""

import argparse
import os
from collections.abc import Sequence
from typing import Any, NoReturn

from bicepvm import __version__
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import offline, scaffold, tenant

Options = argparse.Namespace


def _formatter(prog: str) -> argparse.HelpFormatter:
    """One is made for every option, and left to find the width it would import shutil."""
    columns = os.environ.get("COLUMNS", "")
    try:
        width = int(columns) if columns.isdecimal() else os.get_terminal_size().columns
    except OSError:
        width = 0
    return argparse.HelpFormatter(prog, width=(width or 80) - 2)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**{"formatter_class": _formatter, **settings})

    def error(self, message: str) -> NoReturn:
        self.exit(exit_codes.USAGE, f"error: {message}\nFor help, run: {self.prog} --help\n")


def _declare_arm(command: argparse.ArgumentParser) -> None:
    from bicepvm.cli.arguments import arm

    arm.declare_actions(command)


_COMMANDS = {
    "check": ("find the mistakes in templates and parameter files", offline.declare_check),
    "fmt": ("format templates and parameter files", offline.declare_fmt),
    "eval": ("print an expression's value as JSON", offline.declare_eval),
    "whatif": ("show what a deployment would do", tenant.declare_whatif),
    "deploy": ("show the what-if, ask, and deploy", tenant.declare_deploy),
    "deployments": ("list, show and cancel deployments", tenant.declare_deployments),
    "export": ("print a resource, or the whole tenant, as a template", tenant.declare_export),
    "drift": ("compare environments with a template", tenant.declare_drift),
    "doctor": ("test the connection to a tenant, and the wire profile", tenant.declare_doctor),
    "graph": ("print which resources wait for which", offline.declare_graph),
    "types": ("list resource types, their properties and their settings", offline.declare_types),
    "explain": ("explain a diagnostic code", offline.declare_explain),
    "new": ("start a project, or print a new resource", scaffold.declare_new),
    "import": ("print a DataStream YAML configuration as a template", scaffold.declare_import),
    "completion": ("print the completion script for a shell", scaffold.declare_completion),
    "lsp": ("run the language server, for an editor", offline.declare_lsp),
    "serve": ("serve the sandbox over HTTP, as an emulator of the API", tenant.declare_serve),
    "sandbox": (
        "manage the local tenant on which deployments are rehearsed",
        tenant.declare_sandbox_actions,
    ),
    "arm": ("rehearse ARM templates on an emulator of Azure's deployments API", _declare_arm),
}


def parse_arguments(arguments: Sequence[str]) -> Options:
    if arguments and arguments[0] in _COMMANDS:
        # Only this command's parser is built. Options may stand between its positionals.
        name, (summary, declare) = arguments[0], _COMMANDS[arguments[0]]
        command = _Parser(prog=f"bicepvm {name}", description=summary, allow_abbrev=False)
        declare(command)
        command.set_defaults(command=name)
        # Intermixed parsing formats the usage first, which is slow.
        has_options = any(each.startswith("-") for each in arguments)
        is_mixed = has_options and name in ("check", "fmt", "export", "new")
        parse = command.parse_known_intermixed_args if is_mixed else command.parse_known_args
        options, extra = parse(_with_expression_marked(name, list(arguments[1:])))
        if extra:
            # Only options are named: a stray word may be the rest of an unquoted secret.
            names = (each.partition("=")[0] for each in extra)
            flags = [
                each for each in names if each[:2] == "--" or (each[:1], len(each)) == ("-", 2)
            ]
            command.error(f"unknown option {flags[0]}" if flags else "too many arguments")
        return options
    return _outer_parser(with_options=False).parse_args(arguments)


def whole_parser() -> argparse.ArgumentParser:
    return _outer_parser(with_options=True)


def _outer_parser(*, with_options: bool) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="bicepvm", description="Check, preview and deploy VirtualMetric DataStream templates."
    )
    parser.add_argument("--version", action="version", version=f"bicepvm {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, declare) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if with_options:
            declare(command)
    return parser


def _with_expression_marked(command: str, arguments: list[str]) -> list[str]:
    """An expression such as `-(1)` would be taken for an option; a leading space prevents that."""
    if command != "eval":
        return arguments
    return [
        f" {each}" if each.startswith("-") and each[:2] not in ("--", "-p", "-h") else each
        for each in arguments
    ]
