import pytest

from tests.deploy.helpers import resource

TEMPLATE = """
resource hubs 'VirtualMetric/directors@2026-09-27' = [for i in range(0, 2): { name: 'hub${i}' }]
resource devices 'VirtualMetric/devices@2026-09-27' = [for i in range(0, 2): {
  name: 'device${i}'
  properties: { type: 'syslog', relations: [{ id: hubs[i].id, type: 'director' }] }
}]
resource flow 'VirtualMetric/pipelines@2026-09-27' = {
  name: 'flow'
  properties: { content: 'processors: []' }
  resource step 'children' = { name: 'step', properties: { content: 'processors: []' } }
}
var first = hubs[0].id
output hub string = first
output step string = flow::step.id
output all array = [for i in range(0, 2): devices[i].name]
""" + resource("note", "pipelines", "{ description: first, content: 'processors: []' }")


@pytest.mark.parametrize(
    ("options", "deployed"),
    [
        ("--only hubs", "hubs[0] hubs[1]"),
        ("--only devices[1]", "hubs[1] devices[1]"),
        ("--only flow::step --only hubs[0]", "hubs[0] flow flow::step"),
        ("--only note", "hubs[0] hubs[1] note"),
        ("--exclude hubs[0] --exclude flow", "hubs[1] devices[1]"),
        ("--only devices --exclude hubs[1]", "hubs[0] devices[0]"),
    ],
)
def test_dependencies_are_respected(cli, write, options, deployed):
    ran = cli("deploy", "-y", write(TEMPLATE), "--format", "json", *options.split())
    assert ran.code == 0, ran.out
    done = {each["symbol"] for each in ran.json["operations"] if each["status"] == "succeeded"}
    assert done == set(deployed.split())
    assert ("step" in ran.json["outputs"]) == ("flow::step" in done)


def test_what_is_left_out_has_a_reason_and_no_warning(cli, write):
    cli("deploy", "-y", write(TEMPLATE))
    changes = cli("whatif", "main.bicep", "--exclude", "flow", "--format", "json").json["changes"]
    assert [
        (c["name"], c["reason"], c["warnings"]) for c in changes if c["change"] == "ignored"
    ] == [
        ("flow", "It is left out by --exclude.", []),
        ("step", "It is left out, as it depends on 'flow', which is left out.", []),
    ]


def test_what_is_left_out_needs_no_permission(cli, write):
    role = ("--role", "DIRECTOR_READ,DIRECTOR_CREATE,DIRECTOR_EDIT")
    assert cli("deploy", "-y", write(TEMPLATE), *role).code == 1
    assert cli("deploy", "-y", "main.bicep", *role, "--only", "hubs").code == 0


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--only devcies", "Did you mean 'devices'?"),
        ("--exclude step", "Did you mean 'flow::step'?"),
        ("--only hubs[2]", "has 2 items"),
        ("--only flow[0]", "not a loop"),
        ("--only note --exclude hubs", "depends on 'hubs[0]'"),
        ("--only note --engine server", "do not work with the server engine"),
    ],
)
def test_a_bad_selection_is_refused(cli, write, options, said):
    ran = cli("whatif", write(TEMPLATE), *options.split())
    assert ran.code == 64 and said in ran.err
