"""What helps to write a template from nothing: whole resources, names, fixes and descriptions."""

import pytest

from bicepvm import check_source
from bicepvm.catalog.resource_types import DEVICES, TARGETS
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.ide.completion import complete
from bicepvm.ide.hover import hover
from bicepvm.ide.quick_fixes import quick_fixes
from bicepvm.rules.support.examples import existing, resource, step, target
from bicepvm.scaffold.resources import new_resource
from bicepvm.text import Span
from tests.ide.fixtures import USING, at_cursor, document_of, edited, opened

ENDS = existing("fw", "devices") + existing("siem", "targets")
TYPES = [(each, kind) for each in (DEVICES, TARGETS) for kind in BUILT_IN.type_names(each.settings)]


def items(template, parameters=None, **options):
    return {each.label: each for each in complete(*opened(template, parameters), **options)}


def accepted(template, label):
    item = items(template)[label]
    edits = [(*item.span, item.plain_text), *filter(None, [item.declares])]
    return edited(template.replace("$0", ""), edits)


def fixed(template):
    """By the first fix at the cursor. Gives its title too."""
    document, offset = at_cursor(template)
    fix = quick_fixes(document, Span(offset, offset))[0]
    return fix.title, edited(document.source.text, fix.edits)


def codes(text):
    return [each.code for each in document_of(text).diagnostics]


@pytest.mark.parametrize(("word", "label"), [("route", "quick route"), ("pipeline", "pipeline")])
def test_a_word_finds_its_usual_resource_first(word, label):
    found = [
        each
        for each in items(f"{word}$0").values()
        if each.filter_text.startswith(f"{word} resource")
    ]
    assert min(found, key=lambda each: (each.rank, each.label)).label == f"resource {label}"


def test_every_type_is_offered_as_new_writes_it():
    offered = items("$0")
    for resource_type, kind in TYPES:
        text = offered[f"{kind} {resource_type.noun}"].plain_text
        written = new_resource(resource_type, None, kind).replace(
            f"'my_{resource_type.noun}'", f"'{kind}'"
        )
        assert text.split() == written.split("\n", 1)[1].split()
        assert codes(text) == []


def test_a_second_resource_takes_free_names_and_the_director_that_is_there():
    text = accepted(existing("edge", "directors") + "$0", "kafka device")
    text = accepted(f"{text}\n$0", "nats device")
    assert text.count("id: edge.id") == 2
    assert codes(text) == []


def test_a_quick_route_gets_its_name():
    name = "name: '${fw.name}/${siem.name}'"
    assert codes(whole := accepted(ENDS + "$0", "resource quick route")) == []
    assert name in whole
    ids = "properties: { deviceId: fw.id, targetId: siem.id }"
    assert name in accepted(ENDS + resource("r", "quickRoutes", "name: '$0'", ids), name[6:])
    assert name in fixed(ENDS + resource("$0r", "quickRoutes", ids))[1]


@pytest.mark.parametrize("written", ["$0edge.id", "$0edge"])
def test_an_unknown_id_is_declared_as_an_existing_resource(written):
    relations = f"relations: [{{ id: {written}, type: 'director' }}]"
    title, text = fixed(
        resource("d", "devices", "name: 'd'", f"properties: {{ type: 'syslog', {relations} }}")
    )
    assert title == "Declare it as an existing director"
    assert "resource edge 'VirtualMetric/directors@2026-09-27' existing" in text
    assert check_source(text) == []


def test_a_secret_is_offered_a_new_secure_parameter():
    text = accepted(
        target("address: 'a', port: 1, topic: 't', password: $0", "kafka"), "sinkPassword"
    )
    assert text.startswith("@secure()\nparam sinkPassword string\n")
    assert codes(text) == []


@pytest.mark.parametrize(("resource_type", "kind"), TYPES)
def test_the_hint_s_fix_adds_all_required_settings(resource_type, kind):
    body = f"properties: {{\n type: '{kind}'\n relations: []\n $0properties: {{}}\n}}"
    text = resource("r", resource_type.short_name, "name: 'r'", body)
    required = BUILT_IN.settings_of(resource_type.settings, kind).members.values()
    is_lacking = any(each.required for each in required)
    assert ("missing-setting" in codes(text.replace("$0", ""))) == is_lacking
    if is_lacking:
        assert {"missing-setting", "VM042"}.isdisjoint(codes(fixed(text)[1]))


def test_an_unknown_processor_is_a_hint():
    (found,) = document_of(step("brand_new", "field: a")).diagnostics
    assert (found.code, found.severity) == ("unknown-processor", "info")


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (target("address: 'a', port: 1, prt: 2"), "port"),
        (resource("r", "pipelines", "name: 'a'", "nme: 'b'"), "name"),
        (
            resource("r", "targets", "name: 'a'", "properties: { type: 'console', typ: 'b' }"),
            "type",
        ),
        (step("set", "field: a", "feld: b"), "field"),
    ],
)
def test_a_suggestion_names_no_key_that_is_there(text, key):
    (found,) = check_source(text)
    assert f"Did you mean '{key}'" not in found.message
    assert found.help is None


def test_a_parameter_file_is_told_of_its_own_syntax():
    document, _ = at_cursor("param site string\noutput o string = site", USING + "$0")
    (found,) = document.diagnostics
    assert found.message.endswith("Add the line: param site = …")


def test_a_list_opens_after_param_only_in_a_parameter_file():
    assert list(items("param site string", USING + "param $0", triggered=True)) == ["site"]
    assert items("param $0", triggered=True) == {}
    assert items("var a = 1 - $0", triggered=True) == {}


def test_descriptions_show_in_hover_and_completion(cli):
    (described,) = cli("types", "targets/kafka", "--format", "json").json["types"]
    (line,) = [each["description"] for each in described["settings"] if each["name"] == "topic"]
    assert "topic" in line.lower()
    assert line in hover(*at_cursor(target("to$0pic: 't'", "kafka"))).markdown
    assert line in items(target("$0", "kafka"))["topic"].documentation
    assert hover(*at_cursor(target("", "kaf$0ka"))).markdown == described["description"]
    assert items(target("", "$0"))["'kafka'"].documentation == described["description"]
