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
    paths = {file_identity(each): each for each in options.paths}.values()
    catalog = ConfigFinder().for_folder(os.getcwd()).catalog
    imported = import_configuration([_read(each) for each in paths], catalog)
    output.errors.lines((("warning: ", "bold yellow"), each) for each in imported.warnings)
    # A template is UTF-8, whatever the locale.
    output.stream.buffer.write(imported.text.encode())
    output.stream.buffer.flush()
    return exit_codes.OK


def _read(path: str) -> Source:
    try:
        if path == STANDARD_INPUT:
            return read_standard_input(_WHAT)
        return read_source(path, what=_WHAT)
    except TemplateError as error:
        raise InputError(f"{path}: {error.diagnostics[0].message}") from None
