"""`check --fix`: repairs files in place."""

import sys

from bicepvm import limits
from bicepvm.check.autofix import fix_source
from bicepvm.check.templates import guarded
from bicepvm.cli.output import Output
from bicepvm.cli.rewriting import encode_like, read_original, rewrite
from bicepvm.diagnostics.diagnostic import Diagnostic, InputError
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.discovery import STANDARD_INPUT
from bicepvm.project.files import is_parameter_file, source_of
from bicepvm.text import count_of


def fix_files(paths: list[str], configs: ConfigFinder) -> bool:
    """Whether nothing went wrong. One file's trouble does not stop the others."""
    if STANDARD_INPUT in paths:
        raise InputError("--fix rewrites files, so it cannot take -. Name the file.")
    errors, went_well = Output(sys.stderr), True
    # Templates first, as a parameter file is checked against its own.
    for path in sorted(paths, key=is_parameter_file):
        config = configs.for_file(path)
        try:
            if applied := _fix_file(path, config):
                errors.line(f"Fixed {count_of(applied, 'problem')} in {path}.")
        except InputError as error:
            errors.line(("error: ", "bold red"), str(error))
            went_well = False
    return went_well


def _fix_file(path: str, config: Config) -> int:
    limit = limits.PARAMETER_FILE_BYTES if is_parameter_file(path) else limits.TEMPLATE_BYTES
    data, applied = read_original(path, limit), 0

    def run() -> list[Diagnostic]:
        nonlocal applied
        text, count = fix_source(source_of(data, path, limit), config)
        if count:
            if read_original(path, limit) != data:
                raise InputError(f"{path} changed meanwhile, and is left as it is. Try again.")
            rewrite(path, encode_like(data, text))
            applied = count
        return []

    if stopped := guarded(path, run):
        raise InputError(f"{path} is left as it is. {stopped[0].message}")
    return applied
