"""Checks a pipeline's YAML file by itself."""

from collections.abc import Callable

from bicepvm.check.suppressions import visible
from bicepvm.diagnostics.diagnostic import Diagnostic, locate
from bicepvm.diagnostics.source_secrets import NO_SECRETS
from bicepvm.embedded.yaml_document import check_yaml
from bicepvm.embedded.yaml_secrets import find_secrets
from bicepvm.project.config import Config
from bicepvm.rules import secret_in_pipeline
from bicepvm.rules.support.text_origins import verbatim
from bicepvm.rules.support.yaml_documents import placed_finding
from bicepvm.text import LoadedSource, Source


def check_pipeline_file(
    source: Source, config: Config, is_declared: Callable[[str], bool] = lambda pattern: False
) -> list[Diagnostic]:
    """All but what only a template can tell: its placeholders, and the names that it calls.

    `is_declared` tells whether the library has a grok pattern of a name.
    """
    text, file = source.text, LoadedSource(source.text, source.path)
    credentials = (secret_in_pipeline.issue_of(e) for e in find_secrets(text) if e.field)
    origin = verbatim(text, 0)._replace(file=file)
    findings = [
        placed_finding(file, text, each, origin, each.span)
        for each in (*check_yaml(text, True).issues, *credentials)
        if not (each.unless_declared and is_declared(each.unless_declared))
    ]
    return locate(visible(findings, file, config), file, NO_SECRETS)
