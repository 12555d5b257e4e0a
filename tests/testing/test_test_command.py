"""`bicepvm test`, `bicepvm render`, and files of tests in the other commands."""

import os
from pathlib import Path
from xml.etree import ElementTree

import pytest

import bicepvm
from bicepvm.ide.completion import complete
from bicepvm.ide.workspace import Workspace

MAIN = """@minValue(1)
param port int = 514
param stamp string = utcNow('yyyy')
@secure()
param token string
resource p 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'p'
  properties: {
    content: 'processors:\\n- trim: {field: m}\\n- geoip: {field: m, if: m == "ip"}\\n'
  }
}
resource t 'VirtualMetric/targets@2026-09-27' = {
  name: 't'
  properties: {
    type: 'splunk'
    pipelineId: p.id
    properties: { batch_size: port, endpoints: [{ endpoint: 'e', token: token }] }
  }
}
output port int = t.properties.properties.batch_size
output stamp string = stamp
output size int = length(token)
"""
TEST = "test t 'main.bicep' = { params: { port: 1, token: 'hunter2hunter2' } }\n"


@pytest.fixture
def results(cli, write):
    def results(text, *options):
        write(MAIN)
        ran = cli("test", write(text, "a.test.bicep"), *options, "--format", "json")
        assert "hunter2" not in ran.out + ran.err
        found = {e["name"]: (e["status"], e["message"]) for e in ran.json["results"]}
        assert ran.code == (0 if {each[0] for each in found.values()} == {"passed"} else 1)
        return found

    return results


@pytest.mark.parametrize(
    ("assertion", "status", "words"),
    [
        ("t.outputs.port == 1 && t.outputs.stamp == '2026'", "passed", ""),
        ("t.resources[1].properties.pipelineId == '<id of pipelines \\'p\\'>'", "passed", ""),
        ("length(t.resources) + 1 == 2", "failed", "length(t.resources) = 2"),
        ("t.resources[5].name == 'x'", "failed", "cannot be evaluated"),
        ("t.outputs.size > 0", "unknown", "it is secret"),
        ("runPipeline(t, 'p', { m: ' x' }).event.m == 'x'", "passed", ""),
        ("runPipeline(t, 'p', { m: ' x' }).event.m == 'y'", "failed", '~ m: "x"'),
        ("runPipeline(t, 'p', { m: 'ip' }).status != 'dropped'", "unknown", "not simulated"),
        ("empty(runPipeline(t, 'p', { m: 'ip' }).deliveries)", "unknown", "not simulated"),
        ("runPipeline(t, 'p', { m: 'ip' }, { geoip: { a: 1 } }).event.a == 1", "passed", ""),
        ("runPipeline(t, 'q', {}).status == 'kept'", "failed", "no pipeline 'q'"),
        ("runPipeline(t.outputs, 'p', {}).status == 'kept'", "failed", "a test's symbol"),
    ],
)
def test_an_assertion(results, assertion, status, words):
    found = results(f"{TEST}assert a = {assertion}\n")
    assert list(found) == ["a"]
    assert found["a"][0] == status
    assert words in found["a"][1]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("params: { port: 0 }, refused: 'VM031'", "passed", ""),
        ("params: { port: 0 }, refused: 'VM040'", "failed", "another code"),
        ("refused: 'VM031'", "failed", "is accepted"),
        ("params: { port: 0 }", "failed", "VM031"),
        ("env: 'none'", "failed", "no environment 'none'"),
        ("snapshot: 'main.bicep'", "failed", "must end in .yaml"),
        ("snapshot: 'other.yml'", "failed", "is not a snapshot"),
        ("snapshot: 'newer.yml'", "failed", "Upgrade"),
    ],
)
def test_a_tests_own_result(results, write, body, status, words):
    write("processors: []", "other.yml")
    write("version: 2", "newer.yml")
    found = results(f"test t 'main.bicep' = {{ {body} }}\n", "--update")["t"]
    assert found[0] == status
    assert words in found[1]
    assert Path("other.yml").read_text() == "processors: []"


def test_an_assertion_on_a_refused_template_does_not_pass(results):
    found = results(TEST.replace("1,", "0,") + "assert a = empty(t.resources)\n")
    assert [each[0] for each in found.values()] == ["failed", "unknown"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("test t 'none.bicep' = {}", "BCP091"),
        ("test t 'main.bicep' = { snapsot: 'a.yaml' }", "TEST_INVALID"),
        ("test t 'main.bicep' = { params: { prot: 1 } }", "BCP037"),
        (TEST + "assert a = t.outputs.prot == 1", "BCP053"),
        (TEST + "assert a = length(t.resources)", "TEST_INVALID"),
    ],
)
def test_a_mistake_in_a_file_of_tests_is_found_by_check_too(results, text, code):
    assert results(text)["a.test.bicep"][0] == "failed"
    assert [each.code for each in bicepvm.check_file("a.test.bicep")] == [code]


def test_a_template_that_is_only_named_like_tests_stays_one(cli, write):
    write("output a int = 1\n", "main.test.bicep")
    assert cli("deploy", "main.test.bicep", "--yes").code == 0
    assert "There is no test" in cli("test").err


def test_the_formatter_and_the_editor_know_tests(cli, write, folder):
    write(MAIN)
    write("test  t 'main.bicep'={env:'a'}\nassert  a=t.outputs.port==1\n", "a.test.bicep")
    cli("fmt", "a.test.bicep")
    text = Path("a.test.bicep").read_text()
    assert text == "test t 'main.bicep' = { env: 'a' }\nassert a = t.outputs.port == 1\n"
    workspace, path = Workspace(), os.path.abspath("a.test.bicep")
    assert workspace.document(path).diagnostics == []
    for before, wanted in (("env", "snapshot"), ("port", "stamp"), ("t.out", "sendEvent")):
        assert wanted in [each.label for each in complete(workspace, path, text.index(before))]


def test_a_new_project_passes(cli, monkeypatch):
    cli("new", "project", "p")
    monkeypatch.chdir("p")
    assert bicepvm.run_tests().passed
    assert cli("test", "-k", "nothing").code == 64


def test_the_example_passes_whether_or_not_its_secrets_are_set(example, cli, monkeypatch):
    assert cli("test").code == 0
    monkeypatch.setenv("ACME_SENTINEL_SECRET", "hunter2hunter2")
    example("modules/feed.bicep", "intake", "renamed")
    ran = cli("test")
    assert ran.code == 0
    assert "fw_parse in main.bicep: drop (step 5)" in ran.out


def test_a_snapshot_shows_a_change_until_it_is_accepted(example, cli):
    example("tenants/base.bicepparam", "port: 514", "port: 515")
    os.remove("snapshots/bolt.yaml")
    ran = cli("test")
    assert "~ port: 514 -> 515" in ran.out
    assert "There is no snapshot" in ran.out
    assert [ran.code, cli("test", "--update").code, cli("test").code] == [1, 0, 0]


def test_an_unmasked_number_fails_in_junit(example, cli):
    example("pipelines/mask_pii.yml", "d{4}", "d{5}")
    root = ElementTree.fromstring(cli("test", "-k", "reaches", "--format", "junit").out)
    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    assert "123-45-6789" in root.find(".//testcase[@name='ssnReachesNoTarget']/failure").text


def test_render_shows_what_a_tenant_would_get(cli, write):
    rendered = cli("render", write(MAIN), "-p", "token=hunter2", "--format", "json").json
    assert rendered["outputs"] == {"port": 514, "size": "***", "stamp": "(known after deploy)"}
    assert rendered["resources"][1] == {
        "symbol": "t",
        "type": "VirtualMetric/targets",
        "name": "t",
        "existing": False,
        "properties": {
            "type": "splunk",
            "pipelineId": "<id of pipelines 'p'>",
            "properties": {"batch_size": 514, "endpoints": [{"endpoint": "e", "token": "***"}]},
        },
    }
    assert bicepvm.render_template("main.bicep").resources == rendered["resources"]
    assert "content: |\n        processors:\n" in cli("render", "main.bicep").out
    assert cli("eval", "t.properties.type", "--template", "main.bicep").json == "splunk"


def test_a_test_that_only_an_unused_variable_reads_still_counts(results):
    assert results(TEST + "var port = t.outputs.port\n") == {"t": ("passed", "")}


def test_render_takes_parameter_files_in_the_order_that_deploy_does(cli, write):
    write("param size int\noutput size int = size\n")
    write("using 'main.bicep'\nparam size = 1\n", "named.bicepparam")
    write("using 'main.bicep'\nparam size = 2\n", "dev.bicepparam")
    write('[env.dev]\nsandbox = "dev.db"\nparams = ["dev.bicepparam"]\n', "bicepvm.toml")
    options = ("named.bicepparam", "--env", "dev", "--format", "json")
    assert cli("render", *options).json["outputs"] == {"size": 2}
    assert cli("deploy", *options, "--yes").json["outputs"] == {"size": 2}
