"""The command line's grammar."""

import argparse
from collections.abc import Sequence

from bicepvm import __version__
from bicepvm.cli.arguments import arm, offline, tenant
from bicepvm.cli.arguments.parser import Parser
from bicepvm.cli.arguments.stray_words import extra_words_problem, stray_path_problem

# The parsed arguments. They are only read: what a command works out from them is a value.
Options = argparse.Namespace


def build_parser() -> Parser:
    summary = "Check, preview and deploy VirtualMetric DataStream templates."
    parser = Parser(prog="bicepvm", description=summary)
    parser.add_argument("--version", action="version", version=f"bicepvm {__version__}")
    # Help lists the commands in this order.
    offline.declare_checking(parser)
    offline.declare_trying(parser)
    tenant.declare_deploying(parser)
    tenant.declare_inspecting(parser)
    offline.declare_authoring(parser)
    tenant.declare_sandbox(parser)
    arm.declare_arm(parser)
    return parser


def parse_arguments(arguments: Sequence[str]) -> Options:
    """Parse the command line. Raises `SystemExit` after a usage error, or after help."""
    parser = build_parser()
    commands = parser.commands.choices
    if not arguments or arguments[0] not in commands:
        return parser.parse_args(arguments)
    name, *rest = arguments
    command = commands[name]
    if name == "eval":
        rest = [_escape_expression(each) for each in rest]
    if name in ("check", "test", "fmt", "export", "new", "drift"):
        # Options may stand between their positionals, which only the subparser itself can allow.
        options, extra = command.parse_known_intermixed_args(rest, Options(command=name))
    else:
        options, extra = command.parse_known_args(rest, Options(command=name))
    if extra:
        command.error(extra_words_problem(extra, rest))
    if "params" in options:
        paths = [*options.params, *getattr(options, "paths", []), getattr(options, "file", None)]
        if problem := stray_path_problem([each for each in paths if each], rest):
            command.error(problem)
    return options


def _escape_expression(argument: str) -> str:
    """Put a space before an expression such as `-(1)`, which would be taken for an option."""
    is_expression = argument.startswith("-") and argument[:2] not in ("--", "-p", "-h")
    return f" {argument}" if is_expression else argument
