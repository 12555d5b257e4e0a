"""The options of the commands with which one starts."""

import argparse

from bicepvm.cli.arguments.shared import file_path, valid_text


def declare_new(command: argparse.ArgumentParser) -> None:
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


def declare_import(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths", nargs="+", type=file_path, metavar="FILE", help="YAML files; - is standard input"
    )


def declare_completion(command: argparse.ArgumentParser) -> None:
    command.add_argument("shell", choices=("bash", "zsh"))
