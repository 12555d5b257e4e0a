"""The parser, with the options that commands of every kind take."""

import argparse
import re
from functools import cached_property
from typing import NoReturn

from bicepvm.cli import exit_codes

# What argparse repeats of an argument, which may be a secret. It has no hook to leave that out.
_ECHOES = (
    r"""(?s)(?:(?<=invalid choice)|(?<=ignored explicit argument)|(?<= value)):? """
    r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
    r"|=.*(?= could match )|(?<=unrecognized arguments):.*"
)


def valid_text(argument: str) -> str:
    """An argument that is text and not a path. Its bytes must be valid, or it would be altered."""
    try:
        argument.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError(
            "it is not valid UTF-8. Set the terminal to UTF-8, or set PYTHONUTF8=1 if it is"
        ) from None
    return argument


def _assignment(text: str) -> tuple[str, str]:
    name, separator, value = text.partition("=")
    if not separator or not name:
        # The text is not quoted: it may be a secret that lacks its name.
        raise argparse.ArgumentTypeError("write the parameter's name, then =, then its value")
    return name, valid_text(value)


def file_path(text: str) -> str:
    if not text:
        # Most likely a shell variable that is not set, which must not mean the default.
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


class Parser(argparse.ArgumentParser):
    """The parser of `bicepvm`, of one of its commands, or of a command's action."""

    def error(self, message: str) -> NoReturn:
        """End a usage error with our exit code, and without the whole usage."""
        message = re.sub(_ECHOES, "", message)
        self.exit(exit_codes.USAGE, f"error: {message}\nFor help, run: {self.prog} --help\n")

    @cached_property
    def commands(self) -> "argparse._SubParsersAction[Parser]":
        return self.add_subparsers(
            dest="command", required=True, metavar="COMMAND", help="one of those below"
        )

    def add_command(self, name: str, summary: str) -> "Parser":
        """Add a command to `bicepvm`, or an action to a command such as `sandbox`."""
        if self.prog == "bicepvm":
            # Without `help`, argparse leaves it out of its list. Ours groups the commands by task.
            return self.commands.add_parser(name, description=summary, allow_abbrev=False)
        return self.commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    def add_flag(self, option: str, summary: str) -> None:
        self.add_argument(option, action="store_true", help=summary)

    def add_path(self, option: str, metavar: str, summary: str) -> None:
        self.add_argument(option, type=file_path, metavar=metavar, help=summary)

    def add_name(self, option: str, summary: str) -> None:
        self.add_argument(option, type=valid_text, metavar="NAME", help=summary)

    def add_parameters(self) -> None:
        group = self.add_argument_group("parameters (later files win, and -p wins over all)")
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

    def add_format(self, *choices: str) -> None:
        self.add_argument("--format", choices=("text", "json", *choices), default="text")

    def add_address(self, port: int) -> None:
        self.add_argument("--host", default="127.0.0.1", help="the address (default: 127.0.0.1)")
        self.add_argument(
            "--port", type=_port, default=port, help=f"0 takes a free one (default: {port})"
        )

    def add_detailed_exitcode(self, when: str = "would change") -> None:
        self.add_flag("--detailed-exitcode", f"exit with 2 if anything {when}")
