"""Runs a command, and turns whatever goes wrong into a message and an exit code."""

import errno
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from bicepvm import limits
from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import parse_arguments
from bicepvm.cli.output import Output
from bicepvm.cli.render.diagnostics import diagnostic_lines, exit_code_of
from bicepvm.cli.streams import discard, prepare_standard_streams
from bicepvm.diagnostics.diagnostic import BicepvmError, InputError, TemplateError


def run() -> NoReturn:
    """The entry point of a process of our own."""
    prepare_standard_streams()
    is_short_lived = sys.argv[1:2] in (["check"], ["fmt"], ["whatif"])
    # Trees and values have no cycles, so frequent collections would only walk them in vain.
    gc.set_threshold(2_000_000 if is_short_lived else 200_000, 20, 100)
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
        if getattr(options, "out_file", None):
            # Here, as it loads modules that most runs do not need.
            from bicepvm.cli.out_file import run_into_file

            return run_into_file(command.run, options)
        return int(command.run(options, Output(sys.stdout)))
    except SystemExit as stop:
        return int(stop.code or 0)
    except KeyboardInterrupt:
        errors.line("Interrupted.")
        return exit_codes.INTERRUPTED
    except BrokenPipeError:
        discard(sys.stdout)
        discard(sys.stderr)
        return exit_codes.BROKEN_PIPE
    except TemplateError as error:
        errors.lines(diagnostic_lines(error.diagnostics))
        return exit_code_of(error.diagnostics)
    except BicepvmError as error:
        errors.error(str(error))
        return exit_codes.USAGE if isinstance(error, InputError) else exit_codes.UNREACHABLE
    except Exception as fault:
        if cause := _outside_cause(fault):
            discard(sys.stdout)
            errors.error(cause)
            return exit_codes.USAGE
        # Here, so that only a command loads the checker.
        from bicepvm.check.templates import internal_error

        errors.error(internal_error("", fault).message, "VM015")
        return exit_codes.INTERNAL


def _outside_cause(fault: Exception) -> str | None:
    """The message for a fault that is the machine's and not ours, or None."""
    if isinstance(fault, OSError) and fault.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The output cannot be written: {fault.strerror}. Free some space, and run it again."
    if isinstance(fault, UnicodeEncodeError) and sys.getfilesystemencoding() != "utf-8":
        return "A path has a character that the locale lacks. Set PYTHONUTF8=1."
    return None
