"""Checks a file of any kind, by its path."""

from bicepvm import limits
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.pipeline_files import check_pipeline_file
from bicepvm.check.templates import check_template, guarded
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.config import ConfigFinder
from bicepvm.project.files import is_parameter_file, is_pipeline_file, read_source


def check_path(path: str, parameters: ParameterSources, configs: ConfigFinder) -> list[Diagnostic]:
    def run() -> list[Diagnostic]:
        if is_pipeline_file(path):
            return check_pipeline_file(read_source(path, what="pipeline"), configs.for_file(path))
        if not is_parameter_file(path):
            return check_template(read_source(path), parameters, configs.for_file(path))
        source = read_source(path, limits.PARAMETER_FILE_BYTES, "parameter file")
        return check_parameter_file(source, parameters, configs.for_file(path))

    return guarded(path, run)
