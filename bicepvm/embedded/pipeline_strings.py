"""Checks the strings in a pipeline's processors, and places each mistake in its YAML."""

import re
from collections.abc import Iterator

from bicepvm.catalog.settings import NO_SETTINGS, Setting
from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.languages.checks import Surroundings, problems_in
from bicepvm.embedded.languages.problem import LanguageError
from bicepvm.embedded.languages.regexes import parse_regex
from bicepvm.embedded.languages.tokens import has_token
from bicepvm.embedded.yaml_nodes import (
    LIST,
    MAP,
    OPAQUE,
    PLACEHOLDER,
    STAND_IN,
    YamlIssue,
    YamlNode,
)
from bicepvm.text import Span

_ESCAPE = r"(?s)\\(?:x..|u....|U.{8}|.)"


def string_issues(name: str, body: YamlNode, fields: Setting, text: str) -> Iterator[YamlIssue]:
    """Those of the processor `name`, but not of the processors inside it."""
    expression = body.get("regex") or body.get("pattern")
    defined = body.get("pattern_definitions")
    around = Surroundings(
        expression.text if expression and _is_final(expression) else None,
        {key.text: value.text for key, value in defined.entries()} if defined else {},
    )
    for node, language, key in _strings(body, fields, ""):
        if node.kind == OPAQUE:
            if language == "condition" and (node.tag or "").startswith("!"):
                message = own_words("YAML reads a leading ! as a tag. Put the condition in quotes.")
                yield YamlIssue("bad-condition", message, node.highlight)
        elif (
            not node.is_null and STAND_IN not in node.text and not re.search(PLACEHOLDER, node.text)
        ):
            is_definition = defined is not None and defined.get(key) is node
            own = around._replace(own_name=key) if is_definition else around
            for rule, problem in problems_in(node.text, language, own):
                span = _span_in_yaml(text, node, problem.start, problem.end)
                # Inside quotes, a quote or a backslash would need an escape.
                fix = "" if re.search(r"""['"\\]""", problem.replacement) else problem.replacement
                message = own_words(problem.message)
                yield YamlIssue(rule, message, span, fix, unless_declared=problem.unless_declared)
    if name == "regex_extract" and expression and _extracts_nothing(body, around.expression):
        message = own_words("This sets no field. Name a group, as (?<name>…), or add target_field.")
        yield YamlIssue("bad-regex", message, expression.highlight)


def _is_final(node: YamlNode) -> bool:
    is_filled_in = has_token(node.text) or re.search(PLACEHOLDER, node.text)
    return node.is_fixed and not is_filled_in


def _strings(node: YamlNode, field: Setting, key: str) -> Iterator[tuple[YamlNode, str, str]]:
    """Each scalar, with its language and its key."""
    if field.kinds in ("processor", "processors"):
        return
    if node.kind == LIST:
        for item in node.parts:
            yield from _strings(item, field, key)
    elif node.kind == MAP:
        for each, value in node.entries():
            member = field.members.get(each.text, field if field.language else NO_SETTINGS)
            if each.text == "pattern" and (kind := node.get("type")) and kind.text != "regex":
                # A score rule's pattern is a regular expression only by that rule's type.
                continue
            yield from _strings(value, member, each.text)
    elif not field.language and "{" not in node.text:
        # It could hold only a template or a token, and both have a brace.
        return
    elif not field.secret or has_token(node.text):
        yield node, field.language, key


def _extracts_nothing(body: YamlNode, expression: str | None) -> bool:
    if expression is None or body.get("target_field") or body.get("additional_regex"):
        return False
    try:
        pattern = parse_regex(expression)
    except LanguageError:
        return False
    return not pattern.groups and not pattern.doubt


def _span_in_yaml(text: str, node: YamlNode, start: int, end: int) -> Span:
    """Where a part of a scalar's value is written, past its quotes, escapes and indentation."""
    at = node.start
    if anchor := re.compile(r"&\S+\s+").match(text, at):
        at = anchor.end()
    if node.style:
        at = text.find("\n", at) + 1 if node.style in "|>" else at + 1
    spans: list[Span] = []
    for character in node.text[:end]:
        while at < node.end and not _may_write(text[at], character, node.style):
            at += 1
        escape = re.compile(_ESCAPE).match(text, at) if node.style == '"' else None
        width = 2 if node.style == character == "'" else 1
        spans.append(Span(at, escape.end() if escape else at + width))
        at = spans[-1].end
    if start >= len(spans) or at > node.end:
        return node.highlight
    return Span(spans[start].start, spans[-1].end)


def _may_write(written: str, character: str, style: str) -> bool:
    is_escape = written == "\\" and style == '"'
    return written == character or is_escape or (written.isspace() and character.isspace())
