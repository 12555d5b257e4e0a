"""What is particular to the server engine, and the emulator's side of it."""

import json
from contextlib import closing

import pytest

from bicepvm.api.http import Http
from bicepvm.api.replies import LostReplyError, UnexpectedReplyError, UnreachableError
from bicepvm.api.server_engine import ServerDeployments
from bicepvm.api.transport import Connection
from bicepvm.catalog.resource_types import DIRECTORS, RESOURCE_TYPES
from bicepvm.check.codes import config_finder
from bicepvm.deploy import follow
from bicepvm.deploy.prepared import prepare_file
from bicepvm.deploy.selection import select
from bicepvm.deploy.tenant import OperationError
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.tenant import Sandbox
from tests.deploy.helpers import SECURE, existing, resource, target

PASSWORD = "c0rrect-h0rse"
HUB = resource("hub", "directors")


class Tapped(Http):
    """The real client. `taps` holds, by route, what stands in its next calls' way."""

    def __init__(self, connection):
        super().__init__(connection, sleep=lambda seconds: None)
        self.taps, self.sent = {}, []

    def call(self, route_name, **request):
        def send():
            self.sent.append((route_name, request.get("body")))
            return Http.call(self, route_name, **request)

        taps = self.taps.get(route_name)
        return taps.pop(0)(send) if taps else send()


def lose_request(send):
    raise LostReplyError("The connection broke.")


def lose_reply(send):
    send()
    raise LostReplyError("The connection broke.")


def unreachable(send):
    raise UnreachableError("Cannot connect.")


@pytest.fixture
def http(emulator):
    tapped = Tapped(Connection(url=emulator.url, token=emulator.token()))
    yield tapped
    tapped.close()


@pytest.fixture
def server(http):
    return ServerDeployments(http)


@pytest.fixture
def prepared(server, write):
    return lambda text, **values: prepare_file(
        TemplateFiles(write(text), config_finder()),
        ParameterSources(values=values),
        server.identify(),
    )


@pytest.fixture
def remote(cli, emulator, monkeypatch):
    monkeypatch.setenv("BICEPVM_TOKEN", emulator.token())
    return lambda *words, engine="server": cli(*words, "--url", emulator.url, "--engine", engine)


def test_a_default_is_drawn_once_and_one_made_from_a_secret_is_not_sent(server, http, prepared):
    text = SECURE + "param g string = newGuid()\nparam size int = length(pw)\n"
    bound = prepared(text + resource("s", "library/scripts", name="g"), pw=PASSWORD)
    name = server.whatif(bound).changes[0].name
    deployment = server.deploy(bound)
    assert deployment.operations[0].name == name
    assert [body["parameters"] for _, body in http.sent if body] == [
        {"pw": PASSWORD, "g": name}
    ] * 2
    assert server.get(deployment.id).inputs.parameters == {"pw": "***", "g": name, "size": "***"}


def test_a_template_that_is_refused_here_is_not_sent(server, http, prepared):
    bound = prepared(target(f"{{ token: '{PASSWORD}' }}"))
    assert server.whatif(bound).blocks_start and server.deploy(bound).status == "refused"
    assert [route for route, _ in http.sent] == ["tenant.get"]


def test_a_selection_is_refused_and_not_dropped(server, prepared):
    with pytest.raises(InputError, match="whole templates"):
        server.deploy(select(prepared(HUB + resource("b", "directors")), ["hub"], []))
    assert server.list() == []


def test_nothing_starts_that_could_not_be_followed(remote, emulator, write, monkeypatch):
    monkeypatch.setenv(
        "BICEPVM_TOKEN", emulator.token("DIRECTOR_READ,DIRECTOR_CREATE,DIRECTOR_EDIT")
    )
    assert "DEPLOYMENT_READ" in remote("deploy", write(HUB), "--yes").err
    with Sandbox(emulator.sandbox) as sandbox:
        assert sandbox.resources() == []


@pytest.mark.parametrize("verb", [["whatif"], ["deploy", "--yes"]])
def test_frames_are_masked_and_the_same_with_either_engine(remote, write, emulator, verb):
    with Sandbox(emulator.sandbox) as sandbox:
        sandbox.add("datasets", "logs", properties={"type": "linux"})
    text = f"@secure()\nparam pw string = '{PASSWORD}'\n" + target("{ token: pw }")
    text += resource("logs", "datasets", "{ type: 'wec' }")
    path = write(text.replace("{ type:", "{ /* 🙂 */ type:").replace("\n", "\r\n"))
    ran = remote(*verb, path)
    assert "VM043" in ran.out and PASSWORD not in ran.out + ran.err
    assert ran == remote(*verb, path, engine="client")


@pytest.mark.parametrize("fault", [lose_request, lose_reply, lambda send: send() and {}])
def test_a_lost_start_runs_once(server, http, prepared, fault):
    http.taps["deployments.create"] = [fault]
    deployment = server.deploy(prepared(HUB))
    assert "apiKey" in deployment.operations[0].outputs
    assert [each.id for each in server.list()] == [deployment.id]


def test_a_start_is_not_repeated_to_a_server_that_ignores_the_request_id(server, http, prepared):
    http.taps["deployments.create"] = [lose_request]
    http.taps["deployments.list"] = [lambda send: {"items": [], "nextCursor": None}]
    with pytest.raises(LostReplyError, match="may or may not have started"):
        server.deploy(prepared(HUB))
    assert server.list() == []


def test_a_request_id_is_taken_once_for_each_caller(emulator):
    body, one = {"template": "", "requestId": "r"}, emulator.client()
    ids = [c.post("/deployments", json=body).json()["id"] for c in (one, one, emulator.client())]
    assert ids[0] == ids[1] != ids[2]


def test_failed_polls_are_survived(server, http, prepared):
    http.taps["deployments.get"] = [unreachable] * (follow.FAILED_POLLS - 1)
    assert server.deploy(prepared(HUB)).status == "succeeded"


def test_a_lost_deployment_is_followed_again(server, http, prepared, remote):
    http.taps["deployments.get"] = [unreachable] * follow.FAILED_POLLS
    with pytest.raises(follow.LostDeploymentError) as lost:
        server.deploy(prepared(HUB))
    ran = remote(*str(lost.value).rpartition("bicepvm ")[2].split())
    assert (ran.code, ran.out.count("+ director 'hub'"), "succeeded: 1 created" in ran.out) == (
        0,
        1,
        True,
    )
    # The key is for the one who deployed, and this is another caller.
    assert "apiKey" not in ran.out


def test_following_a_failure_exits_as_it_did(server, prepared, remote):
    started = server.start(prepared(existing("lost", "directors")))
    ran = remote("deployments", "show", started.id, "--follow", "--format", "json")
    assert (ran.code, ran.json["error"]["code"]) == (1, "RESOURCE_NOT_FOUND")


def test_a_key_is_printed_once(remote, write):
    assert remote("deploy", write(HUB), "--yes").out.count("apiKey:") == 1


def test_an_interrupt_cancels(start_emulator, prepared):
    emulator, two = start_emulator(stalls=True), prepared(HUB + resource("other", "directors"))
    with closing(Tapped(Connection(url=emulator.url, token=emulator.token()))) as http:
        http.taps["deployments.cancel"] = [unreachable]
        deployment = ServerDeployments(http).deploy(two, is_canceled=lambda: True)
    assert (deployment.status, deployment.operations[-1].status) == ("canceled", "skipped")


@pytest.mark.parametrize(
    "reply",
    [[], {}, {"changes": [{"symbol": "a", "type": "t", "change": PASSWORD}], "error": PASSWORD}],
)
def test_an_unexpected_reply_is_shown_without_secrets(server, http, prepared, reply):
    http.taps["deployments.whatif"] = [lambda send: reply]
    with pytest.raises(UnexpectedReplyError, match="what-if") as caught:
        server.whatif(prepared(SECURE + HUB, pw=PASSWORD))
    assert PASSWORD not in str(caught.value)


def test_export_and_resource_types(server, prepared):
    server.deploy(prepared(HUB))
    assert not server.whatif(prepared(server.export(DIRECTORS, "hub").template)).has_changes
    with pytest.raises(OperationError, match="does not exist"):
        server.export(DIRECTORS, "other")
    served = server.resource_types()
    assert served.keys() == RESOURCE_TYPES.keys()
    assert served["VirtualMetric/devices"]["relations"].required


@pytest.mark.parametrize(
    ("template", "code"),
    [
        ("output o string = loadTextContent('main.bicep')", "VM005"),
        ("output o string = readEnvironmentVariable('PATH')", None),
        ("param p string", None),
        (" " * 2**21, None),
    ],
    ids=["file", "environment", "missing", "large"],
)
def test_the_emulator_refuses_a_template_on_its_own(emulator, template, code):
    client, body = emulator.client(), {"template": template}
    found = client.post("/deployments/validate", json=body).json()["diagnostics"]
    assert found[0]["severity"] == "error" and code in (None, found[0]["code"])
    assert client.post("/deployments", json=body).json()["status"] == "refused"


@pytest.mark.parametrize(
    "body",
    [[], {}, {"template": 1}, {"template": "", "parameters": []}, {"template": "", "name": 1}],
)
def test_a_body_of_the_wrong_shape(emulator, body):
    assert emulator.client().post("/deployments", content=json.dumps(body)).status_code == 400
