"""Templates with their expected errors written into them, as «CODE|underlined text»."""

import re

import bicepvm
from bicepvm.diagnostics.diagnostic import origin_of
from bicepvm.syntax.parser import parse_template
from bicepvm.text import Source

PIPELINE = "'VirtualMetric/pipelines@2026-09-27'"
CHILD = "'VirtualMetric/pipelines/children@2026-09-27'"
_SHORTHANDS = {
    "PIPELINE": PIPELINE,
    "CHILD": CHILD,
    "CONTENT": "properties: { content: 'processors: []' }",
}


def expand(text):
    return re.sub("|".join(_SHORTHANDS), lambda match: _SHORTHANDS[match[0]], text)


def unmark(marked):
    """The plain text, and the code, start and end of each mark."""
    text, marks = "", []
    for index, piece in enumerate(re.split("[«»]", expand(marked))):
        if index % 2:
            code, _, piece = piece.partition("|")
            marks.append((code, len(text), len(text) + len(piece)))
        text += piece
    return text, marks


def findings_in(text):
    return [origin_of(each)[0] for each in bicepvm.check_source(expand(text))]


def errors_in(text):
    return [each for each in findings_in(text) if each.severity == "error"]


def codes_in(text):
    return [each.code for each in errors_in(text)]


def assert_marked(marked):
    text, marks = unmark(marked)
    assert_sound(text)
    assert [(each.code, each.start, each.end) for each in errors_in(text)] == marks


def apply_fix(text, fix):
    for edit in sorted(fix.edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def parse(text):
    return parse_template(Source(text))


def assert_sound(text):
    """What must hold of any text at all."""
    for node in parse(text).walk():
        for child in node.children():
            assert node.start <= child.start <= child.end <= node.end, (node, child)
    findings = findings_in(text)
    for each in findings:
        assert each.code != "VM015", each.message
        assert 0 <= each.start <= each.end <= len(text)
    return findings
