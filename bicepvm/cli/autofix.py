"""`check --fix`: repairs files in place."""

from bicepvm import limits
from bicepvm.check.autofix import fix_source
from bicepvm.check.templates import faults_as_diagnostics
from bicepvm.cli.output import Output
from bicepvm.cli.user_files import encode_like, read_start, rewrite
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.discovery import STANDARD_INPUT
from bicepvm.project.files import is_parameter_file, most_bytes, source_of
from bicepvm.text import count_of


def fix_files(paths: list[str], configs: ConfigFinder, errors: Output) -> bool:
    """Apply the safe fixes in place, and return whether every file could be fixed."""
    if STANDARD_INPUT in paths:
        raise InputError("--fix rewrites files, so it cannot take -. Name the file.")
    went_well = True
    # Templates first, as a parameter file is checked against its own.
    for path in sorted(paths, key=is_parameter_file):
        config = configs.for_file(path)
        try:
            _fix_file(path, config, errors)
        except InputError as error:
            errors.error(str(error))
            went_well = False
    return went_well


def _fix_file(path: str, config: Config, errors: Output) -> None:
    limit = limits.PARAMETER_FILE_BYTES if is_parameter_file(path) else limits.TEMPLATE_BYTES
    data = read_start(path, most_bytes(limit))
    try:
        with faults_as_diagnostics(path):
            text, applied = fix_source(source_of(data, path, limit), config)
    except TemplateError as error:
        raise InputError(f"{path} is left as it is. {error.diagnostics[0].message}") from None
    if applied:
        if read_start(path, most_bytes(limit)) != data:
            raise InputError(f"{path} changed meanwhile, and is left as it is. Try again.")
        rewrite(path, encode_like(data, text))
        errors.line(f"Fixed {count_of(applied, 'problem')} in {path}.")
