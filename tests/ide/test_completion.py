import re
from pathlib import Path

import pytest

import bicepvm
from bicepvm.catalog.resource_types import RESOURCE_TYPES
from bicepvm.ide.completion import complete
from bicepvm.ide.completion.snippets import snippet_items
from bicepvm.ide.workspace import Workspace
from tests.ide.fixtures import document_of

MAIN, PARAMS = "/project/main.bicep", "/project/lab.bicepparam"
HUB = "resource hub 'VirtualMetric/directors@2026-09-27' existing = { name: 'hub' }\n"
FLOW = (
    "resource flow 'VirtualMetric/pipelines@2026-09-27' = {\n  name: 'flow'\n"
    "  resource step 'children' = { name: 'step' }\n}\n"
)


def resource(tail, properties):
    head = f"resource it 'VirtualMetric/{tail}@2026-09-27'"
    return f"{HUB}{FLOW}{head} = {{\n  name: 'it'\n  properties: {{\n    {properties}\n  }}\n}}\n"


def device(settings, kind="'syslog'"):
    return resource("devices", f"type: {kind}\n    properties: {{\n      {settings}\n    }}")


def completions(text, template=None):
    workspace = Workspace()
    path = MAIN if template is None else PARAMS
    workspace.set_text(MAIN, template or "")
    workspace.set_text(path, text.replace("$0", ""))
    return {each.label: each for each in complete(workspace, path, text.index("$0"))}


def best(text, template=None):
    return {label for label, each in completions(text, template).items() if each.rank == 0}


def accepted(text, label, template=None):
    item, plain = completions(text, template)[label], text.replace("$0", "")
    return plain[: item.span.start] + item.plain_text + plain[item.span.end :]


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("$0", "param resource targetScope", "concat using"),
        ("var a = 1\nres$0\nvar b = 2", "resource", "a"),
        ("param a $0", "string int secureString", "concat"),
        ("type t = int\nparam a { k: $0 }", "t string", "a"),
        ("param a int\nvar b = 1\nvar c = $0", "a b concat true", "c newGuid"),
        ("param a int\nvar b = 1\nparam c int = $0", "a newGuid tenant", "b c deployment"),
        ("param a int\noutput a int = $0", "a", ""),
        ("var a = 1\n@description($0)\nparam b int", "concat", "a tenant"),
        ("var a = 1\nvar b = 'x${$0}'", "a", "b"),
        ("var a = 1\nvar b = 'x${$0\nvar c = 2", "a c", "b"),
        ("var a = 1\nvar b = concat(a, $0", "a", "b"),
        ("var a = [for (x, i) in [1]: $0]", "x i", "a"),
        ("var a = [for x in $0: x]", "range", "x"),
        ("var a = [for x $0]", "in", "range"),
        ("var a = map([1], n => $0)", "n", ""),
        ("var length = 1\nvar a = $0", "length sys.length", ""),
        ("var a = sys.$0", "concat", "a true"),
        ("@$0\nparam a int", "minValue description", "minLength secure batchSize"),
        ("@description('d')\n@sys.$0\nparam a string", "secure", "description minValue"),
        ("@$0\nvar a = 1", "description", "secure"),
        ("@$0", "description secure", "sealed"),
        ("resource a $0", "'VirtualMetric/devices@2026-09-27'", "'children'"),
        ("resource a 'Virt$0", "'VirtualMetric/targets@2026-09-27'", ""),
        (FLOW.replace("'children'", "'$0'"), "'children' 'stagings'", "'syncs'"),
        ("resource a 'VirtualMetric/targets@2026-09-27' $0", "existing =", ""),
        ("resource a 'VirtualMetric/targets@2026-09-27' = $0", "{…} if for", "existing"),
        ("resource a 'VirtualMetric/targets@2026-09-27' = [for x in []: $0]", "{…}", "for"),
        (HUB.replace("name: 'hub'", "$0"), "name dependsOn", "properties parent"),
        (resource("devices", "$0"), "type relations tags", "name port concat"),
        (resource("devices", "type: 'tcp'\n    ta$0"), "tags", "type"),
        (device("$0"), "port protocol tls", "type topic"),
        (device("$0", "'kafka'"), "topic", "framing"),
        ("param kind string = 'kafka'\n" + device("$0", "kind"), "topic", ""),
        ("var kind = 'kafka'\n" + device("$0", "kind"), "topic", ""),
        (device("port: 1\n      tls: { $0 }"), "cert_name", "port"),
        (device("forwarding: [{ $0 }]"), "address", "tls"),
        (device("x: 1").replace("{\n      x: 1\n    }", "union({}, { $0 })"), "framing", ""),
        (resource("directors", "properties: { autoscale: { $0 } }"), "max_replicas", ""),
        ("param a { k: int, o: bool? } = { $0 }", "k o", ""),
        ("@metadata({ picker: '$0' })\nparam a string", "'director'", ""),
        ("var o = { a: { b: 1 }, c: 2 }\nvar x = o.a.$0", "b", "a c concat"),
        ("type t = { a: int }\nparam p t?\nvar x = p.?$0", "a", ""),
        ("type t = { a: int }\nparam p t[]\nvar q = p\nvar x = map(q, n => n.$0", "a", ""),
        ("var o = { a: 1 }\nvar x = o['$0']", "'a'", "o"),
        (HUB + "var x = hub.$0", "id name properties apiVersion", ""),
        (HUB + "var x = hub.properties.$0", "mode", "id"),
        (FLOW + "var x = flow::$0", "step", "id"),
        (FLOW + "var x = flow::step.$0", "id", "step"),
    ],
)
def test_suggests(text, present, absent):
    labels = set(completions(text))
    assert set(present.split()) <= labels
    assert not set(absent.split()) & labels


@pytest.mark.parametrize(
    "text",
    [
        "// $0",
        "/* $0 */",
        "var a = 1$0",
        "var a = 'x$0${1}'",
        "var a = '''$0'''",
        "var $0",
        "var a = 'x$0'",
    ],
)
def test_suggests_nothing(text):
    assert completions(text) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (device("protocol: $0"), {"'udp'", "'tcp'"}),
        (device("protocol: 't$0'"), {"'udp'", "'tcp'"}),
        (device("reuse: $0"), {"true", "false"}),
        (resource("devices", "pipelineId: $0"), {"flow.id"}),
        (resource("devices", "relations: [{ id: $0, type: 'director' }]"), {"hub.id"}),
        (resource("devices", "relations: [{ id: $0, type: 'cluster' }]"), set()),
        (resource("pipelines/children", "").replace("name: 'it'", "parent: $0"), {"flow"}),
        (
            resource("targets", "").replace("name: 'it'", "dependsOn: [$0]"),
            {"hub", "flow", "flow::step"},
        ),
        (
            "@secure()\nparam s string\nparam p string\n" + device("password: $0", "'kafka'"),
            {"s", "itPassword"},
        ),
        ("@allowed(['a', 'b'])\nparam p string = $0", {"'a'", "'b'"}),
        ("param p 'a' | 'b'\nvar x = p == $0", {"'a'", "'b'"}),
        ("targetScope = $0", {"'tenant'"}),
    ],
)
def test_what_fits_comes_first(text, expected):
    assert best(text) == expected


def test_an_id_from_a_loop_is_indexed_by_the_loop_around_it():
    text = (
        "resource taps 'VirtualMetric/devices@2026-09-27' = [for n in ['a']: { name: n }]\n"
        "resource routes 'VirtualMetric/quickRoutes@2026-09-27' = [for (n, k) in ['a']: {\n"
        "  properties: { deviceId: $0 }\n}]"
    )
    assert best(text) == {"taps[k].id"}


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("param p 'udp' | 'tcp' = 't$0x'", "'tcp'", "param p 'udp' | 'tcp' = 'tcp'"),
        ("param p 'udp' | 'tcp' = 't$0", "'tcp'", "param p 'udp' | 'tcp' = 'tcp'"),
        ("var o = { 'a b': 1 }\nvar x = o.?$0", "'a b'", "var o = { 'a b': 1 }\nvar x = o[?'a b']"),
        ("param a { port: int } = { p$0: 1 }", "port", "param a { port: int } = { port: 1 }"),
        ("var x = tou$0('a')", "toUpper", "var x = toUpper('a')"),
    ],
)
def test_accepting_replaces_the_word(text, label, expected):
    assert accepted(text, label) == expected


@pytest.mark.parametrize("resource_type", RESOURCE_TYPES.values(), ids=lambda each: each.short_name)
def test_a_resource_snippet_needs_only_its_gaps_filled(resource_type):
    context = HUB + FLOW.replace("'children' = { name: 'step'", "'stagings' = { name: 'staging'")
    context += "resource tap 'VirtualMetric/devices@2026-09-27' existing = { name: 'tap' }\n"
    context += "resource lake 'VirtualMetric/targets@2026-09-27' existing = { name: 'lake' }\n"
    text = accepted(context + "$0", f"resource {resource_type.noun}")
    name = "'.1.3.6'" if resource_type.short_name == "library/snmpVendors" else "'x'"
    codes = {
        d.code
        for d in bicepvm.check_source(re.sub(r"(?<=name: )''", name, text))
        if d.severity == "error"
    }
    # The context has a staging already.
    assert codes == ({"VM025"} if resource_type.short_name == "pipelines/stagings" else set())


TEMPLATE = "param site 'lab' | 'hq'\nparam size int = 1\n@secure()\nparam apiToken string\n"


def test_a_parameter_file_suggests_the_parameters_without_a_value():
    assert set(completions("using 'main.bicep'\nparam size = 2\nparam $0", TEMPLATE)) == {
        "site",
        "apiToken",
    }
    assert best("using 'main.bicep'\nparam site = $0", TEMPLATE) == {"'lab'", "'hq'"}
    assert "loadTextContent" in completions("using 'main.bicep'\nparam site = $0", TEMPLATE)


def test_a_secure_parameter_is_completed_from_the_environment():
    text = accepted("using 'main.bicep'\n$0", "apiToken", TEMPLATE)
    assert text.endswith("\nparam apiToken = readEnvironmentVariable('API_TOKEN')")


def test_using_suggests_the_templates_beside_the_file(tmp_path):
    (tmp_path / "main.bicep").write_text("")
    workspace, path = Workspace(), str(tmp_path / "lab.bicepparam")
    workspace.set_text(path, "using ''")
    assert "'main.bicep'" in [each.label for each in complete(workspace, path, 7)]


def test_every_item_in_half_typed_text_lies_on_the_cursor_line():
    text = (Path(__file__).parents[2] / "docs/examples/estate/main.bicep").read_text()
    workspace, answered = Workspace(), 0
    for end in range(0, len(text), 7):
        for typed in (text[:end], text):
            workspace.set_text(MAIN, typed)
            found = complete(workspace, MAIN, end)
            answered += bool(found)
            for each in found:
                assert each.span.start <= end <= each.span.end
                assert "\n" not in typed[each.span.start : each.span.end]
    assert answered > 200


@pytest.mark.parametrize("expression", ["$0", "login.$0", "key == $0", "login.word == '$0'"])
def test_no_item_quotes_a_variable_that_could_be_a_secret(expression):
    found = completions(f"var key = 'hunter2'\nvar login = {{ word: key }}\nvar x = {expression}")
    assert "hunter2" not in repr(found)


def test_the_allowed_values_of_a_secure_parameter_are_not_suggested_in_a_comparison():
    found = completions("@secure()\n@allowed(['hunter2'])\nparam p string\nvar x = p == $0")
    assert "p" in found
    assert "hunter2" not in repr(found)


def test_a_nested_resource_without_a_type_is_suggested_child_types():
    text = FLOW.replace("'children' = { name: 'step' }", "$0")
    assert {"'children'", "'stagings'"} <= set(completions(text))
    assert "VirtualMetric" not in "".join(completions(text))


@pytest.mark.parametrize("closing", ["]", ""])
def test_a_bracket_after_a_resource_head_begins_a_loop(closing):
    text = accepted(f"resource a 'VirtualMetric/targets@2026-09-27' = [$0{closing}", "for")
    assert "= [for item in : {\n  name: ''" in text
    assert text.endswith("\n}]")


@pytest.mark.parametrize(
    ("tail", "label"), [(".$0", "port"), (".tls.$0", "cert_name"), ("['$0']", "'port'")]
)
def test_settings_are_suggested_where_they_are_read(tail, label):
    assert label in completions(device("port: 1") + f"var x = it.properties.properties{tail}")


def test_plain_text_keeps_the_line_ends_of_the_file():
    text = accepted("var a = 1\r\n$0", "resource director")
    assert text.count("\n") == text.count("\r\n") > 2


def test_the_snippets_make_a_template_without_findings():
    items = snippet_items(document_of("").bindings)
    text = "\n".join(re.sub(r"\$\{\d+:([^}]*)\}", r"\1", each.snippet) for each in items)
    found = bicepvm.check_source(HUB.replace("resource hub", "resource director") + text)
    assert [each.code for each in found] == ["unused-parameter", "unused-parameter"]
