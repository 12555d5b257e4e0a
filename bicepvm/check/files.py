"""Checks a file of either kind, by its path."""

from bicepvm import limits
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.templates import check_template, guarded
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.config import ConfigFinder
from bicepvm.project.files import is_parameter_file, read_source


def check_path(path: str, parameters: ParameterSources, configs: ConfigFinder) -> list[Diagnostic]:
    def run() -> list[Diagnostic]:
        if not is_parameter_file(path):
            return check_template(read_source(path), parameters, configs.for_file(path))
        source = read_source(path, limits.PARAMETER_FILE_BYTES, "parameter file")
        return check_parameter_file(source, parameters, configs.for_file(path))

    return guarded(path, run)
