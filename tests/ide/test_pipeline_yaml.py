import pytest

from bicepvm.ide.completion import complete
from bicepvm.ide.hover import hover
from bicepvm.rules.support.examples import pipeline, step
from tests.ide.fixtures import at_cursor, opened

IN_VARIABLE = (
    "var v = '''\nprocessors:\n- $0\n'''\nresource p 'VirtualMetric/pipelines@2026-09-27' = {\n"
    "  name: 'p'\n  properties: { content: replace(v, 'A', 'b') }\n}"
)


def suggested(template):
    found = complete(*opened(template))
    return {each.label: each.plain_text for each in found}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("template", "label", "text", "absent"),
    [
        (pipeline("name: tidy\npro$0"), "processors", "processors: ", "name"),
        (pipeline("processors:\n  - gr$0"), "grok", "grok:", "field"),
        (pipeline("processors:\n  - drop:\n  $0"), "grok", "- grok:", "if"),
        (pipeline("processors:\n  - gr$0:"), "grok", "grok", "field"),
        (step("set", "field: a", "$0", "value: b"), "override", "override: ", "value"),
        (step("set", "on_failure:", "- grok:", "    $0"), "patterns", "patterns: ", "value"),
        (step("lookup", "match_mode: $0"), "cidr", "cidr", "true"),
        (step("lookup", "lookup_fields:", "  - $0"), "event_field", "event_field: ", "if"),
        (IN_VARIABLE, "set", "set:", "name"),
    ],
)
def test_completion(template, label, text, absent, newline):
    found = suggested(template.replace("\n", newline))
    assert found[label] == text
    assert absent not in found


def test_other_text_takes_no_completion():
    assert suggested("var v = '''\nprocessors:\n- $0\n'''") == {}


def test_hover():
    assert "`patterns` (required)" in hover(*at_cursor(step("gr$0ok", "field: a"))).markdown
    assert "Default: `true`" in hover(*at_cursor(step("set", "over$0ride: false"))).markdown
    assert hover(*at_cursor(step("set", "field: val$0ue"))) is None
