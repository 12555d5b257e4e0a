"""The YAML documents of a template's resources, and their issues as findings in its source."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.processors import secret_fields
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.diagnostics.finding import Elsewhere, Finding, Severity, replacement
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.source_secrets import SourceSecrets
from bicepvm.diagnostics.spelling import close_matches
from bicepvm.embedded.yaml_document import LONGEST_TEXT, CheckedYaml, check_yaml
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.embedded.yaml_secrets import find_secrets
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Object, Secret, Unknown, Value
from bicepvm.rules.support.text_origins import TextTemplate, text_templates_of
from bicepvm.syntax.tree import Node
from bicepvm.text import LoadedSource, Source, Span

# A loop can make far more text than a template holds.
_MOST_CHARACTERS = 2 * LONGEST_TEXT
_TITLES = {
    "yaml-syntax": "Put the value in quotes",
    "bad-condition": "Correct the operator",
    "bad-regex": "Write the group as ${n}",
    "bad-date": "Correct it",
    "bad-dissect": "Keep only the field's name",
}


class Document(NamedTuple):
    """The YAML in one resource's property `key`, which `expression` makes from the `origins`."""

    instance: Instance
    key: str
    text: str
    yaml: CheckedYaml
    expression: Node
    origins: list[TextTemplate]


def read_documents(
    bindings: Bindings,
    written: Iterable[tuple[Instance, Object]],
    loaded: Mapping[str, LoadedSource],
) -> list[Document]:
    found = []
    checked: dict[tuple[str, str], CheckedYaml] = {}
    origins: dict[Node, list[TextTemplate]] = {}
    left = _MOST_CHARACTERS
    for instance, properties in written:
        is_pipeline = instance.type is PIPELINES or instance.type is CHILD_PIPELINES
        key = "content" if is_pipeline else "configuration"
        if not instance.type.find(key) or properties.get(key) is None:
            continue
        _, expression, is_exact = origin_in_body(bindings, instance.symbol, ("properties", key))
        if expression not in origins:
            origins[expression] = text_templates_of(bindings, expression, loaded)
        for text in texts_of(properties.get(key), origins[expression] if is_exact else []):
            if (key, text) not in checked:
                if len(text) > left:
                    continue
                left -= len(text)
                checked[key, text] = check_yaml(text, is_pipeline)
            found.append(
                Document(instance, key, text, checked[key, text], expression, origins[expression])
            )
    return found


def texts_of(value: Value, origins: list[TextTemplate]) -> list[str]:
    """Return the text that a value is, or that it is made from if it is unknown or secret."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Unknown | Secret):
        return []
    # A secret is never opened: what is written around it is checked instead.
    return [text for each in origins if (text := each.with_stand_ins())]


def finding_of(source: Source, document: Document, issue: YamlIssue) -> Finding:
    """Turn an issue in a document's text into a finding where that text is written."""
    text, expression = document.text, document.expression
    if placed := place_of(document.origins, text, issue.span):
        return placed_finding(source, text, issue, *placed)
    line = text.count("\n", 0, issue.span.start) + 1
    message = Phrase("Line {line} of the YAML: {problem}", line=line, problem=issue.message)
    return Finding(issue.rule, _severity(issue), message, expression.start, expression.end)


def placed_finding(
    source: Source, text: str, issue: YamlIssue, origin: TextTemplate, span: Span
) -> Finding:
    file, fix = origin.file or source, None
    is_as_written = file.text[span.start : span.end] == text[slice(*issue.span)]
    needs_escapes = "'''" if origin.is_verbatim else r"['\\\n]|\$\{"
    if issue.replacement and is_as_written and not re.search(needs_escapes, issue.replacement):
        title = _TITLES.get(issue.rule, "Correct the name")
        fix = replacement(span, issue.replacement, title)
    finding = Finding(issue.rule, _severity(issue), issue.message, span.start, span.end, fix)
    if origin.file is None:
        return finding
    near = secret_near(file, finding)
    secrets = [*(each for each, _ in find_secrets(file.text)), *([near] if near else [])]
    return finding._replace(elsewhere=Elsewhere(file, SourceSecrets(secrets)))


def _severity(issue: YamlIssue) -> Severity:
    return Severity.WARNING if issue.is_likely else Severity.INFO


def place_of(
    origins: list[TextTemplate], text: str, span: Span
) -> tuple[TextTemplate, Span] | None:
    """Find a span of an evaluated text in the one that it was made from."""
    return next(((each, found) for each in origins if (found := each.place(text, span))), None)


def secret_near(source: Source, span: Finding) -> Span | None:
    """Find a credential on a finding's line, which gets quoted, even under a misspelt key."""
    line = source.line_span(source.line_of(span.start))
    keys = re.compile(r"\b(\w{1,40})[\"']?[:=] *")
    for key in keys.finditer(source.text, max(line.start, span.start - 400), line.end):
        if key.start() > span.start + 400:
            break
        if key[1] in secret_fields() or close_matches(key[1], secret_fields()):
            return Span(key.end(), line.end) if key.end() < line.end else None
    return None
