"""`--out`: a command's result goes to a file, as PowerShell's `>` would encode it anew."""

import io
import os
from collections.abc import Callable
from contextlib import redirect_stdout, suppress

from bicepvm.check.roots import FileGraph
from bicepvm.cli.arguments import Options
from bicepvm.cli.output import Output
from bicepvm.cli.user_files import write_whole
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.config import OWN_FILE, SHARED_FILE, ConfigFinder
from bicepvm.project.discovery import walk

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
    is_template = path.lower().endswith((".bicep", ".bicepparam"))
    is_report = options.command not in _PRINT_TEMPLATES
    is_config = os.path.basename(path) in (OWN_FILE, SHARED_FILE)
    if is_config or (is_template and is_report) or _inputs_of(options).reaches(path):
        raise InputError(f"The output would replace {path}, which is an input. Name another file.")


def _inputs_of(options: Options) -> FileGraph:
    """The files that are named or in a named folder, and those that their configurations name."""
    given, configs = vars(options), ConfigFinder()
    named = [*given.get("params", ()), given.get("file"), given.get("input")]
    if "paths" in given:
        named += given["paths"] or [os.curdir]
    paths = [each for each in named if each]
    # The command itself reports a broken configuration.
    for folder in [each for each in paths if os.path.isdir(each)]:
        with suppress(InputError):
            paths += walk(folder, configs)
    # A set, as most files share their configuration.
    configured: set[str] = set()
    for each in paths:
        with suppress(InputError):
            config = configs.for_file(each)
            configured.update(config.extended)
            for environment in config.environments:
                configured.update(environment.parameter_files)
    return FileGraph([*paths, *configured], configs, always_builds=True)
