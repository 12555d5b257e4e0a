import pytest

TEMPLATE = """\
resource last 'VirtualMetric/pipelines@2026-09-27' = [for n in range(0, 2): {
  name: 'last_${n}'
  properties: { description: '${outer} ${inner}' }
  dependsOn: [end::child]
}]
var outer = inner
var inner = hub.id
@description('Not the line of the resource')
resource hub 'VirtualMetric/directors@2026-09-27' existing = { name: 'hub' }
resource end 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'flow'
  resource child 'children' = { name: 'child' }
}
resource step 'VirtualMetric/pipelines/children@2026-09-27' = { name: 'step', parent: end }
output id string = step.id
"""


def test_edges_come_from_references_variables_parents_and_depends_on(cli, write):
    graph = cli("graph", write(TEMPLATE), "--format", "json").json
    assert graph["version"] == 1
    assert sorted((each["from"], each["to"]) for each in graph["edges"]) == [
        ("end::child", "end"),
        ("last", "end::child"),
        ("last", "hub"),
        ("step", "end"),
    ]
    assert [each["symbol"] for each in graph["nodes"]] == [
        "hub",
        "end",
        "end::child",
        "last",
        "step",
    ]
    assert graph["nodes"][0] == {"symbol": "hub", "type": "VirtualMetric/directors", "line": 8}


def test_mermaid_is_the_default(cli, write):
    lines = cli("graph", write(TEMPLATE)).out.splitlines()
    assert lines[:3] == ["flowchart BT", '  r0["hub<br>directors"]', '  r1["end<br>pipelines"]']
    assert lines[6:] == ["  r2 --> r1", "  r3 --> r0", "  r3 --> r2", "  r4 --> r1"]


def test_a_parameter_file_stands_for_its_template(cli, write):
    direct = cli("graph", write(TEMPLATE), "--format", "json").json
    values = write("using '../main.bicep'", "env/dev.bicepparam")
    assert cli("graph", values, "--format", "json").json == direct


def test_a_long_chain_of_variables(cli, write):
    chain = "".join(f"var v{n + 1} = v{n}\n" for n in range(3000))
    text = TEMPLATE.replace("var outer = inner\n", f"var v0 = step.id\n{chain}var outer = v3000\n")
    graph = cli("graph", write(text), "--format", "json").json
    assert {"from": "last", "to": "step"} in graph["edges"]


@pytest.mark.parametrize(("meant", "code"), [("hbu.id", "BCP057"), ("last[0].id", "BCP080")])
def test_a_broken_template_has_no_graph(cli, write, meant, code):
    ran = cli("graph", write(TEMPLATE.replace("hub.id", meant)))
    assert (ran.code, ran.out) == (1, "") and code in ran.err


@pytest.mark.parametrize("name", ["missing.bicep", "values.json"])
def test_what_is_not_a_template(cli, write, name):
    write("{}", "values.json")
    ran = cli("graph", name)
    assert ran.code == 64 and name in ran.err


ROUTED = """\
resource parse 'VirtualMetric/pipelines@2026-09-27' existing = { name: 'parse' }
resource fw 'VirtualMetric/devices@2026-09-27' existing = { name: 'fw' }
resource lake 'VirtualMetric/targets@2026-09-27' existing = { name: 'lake' }
resource way 'VirtualMetric/quickRoutes@2026-09-27' = {
  name: 'fw/"<b>|'
  properties: { deviceId: fw.id, pipelineId: parse.id, targetId: lake.id }
}
"""


def test_events_flow_from_device_through_pipeline_to_target(cli, write):
    assert cli("graph", write(ROUTED), "--format", "json").json["flows"] == [
        {"from": "fw", "to": "parse", "route": "way"},
        {"from": "parse", "to": "lake", "route": "way"},
    ]
    assert '  r1 ==>|"fw/#34;#60;b#62;#124;"| r0' in cli("graph", write(ROUTED)).out.splitlines()
