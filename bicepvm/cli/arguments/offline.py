"""The options of the commands that need no tenant."""

import argparse

from bicepvm.cli.arguments.shared import add_format, add_parameters, file_path, valid_text


def declare_check(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths", nargs="*", metavar="PATH", help="files, or folders to search; - is standard input"
    )
    command.add_argument("--strict", action="store_true", help="fail on warnings too")
    command.add_argument("--fix", action="store_true", help="apply the safe fixes, in place")
    command.add_argument("--info", action="store_true", help="show findings of level info too")
    command.add_argument(
        "--with-parameter-files",
        action="store_true",
        help="also check the .bicepparam files under the current folder that use these templates",
    )
    add_format(command, "sarif", "github")
    add_parameters(command)


def declare_fmt(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths",
        nargs="*",
        type=file_path,
        metavar="PATH",
        help="files, or folders to search; - is standard input to standard output",
    )
    command.add_argument(
        "--check", action="store_true", help="write nothing; name the files that would change"
    )


def declare_eval(command: argparse.ArgumentParser) -> None:
    command.add_argument("expression", type=valid_text, metavar="EXPR")
    command.add_argument(
        "--template",
        metavar="FILE",
        help="evaluate among the declarations of this template, or of this .bicepparam file's",
    )
    add_format(command)
    add_parameters(command)


def declare_graph(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a template, or a .bicepparam file")
    command.add_argument("--format", choices=("mermaid", "json"), default="mermaid")


def declare_types(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "type",
        nargs="?",
        metavar="TYPE",
        help="a resource type (devices), or a device or target type (syslog, targets/syslog)",
    )
    add_format(command)


def declare_explain(command: argparse.ArgumentParser) -> None:
    command.add_argument("code", nargs="?", metavar="CODE", help="without one, list them all")
    add_format(command)


def declare_lsp(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--stdio", action="store_true", help="talk over standard input and output (the default)"
    )
