"""Checks a file of any kind, by its path."""

from bicepvm import limits
from bicepvm.analysis.template import Template
from bicepvm.check.parameter_files import check_parameter_file
from bicepvm.check.pipeline_files import check_pipeline_file
from bicepvm.check.projects import load_template
from bicepvm.check.templates import check_template, guarded
from bicepvm.diagnostics.diagnostic import Diagnostic
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.files import is_parameter_file, is_pipeline_file, read_source


class FileChecker:
    """Checks files in turn. Parameter files that follow each other share their template."""

    def __init__(self, parameters: ParameterSources, configs: ConfigFinder) -> None:
        self.parameters, self.configs = parameters, configs
        # Only the last one, so that memory does not grow with the number of files.
        self._template: dict[tuple[str, str | None], Template] = {}

    def check(self, path: str) -> list[Diagnostic]:
        return guarded(path, lambda: self._check(path, self.configs.for_file(path)))

    def _check(self, path: str, config: Config) -> list[Diagnostic]:
        if is_pipeline_file(path):
            return check_pipeline_file(read_source(path, what="pipeline"), config)
        if not is_parameter_file(path):
            return check_template(read_source(path), self.parameters, config)
        source = read_source(path, limits.PARAMETER_FILE_BYTES, "parameter file")
        return check_parameter_file(
            source, self.parameters, config, lambda used: self._load(used, config)
        )

    def _load(self, path: str, config: Config) -> Template:
        key = path, config.path
        if key not in self._template:
            self._template = {key: load_template(read_source(path), config)}
        return self._template[key]
