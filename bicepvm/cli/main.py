"""Runs a command, and turns whatever goes wrong into a message and an exit code."""

import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn, TextIO

from bicepvm import limits
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import parse_arguments
from bicepvm.cli.output import Output
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError, TemplateError


def run() -> NoReturn:
    """The entry point of a process of our own."""
    _leave_ascii_locale()
    _stand_in_for_closed_streams()
    is_brief = sys.argv[1:2] in (["check"], ["fmt"], ["whatif"])
    # Trees and values have no cycles, so frequent collections would only walk them in vain.
    gc.set_threshold(500_000 if is_brief else 200_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    code = main(sys.argv[1:])
    if is_brief:
        _exit_at_once(code)
    gc.freeze()
    sys.exit(code)


def _leave_ascii_locale() -> None:
    """Starts again in UTF-8 mode, as there is no other way to open a path that a file spells."""
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions and sys.executable:
        with suppress(OSError):
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _stand_in_for_closed_streams() -> None:
    """A service or a scheduler may start us without them."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def _exit_at_once(code: int) -> None:
    """Skips taking every module apart. Only for commands that leave no thread or file open."""
    # A profiler or a coverage tool writes its results as the interpreter ends.
    if sys.gettrace() or sys.getprofile() or {"coverage", "cProfile"} & sys.modules.keys():
        return
    with suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)


def main(arguments: Sequence[str]) -> int:
    limits.reserve_stack()
    errors = Output(sys.stderr)
    try:
        options = parse_arguments(arguments)
        if not all(map(str.isascii, arguments)):
            from bicepvm.cli.locales import decode_options

            decode_options(options)
        command = import_module(f"bicepvm.cli.commands.{options.command}")
        return int(command.run(options, Output(sys.stdout)))
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        errors.line("Interrupted.")
        return exit_codes.INTERRUPTED
    except BrokenPipeError:
        _drop(sys.stdout)
        _drop(sys.stderr)
        return exit_codes.BROKEN_PIPE
    except TemplateError as error:
        from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of

        errors.lines(diagnostic_lines(error.diagnostics))
        return exit_code_of(error.diagnostics)
    except BicepvmError as error:
        errors.line(("error: ", "bold red"), str(error))
        return exit_codes.USAGE if isinstance(error, InputError) else exit_codes.UNREACHABLE
    except Exception as fault:
        if cause := _outside_cause(fault):
            _drop(sys.stdout)
            errors.line(("error: ", "bold red"), cause)
            return exit_codes.USAGE
        from bicepvm.check.templates import internal_error

        errors.line(("error VM015: ", "bold red"), internal_error("", fault).message)
        return exit_codes.INTERNAL


def _drop(stream: TextIO) -> None:
    """Or the interpreter would try to write it again, and complain, as it exits."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _outside_cause(fault: Exception) -> str | None:
    if isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The output cannot be written: {fault.strerror}. Free some space, and run it again."
    if isinstance(fault, UnicodeEncodeError) and sys.getfilesystemencoding() != "utf-8":
        return "A path has a character that the locale lacks. Set PYTHONUTF8=1."
    return None
