"""The options of the commands that need no tenant."""

import argparse
import glob
import os
from collections.abc import Sequence
from typing import Any

from bicepvm.cli.arguments.parser import Parser, file_path, valid_text


class _Paths(argparse.Action):
    """Takes paths, and expands `*` and `?` in them, which no shell of Windows does."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[Any] | None,
        option_string: str | None = None,
    ) -> None:
        paths = []
        for each in values or ():
            matches = []
            if ("*" in each or "?" in each) and not os.path.lexists(each):
                matches = glob.glob(each.replace("[", "[[]"), recursive=True)
            paths += sorted(matches) or [each]
        setattr(namespace, self.dest, paths)


def add_out(command: Parser, option: str = "--out") -> None:
    command.add_argument(
        option, type=file_path, dest="out_file", metavar="PATH", help="save the output, as UTF-8"
    )


def add_environments(command: argparse._ActionsContainer, summary: str) -> None:
    command.add_argument(
        "--env",
        type=valid_text,
        action="append",
        default=[],
        dest="envs",
        metavar="NAME",
        help=summary,
    )


def declare_checking(parser: Parser) -> None:
    command = parser.add_command("check", "find the mistakes in templates and parameter files")
    command.add_argument(
        "paths",
        action=_Paths,
        nargs="*",
        metavar="PATH",
        help="files, or folders to search; - is standard input",
    )
    command.add_flag("--strict", "fail on warnings too")
    command.add_flag("--fix", "apply the safe fixes, in place")
    command.add_flag("--info", "show findings of level info too")
    command.add_flag(
        "--with-parameter-files",
        "also check the .bicepparam files under the current folder that use these templates",
    )
    command.add_flag(
        "--changed",
        "take the paths as changed files, of any kind, and check all that uses them",
    )
    add_environments(command, "check templates with this environment's parameters; may be repeated")
    command.add_format("sarif", "github")
    add_out(command)
    command.add_parameters()

    command = parser.add_command("fmt", "format templates and parameter files")
    command.add_argument(
        "paths",
        action=_Paths,
        nargs="*",
        type=file_path,
        metavar="PATH",
        help="files, or folders to search; - is standard input to standard output",
    )
    command.add_flag("--check", "write nothing; name the files that would change")
    add_out(command)

    command = parser.add_command("build", "print a project as the one template that is sent")
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    add_out(command)

    command = parser.add_command("eval", "print an expression's value as JSON")
    command.add_argument("expression", type=valid_text, metavar="EXPR")
    command.add_argument(
        "--template",
        metavar="FILE",
        help="evaluate among the declarations of this template, or of this .bicepparam file's",
    )
    command.add_format()
    add_out(command)
    command.add_parameters()


def declare_trying(parser: Parser) -> None:
    command = parser.add_command("render", "print each resource as it would be deployed")
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    command.add_name("--env", "take this environment's parameters")
    command.add_argument("--format", choices=("yaml", "json"), default="yaml")
    add_out(command)
    command.add_parameters()

    command = parser.add_command("test", "run the tests in *.test.bicep files")
    command.add_argument(
        "paths",
        action=_Paths,
        nargs="*",
        type=file_path,
        metavar="PATH",
        help="files, or folders to search",
    )
    command.add_flag("--update", "write the snapshots that are missing or differ")
    command.add_argument(
        "-k",
        type=valid_text,
        default="",
        dest="only",
        metavar="TEXT",
        help="only those with this in their name or file",
    )
    command.add_format("junit")
    add_out(command)

    command = parser.add_command("run", "simulate what pipelines and routes do to an event")
    command.add_argument(
        "file", metavar="FILE", help="a pipeline's .yml file, a template, or a .bicepparam file"
    )
    start = command.add_mutually_exclusive_group()
    start.add_argument("--pipeline", type=valid_text, metavar="NAME", help="run this pipeline")
    start.add_argument(
        "--device", type=valid_text, metavar="NAME", help="send from this device to every target"
    )
    events = command.add_mutually_exclusive_group(required=True)
    events.add_argument("--line", type=valid_text, metavar="TEXT", help="an event's message")
    events.add_argument("--event", type=valid_text, metavar="JSON", help="a whole event")
    events.add_argument(
        "--input",
        type=file_path,
        metavar="FILE",
        help="a message or a JSON object on each line; - is standard input",
    )
    command.add_argument(
        "--stub",
        type=valid_text,
        action="append",
        default=[],
        dest="stubs",
        metavar="STEP=JSON",
        help="the fields that a step which is not simulated would set, by its tag or processor",
    )
    command.add_name("--env", "take this environment's parameters")
    command.add_format()
    add_out(command)
    command.add_parameters()


def declare_authoring(parser: Parser) -> None:
    command = parser.add_command("graph", "print where events go, and what waits for what")
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    command.add_argument("--format", choices=("mermaid", "json"), default="mermaid")
    add_out(command)

    command = parser.add_command("types", "describe resource types, settings and processors")
    command.add_argument(
        "type",
        nargs="?",
        metavar="TYPE",
        help="a resource type (devices), a device or target type (syslog, targets/syslog), "
        "or processors[/NAME]",
    )
    command.add_format()

    command = parser.add_command("explain", "explain a diagnostic code")
    command.add_argument("code", nargs="?", metavar="CODE", help="without one, list them all")
    command.add_format()

    command = parser.add_command("new", "start a project, or print a new resource")
    command.add_argument(
        "type", metavar="project|TYPE", help="project, or a resource type such as devices"
    )
    command.add_argument(
        "name",
        type=valid_text,
        nargs="?",
        metavar="DIR|NAME",
        help="the project's folder, or the resource's name",
    )
    command.add_argument(
        "--type", dest="kind", metavar="KIND", help="a device's or target's type, such as syslog"
    )
    add_out(command)

    command = parser.add_command("import", "print a DataStream YAML configuration as a template")
    command.add_argument(
        "paths",
        action=_Paths,
        nargs="+",
        type=file_path,
        metavar="PATH",
        help="YAML files or folders; - is standard input",
    )
    command.add_argument(
        "--pipelines", type=file_path, metavar="DIR", help="write each pipeline to a file there"
    )
    add_out(command)

    command = parser.add_command("completion", "print the completion script for a shell")
    command.add_argument("shell", choices=("bash", "zsh"))
    add_out(command)

    command = parser.add_command("lsp", "run the language server, for an editor")
    command.add_flag("--stdio", "talk over standard input and output (the default)")
