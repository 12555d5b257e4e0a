"""`bicepvm import`: print a DataStream YAML configuration as a template."""

# ruff: noqa: N999 - a command's module has the command's name
import os

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import read_standard_input
from bicepvm.cli.output import Output
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.project.config import ConfigFinder
from bicepvm.project.discovery import STANDARD_INPUT
from bicepvm.project.files import file_identity, read_source
from bicepvm.scaffold.yaml_import.importer import import_configuration
from bicepvm.text import Source

_WHAT = "YAML configuration"


def run(options: Options, output: Output) -> int:
    files = {file_identity(each): each for path in options.paths for each in _files_of(path)}
    config = ConfigFinder().for_folder(os.getcwd())
    imported = import_configuration([_read(each) for each in files.values()], config)
    output.errors.lines((("warning: ", "bold yellow"), each) for each in imported.warnings)
    output.encoded(imported.text.encode())
    return exit_codes.OK


def _files_of(path: str) -> list[str]:
    """The file itself, or the YAML files under a folder, but for hidden ones such as `.github/`."""
    if not os.path.isdir(path):
        return [path]
    found = []
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        for name in sorted(names):
            if name.lower().endswith((".yml", ".yaml")) and not name.startswith("."):
                found.append(os.path.join(folder, name))
    if not found:
        raise InputError(f"The folder {path} has no .yml or .yaml files. Name one that has.")
    return found


def _read(path: str) -> Source:
    try:
        if path == STANDARD_INPUT:
            return read_standard_input(_WHAT)
        return read_source(path, what=_WHAT)
    except TemplateError as error:
        raise InputError(f"{path}: {error.diagnostics[0].message}") from None
