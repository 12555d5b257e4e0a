"""Where the findings of a project land, and what a project may not be."""

import json

import pytest

import bicepvm
from bicepvm import limits
from tests.systems import IS_WINDOWS

PIPELINE = """resource p 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'p'
  properties: { content: loadTextContent('p.yml') }
}
"""
SINK = """@secure()
param token string
resource t 'VirtualMetric/targets@2026-09-27' = {
  name: 't'
  properties: { type: 'splunk', properties: { endpoints: [{ endpoint: 'e', token: token }] } }
}
"""


def module(symbol, path, given=""):
    return f"module {symbol} '{path}' = {{\n  name: '{symbol}'\n  params: {{ {given} }}\n}}\n"


def places(cli, *arguments):
    found = cli("check", *arguments, "--format", "json").json["diagnostics"]
    return [(e["file"].replace("\\", "/"), e["range"]["start"]["line"], e["code"]) for e in found]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_mistake_in_loaded_yaml_is_reported_once_in_that_file(project, cli, newline):
    tenants = {f"{name}.bicepparam": "using 'main.bicep'\n" for name in "abc"}
    yaml = "processors:\n  - set: {field: a, value: b}\n  - grko: {}\n".replace("\n", newline)
    project({"main.bicep": PIPELINE, "p.yml": yaml, **tenants})
    assert [each[:2] for each in places(cli, ".")] == [("p.yml", 2)]
    (result,) = cli("check", ".", "--format", "sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "p.yml"
    assert "file=p.yml,line=3" in cli("check", ".", "--format", "github").out


def test_a_modules_own_mistake_is_reported_once_for_all_its_uses(project, cli):
    project(
        {"main.bicep": module("a", "m.bicep") + module("b", "m.bicep"), "m.bicep": "\nvar u = 1"}
    )
    assert places(cli, ".") == [("m.bicep", 1, "unused-variable")]


def test_what_an_argument_causes_is_reported_at_the_call(project, cli):
    device = "param name string\nresource d 'VirtualMetric/directors@2026-09-27' = { name: name }\n"
    project({"main.bicep": module("a", "m.bicep", "name: ''"), "m.bicep": device})
    (found,) = cli("check", "main.bicep", "--format", "json").json["diagnostics"]
    assert (found["file"], found["range"]["start"]["line"]) == ("main.bicep", 2)
    assert found["related"][0]["file"] == "m.bicep"


@pytest.mark.parametrize("command", ["check", "build"])
def test_a_literal_for_a_secure_parameter_is_refused_and_masked(project, cli, command):
    project({"main.bicep": module("a", "m.bicep", "token: 'hunter2hunter2'"), "m.bicep": SINK})
    ran = cli(command, "main.bicep")
    assert ran.code == 1
    assert "main.bicep" in ran.out + ran.err
    assert "hunter2" not in ran.out + ran.err


def test_the_hook_checks_the_roots_of_a_changed_file(project, cli):
    project({"main.bicep": PIPELINE, "other.bicep": "var a = b", "p.yml": "processors: ["})
    assert {each[0] for each in places(cli, "--changed", "p.yml")} == {"p.yml"}


def test_without_the_setting_the_refusal_names_it(write):
    (found,) = bicepvm.check_file(write(module("a", "m.bicep")))
    assert found.code == "VM002"
    assert "[build]" in json.dumps(found.to_json())


def chain(length, uses):
    files = {
        f"m{at}.bicep": "".join(module(f"u{n}", f"m{at + 1}.bicep") for n in range(uses))
        for at in range(length)
    }
    last = "resource d 'VirtualMetric/directors@2026-09-27' existing = { name: 'd' }\n"
    return files | {f"m{length}.bicep": last, "main.bicep": module("m", "m0.bicep")}


DOUBLING = "func f0(s string) string => '${s}${s}'\n" + "".join(
    f"func f{n + 1}(s string) string => f{n}(f{n}(s))\n" for n in range(40)
)


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"main.bicep": module("a", "main.bicep")}, "BCP095"),
        ({"main.bicep": module("a", "none.bicep")}, "BCP091"),
        ({"main.bicep": module("a", "../out.bicep")}, "BUILD_PATH_REFUSED"),
        ({"main.bicep": module("a", "br/public:x:1")}, "BUILD_PATH_REFUSED"),
        ({"main.bicep": "output a string = loadTextContent('../out')"}, "BUILD_PATH_REFUSED"),
        ({"main.bicep": PIPELINE, "p.yml": "#" * 3 * limits.TEMPLATE_BYTES}, "BCP091"),
        (chain(limits.FILE_NESTING + 2, 1), "VM010"),
        (chain(25, 2), "VM010"),
        (
            {"main.bicep": f"{DOUBLING}output a string = f40('a')"},
            "VM010",
        ),
    ],
    ids=["cycle", "missing", "outside", "registry", "load", "huge", "deep", "diamond", "doubling"],
)
def test_a_project_that_cannot_be_built_is_refused(project, files, code):
    project(files)
    assert code in [each.code for each in bicepvm.check_file("main.bicep")]


@pytest.mark.skipif(IS_WINDOWS, reason="A link needs a privilege there.")
def test_a_link_cannot_lead_out_of_the_project(project, folder, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "private"
    outside.write_text("processors: []")
    project({"main.bicep": PIPELINE})
    (folder / "p.yml").symlink_to(outside)
    assert [each.code for each in bicepvm.check_file("main.bicep")] == ["BUILD_PATH_REFUSED"]


def test_import_writes_pipelines_to_files_that_deploy_the_same(project, cli, folder):
    project({"c.yml": "pipelines:\n  - name: tag\n    processors:\n      - drop: {if: a == 1}\n"})
    assert cli("import", "c.yml", "--out", "inline.bicep").code == 0
    assert cli("import", "c.yml", "--pipelines", "pipes", "--out", "main.bicep").code == 0
    assert "loadTextContent('pipes/tag.yml')" in (folder / "main.bicep").read_text()
    assert cli("deploy", "inline.bicep", "--yes").code == 0
    assert "No changes" in cli("whatif", "main.bicep").out
    assert "would overwrite" in cli("import", "c.yml", "--pipelines", "pipes").err


def test_an_id_is_followed_through_a_modules_parameter(project, cli):
    route = (
        "param id string\nresource r 'VirtualMetric/advancedRoutes@2026-09-27' = "
        "{ name: 'all', properties: { defaultTargetId: id } }\n"
    )
    main = "resource d 'VirtualMetric/directors@2026-09-27' existing = { name: 'd' }\n"
    project({"main.bicep": main + module("a", "m.bicep", "id: d.id"), "m.bicep": route})
    assert places(cli, "main.bicep") == [("main.bicep", 3, "wrong-id")]
