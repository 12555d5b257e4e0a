import subprocess
import sys

import pytest

from bicepvm import check_source
from bicepvm.diagnostics.diagnostic import origin_of
from bicepvm.rules.support.examples import pipeline, step, using_pattern
from tests.check.helpers import SECRET, SECURE, all_that_is_shown, existing, resource
from tests.syntax.helpers import apply_fix


def warnings(text, **parameters):
    found = check_source(text, parameters=parameters or None)
    return [each for each in found if each.severity != "info"]


def marked(text):
    findings = (origin_of(each)[0] for each in warnings(text))
    return [(each.code, text[each.start : each.end]) for each in findings]


def fixed(text):
    (found,) = warnings(text)
    return apply_fix(text, origin_of(found)[0].fix)


def holding(content):
    return resource("pipelines", f"{{ name: 'p', properties: {{ content: {content} }} }}")


def child(name, content):
    body = f"{{ name: '{name}', properties: {{ content: '''\n{content}''' }} }}"
    return f"  resource {name} 'children' = {body}\n"


FIELD = "unknown-processor-field"
DRAFT = "'''\nprocessors:\n  - set:\n      value: @V@\n      feild: a\n'''"
CALL = "processors:\n  - pipeline:\n      name: second\n"
EMPTY = "processors: []"
FIXABLE = [
    (step("set", "field: é😀", "value: a: b"), "yaml-syntax", "a: b"),
    (step("grok", "field: a", "pattern: %{IP:a}"), "yaml-syntax", "%{IP:a}"),
    (step("renmae", "field: a"), "unknown-processor", "renmae"),
    (step("drop", "on_failure:", "  - remove: {feild: é}"), FIELD, "feild"),
    (step("foreach", "processor:", "  trimm:"), "unknown-processor", "trimm"),
    (step("lookup", "lookup_fields:", "- event_feld: a"), FIELD, "event_feld"),
    (step("lookup", "match_mode: exatc"), "processor-value", "exatc"),
    (pipeline("procesors: []"), FIELD, "procesors"),
    (pipeline("name: other"), "pipeline-name", "other"),
    (using_pattern("TICKETID", waits=True), "misspelt-call", "TICKETID"),
    (using_pattern("TICKET_ID", waits=False), "call-not-awaited", "TICKET_ID"),
    (step("pipeline", "name: secnod.yml", rest=child("second", EMPTY)), "misspelt-call", "secnod"),
    (
        pipeline(EMPTY, child("first", CALL) + child("second", EMPTY)),
        "call-not-awaited",
        "second",
    ),
    (f"var a = {{ b: {DRAFT} }}\n" + holding("replace(a.b, '@V@', 'x\\n#')"), FIELD, "feild"),
    ("param v string\n" + holding(f"replace({DRAFT}, '@V@', v)"), FIELD, "feild"),
    (
        "param v string\noutput o string = v\n" + step("set", "field: a", "value: ${v}"),
        "verbatim-interpolation",
        "${v}",
    ),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("template", "code", "place"), FIXABLE)
def test_a_mistake_is_marked_and_fixed(template, code, place, newline):
    template = template.replace("\n", newline)
    assert marked(template) == [(code, place)]
    assert marked(fixed(template)) == []


@pytest.mark.parametrize(
    ("template", "code", "place"),
    [
        (step("set", "field: a", "value: {{b}}"), "yaml-syntax", "{{"),
        (step("set", 'field: "a', "value: b"), "yaml-syntax", '"'),
        (step("set", "field: *a"), "yaml-syntax", "*a"),
        (pipeline("processors:\n\t- drop:"), "yaml-syntax", "\t"),
        (pipeline("processors:\n  drop:"), "pipeline-shape", "processors"),
        (pipeline("- drop:"), "pipeline-shape", "-"),
        (pipeline("processors:\n- drop:\n  if: a"), "pipeline-shape", "if"),
        (step("grok", "patterns: abc"), "processor-value", "abc"),
        (holding("'name: p\\nname: p'"), "yaml-duplicate-key", "name"),
    ],
)
def test_a_mistake_is_marked(template, code, place):
    assert marked(template) == [(code, place)]


def test_a_route_is_checked_for_syntax_alone():
    def route(text):
        ids = "param d string\nparam t string\n"
        properties = f"{{ deviceId: d, targetId: t, configuration: '''{text}''' }}"
        return ids + resource("quickRoutes", f"{{ name: 'a/b', properties: {properties} }}")

    assert marked(route("a: 1\na: 2")) == [("yaml-duplicate-key", "a")]
    assert marked(route("name: x\nprocesors: 1")) == []


@pytest.mark.parametrize(
    "template",
    [
        step("something_new", "a: b"),
        step("set", "field: a", "value: ${HOME}", "override: '{{x}}'"),
        pipeline("processors:\n- set: &a {field: a}\n- set: *a\n- set: {<<: *a}"),
        pipeline(CALL, child("second", EMPTY)),
        step("pipeline", "name: second2", rest=child("second1", EMPTY)),
        existing("pipelines", "{ name: 'second' }", "e")
        + "output o string = e.id\n"
        + pipeline(CALL),
        "param v string\n" + holding("replace('''description: ${v}''', '\\${v}', v)"),
        "param v string\n" + holding("replace('''\nprocessors:\n@V@\n- drop:\n''', '@V@', v)"),
        pipeline("description: " + "[" * 500 + "]" * 500),
        pipeline("- " * 100_000),
    ],
    ids=lambda template: str(len(template)),
)
def test_no_warning(template):
    assert marked(template) == []


def test_secrets_are_not_shown():
    found = warnings(SECURE + holding(f"replace({DRAFT}, '@V@', pw)"), pw=f"a\n{SECRET}: b: c")
    found += warnings(step("openai", f"api_kye: {SECRET}"))
    found += warnings(step("openai", f"api_key: {SECRET}: x"))
    assert [each.code for each in found].count(FIELD) == 2
    assert SECRET not in all_that_is_shown(found)


def test_a_template_without_yaml_does_not_import_the_parser():
    script = "import sys, bicepvm; bicepvm.check_source(sys.argv[1]); print('yaml' in sys.modules)"
    command = [sys.executable, "-c", script, resource("pipelines", "{ name: 'p' }")]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "False\n"
