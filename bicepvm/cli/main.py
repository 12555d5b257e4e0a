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
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError, TemplateError


def run() -> NoReturn:
    """The entry point of a process of our own."""
    # A service or a scheduler may have left a standard stream closed.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    is_short_lived = sys.argv[1:2] in (["check"], ["fmt"], ["whatif"])
    # Trees and values have no cycles, so frequent collections would only walk them in vain.
    gc.set_threshold(500_000 if is_short_lived else 200_000, 20, 100)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    code = main(sys.argv[1:])
    # Or the interpreter would walk every tree once more as it exits.
    gc.freeze()
    sys.exit(code)


def main(arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, and return its exit code."""
    limits.reserve_stack()
    errors = Output(sys.stderr)
    try:
        options = parse_arguments(arguments)
        command = import_module(f"bicepvm.cli.commands.{options.command}")
        return int(command.run(options, Output(sys.stdout)))
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        errors.line("Interrupted.")
        return exit_codes.INTERRUPTED
    except BrokenPipeError:
        _discard(sys.stdout)
        _discard(sys.stderr)
        return exit_codes.BROKEN_PIPE
    except TemplateError as error:
        errors.lines(diagnostic_lines(error.diagnostics))
        return exit_code_of(error.diagnostics)
    except BicepvmError as error:
        errors.error(str(error))
        return exit_codes.USAGE if isinstance(error, InputError) else exit_codes.UNREACHABLE
    except Exception as fault:
        if cause := _outside_cause(fault):
            _discard(sys.stdout)
            errors.error(cause)
            return exit_codes.USAGE
        # Here, so that only a command loads the checker.
        from bicepvm.check.templates import internal_error

        errors.error(internal_error("", fault).message, "VM015")
        return exit_codes.INTERNAL


def _discard(stream: TextIO) -> None:
    """Send a broken stream to the null device, or the interpreter would flush it as it exits."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _outside_cause(fault: Exception) -> str | None:
    """The message for a fault that is the machine's and not ours, or None."""
    if isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The output cannot be written: {fault.strerror}. Free some space, and run it again."
    if isinstance(fault, UnicodeEncodeError) and sys.getfilesystemencoding() != "utf-8":
        return "A path has a character that the locale lacks. Set PYTHONUTF8=1."
    return None
