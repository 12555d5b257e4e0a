"""Checks the YAML of a pipeline or a route: text in, its tree and issues out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from bicepvm.catalog.processors import PIPELINE, processor
from bicepvm.diagnostics.phrase import own_words
from bicepvm.embedded.pipeline_flow import flow_issues
from bicepvm.embedded.pipeline_strings import string_issues
from bicepvm.embedded.pipeline_structure import Processor, StructureChecker
from bicepvm.embedded.yaml_nodes import PLAIN, YamlIssue, YamlNode, misread_plain_scalar
from bicepvm.embedded.yaml_reader import Cause, Unreadable, read_yaml
from bicepvm.text import Span, advice_near

LONGEST_TEXT = 1 << 20
_MOST_ISSUES = 200
_LONGEST_SHORT_TEXT = 16_384
# By words in the parser's reason.
_ADVICE = {
    "mapping values are not allowed": "Quote a value that holds ': ', or mend the indentation.",
    "unknown escape": "Put text with backslashes in single quotes.",
    "tab character": "Indent with spaces.",
    "cannot start any token": "Indent with spaces, and quote a value that starts with %, @ or `.",
    "expected key": "Check the indentation, and the quotes around the value.",
    "expected '-'": "Check the indentation.",
    "end of stream": "Close the quote.",
}
_UNQUOTED_ENTRY = r" *(?:- +)?[\w.-]+: +([^\s'\"\[{|>][^\r\n]*)"


class CheckedYaml(NamedTuple):
    """A text's first document. `root` is None if it is empty, not YAML, too long or too deep."""

    root: YamlNode | None
    issues: list[YamlIssue]
    processors: list[Processor]


def check_yaml(text: str, is_pipeline: bool) -> CheckedYaml:
    if len(text) > LONGEST_TEXT or not text.strip():
        return CheckedYaml(None, [], [])
    if len(text) > _LONGEST_SHORT_TEXT:
        return _check_long(text, is_pipeline)
    return _check_short(text, is_pipeline)


def _check(text: str, is_pipeline: bool) -> CheckedYaml:
    roots = read_yaml(text)
    if isinstance(roots, Unreadable):
        issues = [] if roots.cause is Cause.TOO_DEEP else [_explain(roots, text)]
        return CheckedYaml(None, issues, [])
    if not roots:
        return CheckedYaml(None, [], [])
    root, structure = roots[0], StructureChecker()
    if is_pipeline:
        structure.check_pipeline(root)
    else:
        structure.check_route(root)
    issues = [*_misreadings(root), *structure.issues]
    issues += islice(_meaning_issues(root, structure, text), _MOST_ISSUES)
    return CheckedYaml(root, issues, structure.processors)


def _meaning_issues(root: YamlNode, structure: StructureChecker, text: str) -> Iterator[YamlIssue]:
    if root.get("if"):
        yield from string_issues("", root, PIPELINE, text)
    for each in structure.processors:
        yield from string_issues(each.name, each.body, processor(each.name) or PIPELINE, text)
    # A jump may lead past any step.
    if not any(each.name == "go_to" for each in structure.processors):
        for steps in structure.lists:
            yield from flow_issues(steps)


# The editor checks a template on each keystroke, and most of its YAML has not changed.
# Few long texts are kept, to bound the memory.
_check_short = lru_cache(maxsize=1024)(_check)
_check_long = lru_cache(maxsize=16)(_check)


def _explain(failure: Unreadable, text: str) -> YamlIssue:
    """Say why the text is not YAML, and what to do about it."""
    if failure.cause is Cause.CONTROL_CHARACTER:
        return _invalid("it holds a control character. Remove it.", failure.span)
    if failure.cause is Cause.UNKNOWN_ALIAS:
        reason = "* starts an alias, which has no anchor. Put the value in quotes."
        return _invalid(reason, failure.span)
    # What was left open is noticed far from where it was opened.
    start = failure.span.start if failure.opened_at is None else failure.opened_at
    start = min(start, max(len(text.rstrip()) - 1, 0))
    advice = next((f" {each}" for words, each in _ADVICE.items() if words in failure.reason), "")
    advice = advice_near(text, text.count("\n", 0, start), above=1) or advice
    reason = f"{failure.reason}.{advice}"
    entry = re.compile(_UNQUOTED_ENTRY).match(text, text.rfind("\n", 0, start) + 1)
    if entry and entry.start(1) <= start and " #" not in entry[1]:
        value = entry[1].rstrip()
        return _invalid(reason, Span(entry.start(1), entry.start(1) + len(value)), _quoted(value))
    return _invalid(reason, Span(start, start + 1))


def _invalid(reason: str, span: Span, replacement: str = "") -> YamlIssue:
    message = own_words(f"This is not valid YAML: {reason}")
    return YamlIssue("yaml-syntax", message, span, replacement)


def _quoted(value: str) -> str:
    """Return the value in the quotes that need no escapes, or nothing if both kinds do."""
    if "\\" not in value and '"' not in value:
        return f'"{value}"'
    return "" if "'" in value else f"'{value}'"


def _misreadings(root: YamlNode) -> Iterator[YamlIssue]:
    """Find what parses, but not as it was meant: odd or repeated keys, look-alike characters."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.parts:
            pending += node.parts
            yield from _key_issues(node)
        elif node.kind == PLAIN and (message := misread_plain_scalar(node.text)):
            yield YamlIssue("yaml-syntax", own_words(message), node.highlight)


def _key_issues(node: YamlNode) -> Iterator[YamlIssue]:
    seen = set()
    for key, _ in node.entries():
        if key.is_collection:
            message = "YAML reads this as a map inside a key, not as text. Put it in quotes."
            yield YamlIssue("yaml-syntax", own_words(message), Span(node.start, key.highlight.end))
        elif key.text in seen and key.is_fixed and key.text != "<<":
            message = "This key is given twice in one map. Remove one, or start a new item."
            yield YamlIssue("yaml-duplicate-key", own_words(message), key.highlight)
        seen.add(key.text)
