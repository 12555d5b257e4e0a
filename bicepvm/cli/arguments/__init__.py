"""The command line's grammar."""

import argparse
import re
from collections.abc import Mapping, Sequence
from typing import NoReturn

from bicepvm import __version__
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import arm, offline, scaffold, tenant

# The parsed arguments. They are only read: what a command works out from them is a value.
Options = argparse.Namespace


class _Parser(argparse.ArgumentParser):
    """A parser that ends a usage error with our exit code, and without the whole usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(exit_codes.USAGE, f"error: {message}\nFor help, run: {self.prog} --help\n")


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
    "arm": (
        "rehearse ARM templates on an emulator of Azure's deployments API",
        arm.declare_actions,
    ),
}


def build_parsers() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """The parser of `bicepvm`, and its subparser for each command."""
    parser = _Parser(
        prog="bicepvm", description="Check, preview and deploy VirtualMetric DataStream templates."
    )
    parser.add_argument("--version", action="version", version=f"bicepvm {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, declare) in _COMMANDS.items():
        declare(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    return parser, commands.choices


def parse_arguments(arguments: Sequence[str]) -> Options:
    """Parse the command line. Raises `SystemExit` after a usage error, or after help."""
    parser, commands = build_parsers()
    if not arguments or arguments[0] not in commands:
        return parser.parse_args(arguments)
    name, *rest = arguments
    command = commands[name]
    if name == "eval":
        rest = [_escape_expression(each) for each in rest]
    if name in ("check", "fmt", "export", "new"):
        # Options may stand between their positionals, which only the subparser itself can allow.
        options, extra = command.parse_known_intermixed_args(rest, Options(command=name))
    else:
        options, extra = command.parse_known_args(rest, Options(command=name))
    # Only an option is named: a stray word may be the rest of an unquoted secret.
    for each in extra:
        flag = each.partition("=")[0]
        if re.fullmatch("--.*|-.", flag):
            command.error(f"unknown option {flag}")
    if extra:
        command.error("too many arguments")
    return options


def _escape_expression(argument: str) -> str:
    """Put a space before an expression such as `-(1)`, which would be taken for an option."""
    is_expression = argument.startswith("-") and argument[:2] not in ("--", "-p", "-h")
    return f" {argument}" if is_expression else argument
