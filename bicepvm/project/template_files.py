"""The one way to find a template, its configuration and the parameter file that names it."""

import os
from contextlib import suppress
from functools import cached_property

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.files import beside, is_parameter_file, read_source
from bicepvm.syntax import tree
from bicepvm.syntax.parser import parse_parameter_file


class TemplateFiles:
    """What a path stands for: a template, or a `.bicepparam` file and the template that it uses.

    Each file is read when it is first needed, and raises as `read_source` does.
    """

    def __init__(self, path: str, configs: ConfigFinder) -> None:
        self.path = path
        self.parameter_files = [path] if is_parameter_file(path) else []
        self._configs = configs

    @cached_property
    def template_path(self) -> str:
        return template_of(self.path) if self.parameter_files else self.path

    @property
    def config(self) -> Config:
        """The template's configuration."""
        return self._configs.for_file(self.template_path)

    def tenant_config(self) -> Config:
        """The configuration that has the environments: the template's, or the current folder's."""
        path = self.path
        # A parameter file that is not text is reported when the template is read.
        with suppress(TemplateError):
            path = self.template_path
        config = self._configs.for_file(path)
        return config if config.path else self._configs.for_folder(os.getcwd())


def template_of(path: str) -> str:
    """The path of the template that a `.bicepparam` file uses."""
    limits.reserve_stack()
    source = read_source(path, limits.PARAMETER_FILE_BYTES, "parameter file")
    for statement in parse_parameter_file(source).statements:
        if isinstance(statement, tree.Declaration) and statement.keyword == "using":
            if isinstance(statement.value, tree.Literal):
                return beside(path, str(statement.value.value))
            break
    raise InputError(f"{path} does not name its template. Begin it with using 'main.bicep'.")
