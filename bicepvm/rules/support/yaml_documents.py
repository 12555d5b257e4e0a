"""The YAML documents of a template's resources, and their issues as findings in its source."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bicepvm.catalog.processors import secret_fields
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.diagnostics.finding import Code, Finding, Severity, replacement
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import close_matches
from bicepvm.embedded.yaml_document import LONGEST_TEXT, CheckedYaml, check_yaml
from bicepvm.embedded.yaml_nodes import YamlIssue
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Secret, Unknown, Value
from bicepvm.rules.support.context import RuleContext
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


def documents(context: RuleContext) -> list[Document]:
    return context.once(_read_all)


def _read_all(context: RuleContext) -> list[Document]:
    found = []
    checked: dict[tuple[str, str], CheckedYaml] = {}
    left = _MOST_CHARACTERS
    for instance, properties, _ in context.written:
        is_pipeline = instance.type is PIPELINES or instance.type is CHILD_PIPELINES
        key = "content" if is_pipeline else "configuration"
        if not instance.type.find(key):
            continue
        for text in _texts(context, instance, key, properties.get(key)):
            if (key, text) not in checked:
                if len(text) > left:
                    continue
                left -= len(text)
                checked[key, text] = check_yaml(text, is_pipeline)
            found.append(Document(instance, key, text, checked[key, text]))
    return found


def _texts(context: RuleContext, instance: Instance, key: str, value: Value) -> list[str]:
    """Return the YAML that a value is, or that it is made from if it is unknown or secret."""
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Unknown | Secret):
        return []
    # A secret is never opened: what is written around it is checked instead.
    origin = context.origin(instance, "properties", key)
    originals = text_templates_of(context.bindings, origin.value) if origin.is_exact else []
    return [text for each in originals if (text := each.with_stand_ins())]


def reporter(code: Code) -> Callable[[RuleContext], Iterator[Finding]]:
    """Return the `check` of a rule whose issues `embedded/` finds as it reads a document."""

    def check(context: RuleContext) -> Iterator[Finding]:
        seen = set()
        for document in documents(context):
            identity = (document.instance.symbol, document.text)
            if document.yaml.issues and identity not in seen:
                seen.add(identity)
                for issue in document.yaml.issues:
                    if issue.rule == code.id:
                        yield finding(context, document, issue)

    return check


def finding(context: RuleContext, document: Document, issue: YamlIssue) -> Finding:
    """Turn an issue in a document's text into a finding at its place in the template."""
    text, message, fix = document.text, issue.message, None
    expression = context.origin(document.instance, "properties", document.key).value
    span = _place(context, expression, text, issue.span)
    if span is None:
        line = text.count("\n", 0, issue.span.start) + 1
        message = Phrase("Line {line} of the YAML: {problem}", line=line, problem=message)
        span = Span(expression.start, expression.end)
    elif issue.replacement and "'''" not in issue.replacement:
        is_as_written = context.text[span.start : span.end] == text[slice(*issue.span)]
        title = "Put the value in quotes" if issue.rule == "yaml-syntax" else "Correct the name"
        fix = replacement(span, issue.replacement, title) if is_as_written else None
    if secret := _secret_near(context.template.source, span):
        context.secret_spans.append(secret)
    severity = Severity.WARNING if issue.is_likely else Severity.INFO
    return Finding(issue.rule, severity, message, span.start, span.end, fix)


def _place(context: RuleContext, expression: Node, text: str, span: Span) -> Span | None:
    """Find a span of the evaluated text in the multi-line string that it was made from."""
    for each in text_templates_of(context.bindings, expression):
        if context.text.startswith("'''", each.literal.start) and (found := each.place(text, span)):
            return found
    return None


def _secret_near(source: Source, span: Span) -> Span | None:
    """Find a credential on a finding's line, which gets quoted, even under a misspelt key."""
    line = source.line_span(source.line_of(span.start))
    keys = re.compile(r"\b(\w{1,40})[\"']?[:=] *")
    for key in keys.finditer(source.text, max(line.start, span.start - 400), line.end):
        if key.start() > span.start + 400:
            break
        if key[1] in secret_fields() or close_matches(key[1], secret_fields()):
            return Span(key.end(), line.end) if key.end() < line.end else None
    return None
