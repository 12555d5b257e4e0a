"""Reads any YAML. Nodes are composed from events, as PyYAML's C composer has no bound on depth."""

import re

import yaml

from bicepvm.embedded.yaml_nodes import DEEPEST, LIST, MAP, OPAQUE, PLAIN, QUOTED, Yaml, YamlIssue
from bicepvm.text import advice_near

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_UNPRINTABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_QUOTE_IT = "Put the value in quotes."
_ADVICE = {
    "mapping values are not allowed": "Quote a value that holds ': ', or mend the indentation.",
    "unknown escape": "Put text with backslashes in single quotes.",
    "tab character": "Indent with spaces.",
    "cannot start any token": "Indent with spaces, and quote a value that starts with %, @ or `.",
    "expected key": "Check the indentation, and the quotes around the value.",
    "expected '-'": "Check the indentation.",
    "end of stream": "Close the quote.",
}


def read_any(text: str) -> Yaml | YamlIssue | None:
    """The first document, or why the text is not YAML. None if it is empty or too deep."""
    if bad := re.search(_UNPRINTABLE, text):
        return _problem("it holds a control character. Remove it.", *bad.span())
    # libyaml does not count a byte order mark.
    skipped = int(text.startswith("\ufeff"))
    try:
        return _compose(text[skipped:], skipped)
    except yaml.MarkedYAMLError as error:
        return _explained(error, text, skipped)


def _problem(reason: str, start: int, end: int, better: str = "") -> YamlIssue:
    return YamlIssue("yaml-syntax", f"This is not valid YAML: {reason}", start, end, better)


def _compose(text: str, skipped: int) -> Yaml | YamlIssue | None:
    open_parts: list[list[Yaml]] = [[]]
    anchors = set()
    for event in yaml.parse(text, _LOADER):
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index + skipped, event.end_mark.index + skipped
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                return _problem(f"* starts an alias, which has no anchor. {_QUOTE_IT}", start, end)
            open_parts[-1].append(Yaml(OPAQUE, start, end))
        elif isinstance(event, yaml.ScalarEvent):
            anchors.add(event.anchor)
            kind = OPAQUE if event.tag else QUOTED if event.style else PLAIN
            open_parts[-1].append(Yaml(kind, start, end, event.value))
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_parts) > DEEPEST:
                return None
            anchors.add(event.anchor)
            parts: list[Yaml] = []
            kind = MAP if isinstance(event, yaml.MappingStartEvent) else LIST
            open_parts[-1].append(Yaml(kind, start, start + 1, "", parts))
            open_parts.append(parts)
        elif isinstance(event, yaml.CollectionEndEvent):
            open_parts.pop()
    return next(iter(open_parts[0]), None)


def _explained(error: yaml.MarkedYAMLError, text: str, skipped: int) -> YamlIssue:
    # The pure-Python parser quotes the text, which may be a secret. libyaml never does.
    reason = re.sub(
        r",? (but )?(found|got) ['\"].*| ['\"][^'\"]{2,}['\"]$", "", error.problem or ""
    )
    # What was left open is noticed far from where it was opened.
    is_unclosed = re.search("flow|quoted scalar|simple key", error.context or "")
    mark = error.context_mark if is_unclosed and "escape" not in reason else error.problem_mark
    start = min(mark.index + skipped if mark else 0, max(len(text.rstrip()) - 1, 0))
    advice = next((f" {each}" for words, each in _ADVICE.items() if words in reason), "")
    advice = advice_near(text, text.count("\n", 0, start), above=1) or advice
    line_start = text.rfind("\n", 0, start) + 1
    entry = re.compile(r" *(?:- +)?[\w.-]+: +([^\s'\"\[{|>][^\r\n]*)").match(text, line_start)
    if entry and entry.start(1) <= start and " #" not in entry[1]:
        value = entry[1].rstrip()
        needs_escapes = "\\" in value or '"' in value
        better = "" if needs_escapes and "'" in value else ("'{}'" if needs_escapes else '"{}"')
        span = entry.start(1), entry.start(1) + len(value)
        return _problem(f"{reason}.{advice}", *span, better.format(value))
    return _problem(f"{reason}.{advice}", start, start + 1)
