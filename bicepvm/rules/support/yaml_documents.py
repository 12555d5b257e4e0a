"""The YAML documents of a template's resources, and their issues as findings in its source."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog.processors import secret_fields
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.diagnostics.finding import Finding, Severity, replacement
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import close_matches
from bicepvm.embedded.yaml_document import LONGEST_TEXT, CheckedYaml, check_yaml
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Object, Secret, Unknown, Value
from bicepvm.rules.support.text_origins import text_templates_of
from bicepvm.syntax.tree import Node
from bicepvm.text import Source, Span

# A loop can make far more text than a template holds.
_MOST_CHARACTERS = 2 * LONGEST_TEXT


class Document(NamedTuple):
    """The YAML in one resource's property `key`."""

    instance: Instance
    key: str
    text: str
    yaml: CheckedYaml

    def expression(self, bindings: Bindings) -> Node:
        return origin_in_body(bindings, self.instance.symbol, ("properties", self.key)).value


def read_documents(
    bindings: Bindings, written: Iterable[tuple[Instance, Object]]
) -> list[Document]:
    found = []
    checked: dict[tuple[str, str], CheckedYaml] = {}
    left = _MOST_CHARACTERS
    for instance, properties in written:
        is_pipeline = instance.type is PIPELINES or instance.type is CHILD_PIPELINES
        key = "content" if is_pipeline else "configuration"
        if not instance.type.find(key):
            continue
        for text in _texts(bindings, instance, key, properties.get(key)):
            if (key, text) not in checked:
                if len(text) > left:
                    continue
                left -= len(text)
                checked[key, text] = check_yaml(text, is_pipeline)
            found.append(Document(instance, key, text, checked[key, text]))
    return found


def _texts(bindings: Bindings, instance: Instance, key: str, value: Value) -> list[str]:
    """Return the YAML that a value is, or that it is made from if it is unknown or secret."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Unknown | Secret):
        return []
    # A secret is never opened: what is written around it is checked instead.
    origin = origin_in_body(bindings, instance.symbol, ("properties", key))
    originals = text_templates_of(bindings, origin.value) if origin.is_exact else []
    return [text for each in originals if (text := each.with_stand_ins())]


def finding_of(bindings: Bindings, document: Document, issue: YamlIssue) -> Finding:
    """Turn an issue in a document's text into a finding at its place in the template."""
    text, message, fix = document.text, issue.message, None
    source = bindings.file.source.text
    expression = document.expression(bindings)
    span = place_of(bindings, document, issue.span)
    if span is None:
        line = text.count("\n", 0, issue.span.start) + 1
        message = Phrase("Line {line} of the YAML: {problem}", line=line, problem=message)
        span = Span(expression.start, expression.end)
    elif issue.replacement and "'''" not in issue.replacement:
        is_as_written = source[span.start : span.end] == text[slice(*issue.span)]
        title = "Put the value in quotes" if issue.rule == "yaml-syntax" else "Correct the name"
        fix = replacement(span, issue.replacement, title) if is_as_written else None
    severity = Severity.WARNING if issue.is_likely else Severity.INFO
    return Finding(issue.rule, severity, message, span.start, span.end, fix)


def place_of(bindings: Bindings, document: Document, span: Span) -> Span | None:
    """Find a span of the evaluated text in the multi-line string that it was made from."""
    for each in text_templates_of(bindings, document.expression(bindings)):
        is_multiline = bindings.file.source.text.startswith("'''", each.literal.start)
        if is_multiline and (found := each.place(document.text, span)):
            return found
    return None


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
