"""`bicepvm import`: print a DataStream YAML configuration as a template."""

# ruff: noqa: N999 - a command's module has the command's name
import os
from pathlib import Path

from bicepvm.cli import exit_codes
from bicepvm.cli.arguments import Options
from bicepvm.cli.inputs import read_standard_input
from bicepvm.cli.output import Output
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.discovery import STANDARD_INPUT
from bicepvm.project.files import file_identity, read_source
from bicepvm.scaffold.new_files import write_new_files
from bicepvm.scaffold.yaml_import.importer import import_configuration
from bicepvm.text import Source

_WHAT = "YAML configuration"


def run(options: Options, output: Output) -> int:
    files = {file_identity(each): each for path in options.paths for each in _files_of(path)}
    config = ConfigFinder().for_folder(os.getcwd())
    pipelines_at = _from_template(options.pipelines, options.out_file, config)
    imported = import_configuration([_read(each) for each in files.values()], config, pipelines_at)
    if options.pipelines:
        written = write_new_files(Path(options.pipelines), imported.files)
        output.errors.lines((f"Wrote {each}",) for each in written)
    output.errors.lines((("warning: ", "bold yellow"), each) for each in imported.warnings)
    output.encoded(imported.text.encode())
    return exit_codes.OK


def _from_template(folder: str | None, template: str | None, config: Config) -> str | None:
    """The path to the pipelines' folder, as the template is to write it."""
    if folder is None:
        return None
    if not config.builds or config.path is None:
        raise InputError(
            "--pipelines needs a project that is built. Put 'enabled = true' under [build] in "
            "bicepvm.toml, here or in a folder above."
        )
    project = Path(config.path).resolve().parent
    if not Path(folder).resolve().is_relative_to(project):
        raise InputError(f"{folder} is outside the project, {project}. Name a folder in it.")
    return Path(os.path.relpath(folder, os.path.dirname(template or "") or os.curdir)).as_posix()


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
