"""Directors, clusters, devices and targets."""

import sqlite3
from contextlib import closing

import pytest

from tests.deploy.helpers import deltas, errors, existing, kinds, resource, statuses, warnings

HUBS = "".join(resource(name, "directors") for name in "abcd")


def device(symbol, kind="syslog", settings="port: 514", on="a"):
    relations = f"[{{ id: {on}.id, type: 'director' }}]"
    body = f"{{ type: '{kind}', relations: {relations}, properties: {{ {settings} }} }}"
    return resource(symbol, "devices", body)


def cluster(*members):
    listed = ", ".join(f"{{ id: {each} }}" for each in members)
    return HUBS + resource("ring", "clusters", f"{{ directors: [{listed}] }}")


def test_a_new_director_answers_its_key_once(deploy, sandbox):
    first, second, *_ = (each.outputs for each in deploy(HUBS).operations)
    assert first["apiKey"] in first["installScript"] and first["apiKey"] != second["apiKey"]
    assert first["apiKey"].encode() not in sandbox.path.read_bytes()
    update = deploy(resource("a", "directors", "{ status: 'passive' }")).operations[0]
    assert (update.change, update.outputs) == ("modify", {})


def test_a_member_keeps_its_address_or_takes_its_directors(apply, sandbox):
    apply(cluster("a.id, ipAddress: '192.0.2.1', port: 9000", "b.id", "c.id"))
    added = {"id": "4", "ipAddress": "10.0.0.4", "port": 8081}
    assert apply(cluster("d.id", "c.id", "b.id", "a.id")) == [
        ("properties.directors[id='4']", "add", None, added)
    ]
    assert sandbox.resources()[-1]["properties"]["directors"][2:] == [
        {"id": "2", "ipAddress": "10.0.0.2", "port": 8081},
        {"id": "1", "ipAddress": "192.0.2.1", "port": 9000},
    ]


@pytest.mark.parametrize(
    ("tail", "body"),
    [
        ("clusters", "directors: [{ id: a.id }, { id: b.id }, { id: sink.id }]"),
        ("devices", "type: 'tcp', relations: [{ id: '99', type: 'director' }]"),
        ("devices", "type: 'tcp', relations: [{ id: a.id, type: 'cluster' }]"),
        ("devices", "type: 'tcp', relations: [{ id: a.id, type: 'Directors' }]"),
        ("targets", "type: 'file', pipelineId: a.id"),
        ("directors", "credentialIds: [sink.id]"),
        ("quickRoutes", "deviceId: sink.id, targetId: sink.id"),
        ("advancedRoutes", "defaultTargetId: a.id"),
        ("library/samples", "pipelineIds: ['99999999999999999999999']"),
        ("datasets", "deviceIds: [a.id]"),
        ("profiles", "datasetIds: ['01']"),
    ],
)
def test_an_id_must_be_of_the_right_type(whatif, deploy, tail, body):
    text = HUBS + resource("sink", "targets", "{ type: 'file' }")
    text += resource("it", tail, f"{{ {body} }}")
    assert "REFERENCED_RESOURCE_NOT_FOUND" in warnings(whatif(text))["it"][0]
    deployment = deploy(text)
    assert deployment.error.code == "REFERENCED_RESOURCE_NOT_FOUND"
    assert statuses(deployment)["sink"] == "succeeded"


def test_an_agent_is_read_and_never_written(whatif, deploy, sandbox):
    sandbox.add("agents", "pc")
    read = deploy(existing("pc", "devices") + "output by string = pc.properties.managedBy\n")
    assert (read.outputs, read.diagnostics) == ({"by": "agent"}, [])
    text = HUBS + device("pc", "windows", "")
    forecast = whatif(text)
    assert (kinds(forecast)["pc"], [each.code for each in errors(forecast)]) == (
        "modify",
        ["VM043"],
    )
    assert deploy(text).error.code == "DEPLOYMENT_TEMPLATE_INVALID"
    assert len(sandbox.resources()) == 1


@pytest.mark.parametrize("is_stored", [False, True])
@pytest.mark.parametrize(
    ("other", "clashes"),
    [
        (device("two", settings="port: 2055"), True),
        (device("two", "udp", "port: '2055'"), True),
        (device("two", "netflow", ""), True),
        (device("two", settings="port: 2055, protocol: 'tcp'"), False),
        (device("two", settings="port: 2055", on="b"), False),
        (device("two", "kafka", "port: 2055"), False),
    ],
)
def test_a_port_has_one_listener(whatif, deploy, other, clashes, is_stored):
    first = HUBS + device("one", settings="port: 2055")
    if is_stored:
        deploy(first)
    text = (HUBS if is_stored else first) + other
    assert ("DEVICE_PORT_ALREADY_EXISTS" in str(warnings(whatif(text)))) is clashes
    error = deploy(text).error
    assert (error and error.code) == ("DEVICE_PORT_ALREADY_EXISTS" if clashes else None)


def test_a_port_can_be_handed_over(whatif, apply):
    apply(HUBS + device("one"))
    text = HUBS + device("one", settings="port: 515") + device("two")
    assert warnings(whatif(text)) == {}
    apply(text)


def test_ports_stored_before_they_were_indexed_count(deploy, sandbox):
    deploy(HUBS + device("one"))
    sandbox.close()
    with closing(sqlite3.connect(sandbox.path)) as file:
        file.executescript("DELETE FROM claims; INSERT INTO settings VALUES ('claims', 'missing')")
    assert deploy(HUBS + device("two")).error.code == "DEVICE_PORT_ALREADY_EXISTS"


def test_a_list_left_out_of_a_target_is_cleared_with_a_warning(whatif, apply):
    apply(resource("sink", "targets", "{ type: 'file', detectionRuleIds: ['x', 'y'] }"))
    forecast = whatif(resource("sink", "targets", "{ type: 'file' }"))
    assert [each[1] for each in deltas(forecast)] == ["remove", "remove"]
    assert "'detectionRuleIds' is cleared of its 2 items" in warnings(forecast)["sink"][0]


def test_an_ignored_resource_that_exists_is_warned_about(whatif, deploy):
    def text(when):
        return resource("flow", "pipelines", when=when) + resource(
            "step", "pipelines/children", "{ content: 'processors: []' }", parent="flow", when=when
        )

    assert warnings(whatif(text("false"))) == {}
    deploy(text("true"))
    found = warnings(whatif(text("false")))
    assert list(found) == ["flow", "step"] and "stays live" in found["flow"][0]
    twin = resource("twin", "pipelines", name="'flow'")
    assert list(warnings(whatif(text("false") + twin))) == ["step"]


def test_a_shared_name_fails_before_the_first_write(whatif, deploy, sandbox, cli):
    sandbox.add("clusters", "ring")
    again = ("ring", "--duplicate", "--sandbox", sandbox.path)
    assert cli("sandbox", "add", "clusters", *again).code == 0
    assert cli("sandbox", "add", "directors", *again).code == 64
    for text in (cluster("a.id", "b.id", "c.id"), HUBS + existing("ring", "clusters")):
        assert kinds(whatif(text))["ring"] == "unknown"
        assert deploy(text).error.code == "RESOURCE_NAME_AMBIGUOUS"
    assert len(sandbox.resources()) == 2
