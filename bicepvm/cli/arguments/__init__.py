"""The command line's grammar."""

import argparse
from collections.abc import Sequence

from bicepvm import __version__
from bicepvm.cli.arguments import arm, offline, tenant
from bicepvm.cli.arguments.parser import Parser
from bicepvm.cli.arguments.stray_words import extra_words_problem, stray_path_problem

# The parsed arguments. They are only read: what a command works out from them is a value.
Options = argparse.Namespace

TASKS = {
    "Start a project": ("new", "import", "export"),
    "Write and check": ("check", "fmt", "explain", "types", "eval", "graph"),
    "Test": ("test", "run", "render"),
    "Preview and deploy": ("whatif", "deploy", "build", "deployments"),
    "Watch and repair": ("drift", "rollback", "retire", "doctor"),
    "Rehearse without a tenant": ("sandbox", "serve", "arm"),
    "Set up your tools": ("lsp", "completion"),
}
# The most used come first, as declaring all of them takes as long as checking a small template.
_DECLARERS = (
    offline.declare_checking,
    offline.declare_trying,
    tenant.declare_deploying,
    tenant.declare_inspecting,
    offline.declare_authoring,
    tenant.declare_sandbox,
    arm.declare_arm,
)


def build_parser(wanted: str | None = None) -> Parser:
    """The parser of every command, or of as many as it takes to have the `wanted` one."""
    summary = "Check, preview and deploy VirtualMetric DataStream templates."
    layout = argparse.RawDescriptionHelpFormatter
    parser = Parser(prog="bicepvm", description=summary, formatter_class=layout)
    parser.add_argument("--version", action="version", version=f"bicepvm {__version__}")
    for declare in _DECLARERS:
        declare(parser)
        if wanted in parser.commands.choices:
            return parser
    parser.epilog = _commands_by_task(parser)
    return parser


def _commands_by_task(parser: Parser) -> str:
    commands, paragraphs = parser.commands.choices, []
    for task, names in TASKS.items():
        lines = [f"    {name:13}{commands[name].description}" for name in names]
        paragraphs.append("\n".join([f"{task}:", *lines]))
    return "\n\n".join([*paragraphs, "For a command's options, run: bicepvm COMMAND --help"])


def parse_arguments(arguments: Sequence[str]) -> Options:
    """Parse the command line. Raises `SystemExit` after a usage error, or after help."""
    parser = build_parser(arguments[0] if arguments else None)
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
