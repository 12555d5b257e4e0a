"""The command line's grammar."""

import argparse
import re
from collections.abc import Mapping, Sequence
from typing import NoReturn

from bicepvm import __version__
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import arm, offline, tenant

# The parsed arguments. They are only read: what a command works out from them is a value.
Options = argparse.Namespace


class _Parser(argparse.ArgumentParser):
    """A parser that ends a usage error with our exit code, and without the whole usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(exit_codes.USAGE, f"error: {message}\nFor help, run: {self.prog} --help\n")


def build_parsers() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """The parser of `bicepvm`, and its subparser for each command."""
    parser: argparse.ArgumentParser = _Parser(
        prog="bicepvm", description="Check, preview and deploy VirtualMetric DataStream templates."
    )
    parser.add_argument("--version", action="version", version=f"bicepvm {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    # Help lists the commands in this order.
    offline.declare_checking(commands)
    tenant.declare_deploying(commands)
    tenant.declare_inspecting(commands)
    offline.declare_authoring(commands)
    tenant.declare_sandbox(commands)
    arm.declare_arm(commands)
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
