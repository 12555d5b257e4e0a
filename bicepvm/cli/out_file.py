"""`--out`: a command's result goes to a file, as PowerShell's `>` would encode it anew."""

import io
import os
from collections.abc import Callable
from contextlib import redirect_stdout

from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.user_files import write_whole
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.files import file_identity

_PRINT_TEMPLATES = ("new", "import", "export", "fmt", "build")


def run_into_file(run: Callable[[Options, Output], int], options: Options) -> int:
    """Run a command, and save what it prints. If that is nothing, an older file stays."""
    path = options.out_file
    _refuse_to_replace(path, options)
    printed = io.BytesIO()
    stream = io.TextIOWrapper(printed, "utf-8", "backslashreplace", "\n", write_through=True)
    with redirect_stdout(stream):
        code = run(options, Output(stream))
    if printed.getvalue():
        write_whole(path, printed.getvalue(), is_private=False)
    return code


def _refuse_to_replace(path: str, options: Options) -> None:
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise InputError(f"{path} is not a regular file. Name a file for the output.")
    given = vars(options)
    inputs = [*given.get("paths", ()), *given.get("params", ()), given.get("file") or ""]
    inputs.append(given.get("input") or "")
    is_template = path.lower().endswith((".bicep", ".bicepparam"))
    is_report = options.command not in _PRINT_TEMPLATES
    if file_identity(path) in map(file_identity, inputs) or (is_template and is_report):
        raise InputError(f"The output would replace {path}, which is an input. Name another file.")
