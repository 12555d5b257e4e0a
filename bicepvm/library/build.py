"""The public function that builds a project."""

import os
from contextlib import suppress

from bicepvm import limits
from bicepvm.check.codes import config_finder
from bicepvm.check.projects import load_template
from bicepvm.check.templates import check_for_any_values, faults_as_diagnostics
from bicepvm.diagnostics.diagnostic import Diagnostic, TemplateError, has_errors
from bicepvm.library.check import PathLike
from bicepvm.project.discovery import refuse_json
from bicepvm.project.files import read_source
from bicepvm.project.template_files import TemplateFiles
from bicepvm.syntax.formatter import TooLongError, format_text
from bicepvm.text import Source


def build_template(path: PathLike) -> str:
    """A project as one template in the backend's subset, whether or not it has opted in.

    Raises `TemplateError` if it has errors, and `InputError` if the file cannot be opened.
    """
    return build_checked(path)[0]


def build_checked(path: PathLike) -> tuple[str, list[Diagnostic]]:
    """The text, and the warnings."""
    files = TemplateFiles(os.fspath(path), config_finder())
    refuse_json(files.template_path)
    config = files.config._replace(builds=True)
    with faults_as_diagnostics(files.template_path):
        template = load_template(read_source(files.template_path), config)
        # A template that is refused may hold a secret, which is not to be printed.
        diagnostics = check_for_any_values(template, config).diagnostics
        if has_errors(diagnostics):
            raise TemplateError(diagnostics)
        text = template.source.text
        if template.parts:
            with suppress(TooLongError):
                most = limits.TEMPLATE_BYTES
                text = format_text(Source(text), is_parameter_file=False, most_bytes=most) or text
    return text, diagnostics
