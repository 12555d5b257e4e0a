"""The same scenarios in process, and over HTTP with each engine, against a real server."""

import json
from collections import Counter
from contextlib import ExitStack

import pytest

from bicepvm.catalog.settings import BUILT_IN
from bicepvm.check.codes import config_finder
from bicepvm.deploy.prepared import prepare_file
from bicepvm.deploy.protocols import NoSuchDeploymentError
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.library.rest_api import RestApi
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.tenant import Sandbox
from tests.deploy.helpers import (
    SECURE,
    deltas,
    errors,
    existing,
    kinds,
    resource,
    statuses,
    target,
    warnings,
)
from tests.deploy.test_estate import ESTATE, EXPECTED
from tests.deploy.test_every_type import BODIES, NAMES, SURROUNDINGS
from tests.deploy.test_fleet import HUBS, cluster, device
from tests.deploy.test_staging import EDITED, THROUGH

PASSWORD = "c0rrect-h0rse"


class Way:
    """One way to a tenant. `sandbox` is the tenant itself, seen from behind."""

    def __init__(self, name, sandbox, connect, write):
        self.name, self.sandbox, self.connect, self._write = name, sandbox, connect, write

    def prepared(self, deployments, text, values):
        path = self._write(text) if isinstance(text, str) else str(text)
        return prepare_file(
            TemplateFiles(path, config_finder()),
            ParameterSources(values=values),
            deployments.identify(),
        )

    def whatif(self, text, /, role="Owner", **values):
        deployments = self.connect(role)
        return deployments.whatif(self.prepared(deployments, text, values))

    def deploy(self, text, /, role="Owner", observe=None, **values):
        deployments = self.connect(role)
        return deployments.deploy(self.prepared(deployments, text, values), observe=observe)

    def names(self):
        return [each["name"] for each in self.sandbox.resources()]


@pytest.fixture(params=["in-process", "client", "server"])
def way(request, emulator, write):
    with ExitStack() as stack:

        def connect(role):
            if request.param == "in-process":
                return stack.enter_context(Sandbox(emulator.sandbox, role=role)).deployments()
            api = RestApi(emulator.url, token=emulator.token(role, "you"), engine=request.param)
            return stack.enter_context(api).deployments(BUILT_IN)

        yield Way(request.param, stack.enter_context(Sandbox(emulator.sandbox)), connect, write)


def test_every_type_is_created_compared_and_updated(way):
    symbols = {short_name: f"it{at}" for at, short_name in enumerate(BODIES)}
    text = SURROUNDINGS + "".join(
        resource(
            symbol,
            short_name,
            f"{{ {BODIES[short_name]} }}",
            name=NAMES.get(short_name),
            parent="flow" if short_name == "pipelines/children" else None,
        )
        for short_name, symbol in symbols.items()
    )
    ids = []
    for value, pw, change in [
        ("first", PASSWORD, "create"),
        ("first", "", "noChange"),
        ("second", "", "modify"),
        ("second", "", "noChange"),
    ]:
        expected = dict.fromkeys(symbols.values(), change)
        assert expected.items() <= kinds(way.whatif(text, text=value, pw=pw)).items()
        deployment = way.deploy(text, text=value, pw=pw)
        assert deployment.error is None
        assert expected.items() <= {op.symbol: op.change for op in deployment.operations}.items()
        ids.append([each.id for each in deployment.operations])
    assert ids == [ids[0]] * 4 and None not in ids[0]


def test_the_estate_deploys_and_then_rests(way, monkeypatch):
    for name, value in EXPECTED["env"].items():
        monkeypatch.setenv(name, value)
    path = ESTATE / "prod.bicepparam"
    counts = {"create": EXPECTED["prod"]["creates"], "ignored": EXPECTED["prod"]["ignored"]}
    forecast, deployment = way.whatif(path), way.deploy(path)
    assert Counter(kinds(forecast).values()) == counts
    assert deployment.error is None
    assert Counter(each.change for each in deployment.operations) == counts
    again = way.whatif(path)
    # Over REST, a stored secret cannot be compared with the one that is supplied.
    allowed = {("***", "***")} if way.name == "client" else set()
    assert {(str(before), str(after)) for *_, before, after in deltas(again)} <= allowed
    assert "create" not in kinds(again).values()
    shown = json.dumps([each.to_json() for each in (forecast, deployment, again)])
    assert [each for each in EXPECTED["secrets"] if each in shown] == []


def test_the_seven_kinds(way):
    way.sandbox.add("pipelines", "flow")
    way.sandbox.add("library/scripts", "same", properties={"content": "a"})
    way.sandbox.add("library/scripts", "other", properties={"content": "a\n"})
    text = (
        existing("flow", "pipelines")
        + resource("clone", "pipelines/stagings", name="'staging'", parent="flow")
        + resource("push", "pipelines/stagings/syncs", name="'sync'", parent="clone")
        + resource("same", "library/scripts", "{ content: 'a' }")
        + resource("other", "library/scripts", "{ content: 'b' }")
        + resource("never", "library/scripts", when="false")
        + existing("lost", "targets")
    )
    forecast = way.whatif(text)
    assert kinds(forecast) == {
        "flow": "read",
        "clone": "create",
        "push": "run",
        "same": "noChange",
        "other": "modify",
        "never": "ignored",
        "lost": "unknown",
    }
    assert deltas(forecast) == [("properties.content", "change", "a\n", "b")]


def test_progress_outputs_and_a_second_deployment(way):
    text = resource("a", "directors") + resource("b", "directors", when="false")
    text += "output id string = a.id\n"
    seen = []
    first = way.deploy(text, observe=lambda op: seen.append((op.symbol, op.status, op.outputs)))
    ended = [each for each in seen if each[1] != "running"]
    key = first.operations[0].outputs["apiKey"]
    assert [each[:2] for each in ended] == [("a", "succeeded"), ("b", "skipped")]
    assert ended[0][2]["apiKey"] == key
    second = way.deploy(text)
    assert (second.operations[0].change, second.operations[0].outputs) == ("noChange", {})
    assert first.outputs == second.outputs == {"id": way.sandbox.resources()[0]["id"]}
    assert key.encode() not in way.sandbox.path.read_bytes()


def test_a_create_only_property_is_refused_before_any_write(way):
    way.sandbox.add("datasets", "logs", properties={"type": "linux"})
    text = resource("first", "library/scripts") + resource("logs", "datasets", "{ type: 'wec' }")
    (error,) = errors(way.whatif(text))
    assert (error.code, error.file, error.range.start.line) == ("VM043", "main.bicep", 6)
    assert way.deploy(text).error.code == "DEPLOYMENT_TEMPLATE_INVALID"
    assert way.names() == ["logs"]


def test_a_missing_existing_resource(way):
    text = resource("first", "library/scripts") + existing("lost", "directors")
    forecast, deployment = way.whatif(text), way.deploy(text)
    assert forecast.blocks_start and kinds(forecast)["lost"] == "unknown"
    assert deployment.error.code == errors(deployment)[0].code == "RESOURCE_NOT_FOUND"
    assert (statuses(deployment), way.names()) == ({"first": "skipped", "lost": "failed"}, [])


def test_a_port_clash_fails_midway_and_keeps_what_was_written(way):
    way.deploy(HUBS + device("one"))
    text = HUBS + resource("early", "library/scripts") + device("two") + resource("z", "profiles")
    assert "DEVICE_PORT_ALREADY_EXISTS" in warnings(way.whatif(text))["two"][0]
    deployment = way.deploy(text)
    assert list(statuses(deployment).values())[-3:] == ["succeeded", "failed", "skipped"]
    (error,) = errors(deployment)
    assert deployment.error.code == error.code == "DEVICE_PORT_ALREADY_EXISTS"
    assert text.splitlines()[error.range.start.line].startswith("resource two")
    assert way.names() == [*"abcd", "one", "early"]


def contents(way):
    return [(each["name"], each["properties"].get("content")) for each in way.sandbox.resources()]


def test_a_change_through_staging(way):
    way.sandbox.add("pipelines", "flow", properties={"content": "old"})
    for change in ("modify", "noChange"):
        expected = ["read", "create", change, "run"]
        assert list(kinds(way.whatif(THROUGH)).values()) == expected
        assert [each.change for each in way.deploy(THROUGH).operations] == expected
        assert contents(way) == [("flow", "new")]


def test_a_staged_change_leaves_the_main_alone(way):
    way.sandbox.add("pipelines", "flow", properties={"content": "old"})
    assert way.deploy(EDITED).error is None
    assert contents(way) == [("flow", "old"), ("staging", "new")]
    assert not way.whatif(EDITED).has_changes


def test_a_reviewed_change_stays_pending(way):
    way.sandbox.add("pipelines", "flow", properties={"content": "old"})
    text = resource("flow", "pipelines", "{ content: 'new', review: true }")
    (operation,) = way.deploy(text).operations
    assert (operation.status, bool(operation.warnings)) == ("succeeded", True)
    assert contents(way) == [("flow", "old")]
    assert "pending" in json.dumps(way.sandbox.surroundings())


def test_an_agent_is_read_and_never_written(way):
    way.sandbox.add("agents", "pc")
    read = way.deploy(existing("pc", "devices") + "output by string = pc.properties.managedBy\n")
    assert read.outputs == {"by": "agent"}
    text = HUBS + device("pc", "windows", "")
    assert [each.code for each in errors(way.whatif(text))] == ["VM043"]
    assert way.deploy(text).error.code == "DEPLOYMENT_TEMPLATE_INVALID"
    assert way.names() == ["pc"]


def test_a_shared_name_fails_before_the_first_write(way):
    way.sandbox.add("clusters", "ring")
    way.sandbox.add("clusters", "ring", duplicate=True)
    text = cluster("a.id", "b.id", "c.id")
    assert kinds(way.whatif(text))["ring"] == "unknown"
    assert way.deploy(text).error.code == "RESOURCE_NAME_AMBIGUOUS"
    assert way.names() == ["ring", "ring"]


def test_a_reader_may_preview_and_not_deploy(way):
    text = resource("a", "directors")
    assert kinds(way.whatif(text, role="User")) == {"a": "create"}
    refusal = way.deploy(text, role="User")
    assert (refusal.status, refusal.error.code, way.names()) == ("refused", "VM403", [])
    assert [each.code for each in errors(way.whatif(text, role="TARGET_READ"))] == ["VM403"]


def test_the_history(way):
    first = way.deploy(SECURE + target("{ token: pw }"), pw=PASSWORD)
    second = way.deploy(existing("lost", "directors"))
    history = way.connect("Owner")
    assert [(each.id, each.status) for each in history.list()] == [
        (second.id, "failed"),
        (first.id, "succeeded"),
    ]
    assert len(history.list(limit=1)) == 1
    record = history.get(first.id[:8])
    assert (record.inputs.parameters, record.tenant) == ({"pw": "***"}, first.tenant)
    assert history.cancel(first.id).status == "succeeded"
    with pytest.raises(NoSuchDeploymentError):
        history.get("none")


def test_a_secret_arrives_is_kept_and_never_shows(way, folder):
    text = SECURE + "param derived string = base64(pw)\noutput o string = derived\n"
    text += target("{ token: pw }")
    reports = [way.whatif(text, pw=PASSWORD), way.deploy(text, pw=PASSWORD)]
    assert reports[1].outputs == {"o": "***"}
    assert not way.whatif(text).has_changes and way.deploy(text).error is None
    behind = way.sandbox.deployments()
    for pw, change in ((PASSWORD, "noChange"), ("another-one", "modify")):
        assert kinds(behind.whatif(way.prepared(behind, text, {"pw": pw}))) == {"sink": change}
    reports.append(way.connect("Owner").get(reports[1].id))
    shown = json.dumps([each.to_json() for each in reports]).encode()
    files = [*folder.rglob("*.db*"), way.sandbox.path]
    shown += b"".join(each.read_bytes() for each in files if each.is_file())
    assert PASSWORD.encode() not in shown and b"YzBycmVjdC1oMHJzZQ" not in shown
