"""On a bad network: no duplicate, no lost write, no leaked secret."""

import pytest

from bicepvm.cli.render.reports import ending_lines
from bicepvm.deploy.tenant import TenantError
from tests.api.remote import remote_of
from tests.api.stand_in import cut_off, dropped, once_written, page, refusal, reply, silent
from tests.deploy.helpers import existing, resource

BEFORE = [dropped, cut_off, reply(500), reply(503), reply(429, Retry_After="1")]
AFTER = [once_written(each) for each in (dropped, cut_off, reply(502), reply(504), reply(200, []))]
FAULTS = [*((each, 2) for each in BEFORE), *((each, 1) for each in AFTER)]


@pytest.fixture
def remote(emulator, folder, write):
    with remote_of(emulator, folder, write) as connected:
        yield connected


def secret(description="one"):
    body = f"{{ description: '{description}', value: pw }}"
    return "@secure()\nparam pw string\n" + resource("s", "vault/secrets", body)


@pytest.mark.parametrize(
    ("fault", "sends"), [(reply(429, Retry_After="1"), 2), *((each, 1) for each in AFTER)]
)
def test_a_create_is_made_once(remote, fault, sends):
    remote.wire.cue("POST", fault)
    assert remote.deploy(secret(), pw="hunter2").error is None
    assert [name for name, _ in remote.stored()] == ["s"]
    assert remote.wire.count("POST") == sends


@pytest.mark.parametrize(("fault", "sends"), FAULTS)
def test_an_update_is_not_lost(remote, fault, sends):
    remote.deploy(secret(), pw="hunter2")
    remote.wire.cue("PUT", fault)
    assert remote.deploy(secret("two"), pw="hunter2").error is None
    assert [body["description"] for _, body in remote.stored()] == ["two"]
    assert remote.wire.count("PUT") == sends


def test_a_new_secret_that_no_lookup_shows_is_sent_again(remote):
    remote.deploy(secret(), pw="hunter2")
    remote.wire.cue("PUT", dropped)
    assert remote.deploy(secret(), pw="hunter3").error is None
    assert remote.wire.count("PUT") == 2


@pytest.mark.parametrize("fault", [dropped, cut_off, *map(reply, (500, 502, 503, 504))])
def test_a_create_that_may_still_arrive_is_not_sent_again(remote, fault):
    remote.wire.cue("POST", fault)
    deployment = remote.deploy(secret(), pw="hunter2")
    assert "not sent again" in deployment.error.message
    assert remote.wire.count("POST") == 1
    assert list(ending_lines(deployment))[-1][0].startswith("The last write may have been made")


def test_a_refused_create_wrote_nothing(remote):
    remote.wire.cue("POST", refusal(400))
    deployment = remote.deploy(secret(), pw="hunter2")
    assert list(ending_lines(deployment))[-1] == ("Nothing was written.",)


def test_a_create_whose_answer_is_slow_is_found(emulator, folder, write):
    with remote_of(emulator, folder, write, timeout=2) as remote:
        remote.wire.cue("POST", once_written(silent))
        [operation] = remote.deploy(resource("d", "directors")).operations
        assert operation.error is None and "API key" in operation.warnings[0]
        assert len(remote.stored()) == remote.wire.count("POST") == 1


def test_an_update_that_arrives_after_the_lookups_has_succeeded(remote):
    remote.deploy(secret(), pw="hunter2")
    remote.wire.cue("PUT", dropped, once_written(refusal(409)))
    assert remote.deploy(secret("two"), pw="hunter2").error is None


def test_a_namesake_made_meanwhile_is_not_taken_for_the_lost_write(remote):
    def overtaken(request):
        request.body = request.body.replace(b"one", b"two")
        once_written(dropped)(request)

    remote.wire.cue("POST", overtaken)
    assert remote.deploy(secret(), pw="hunter2").error is None
    assert [body["description"] for _, body in remote.stored()] == ["one"]


def test_an_update_that_never_arrives_fails(remote):
    remote.deploy(secret(), pw="hunter2")
    remote.wire.cue("PUT", *[dropped] * 9)
    assert "sent 3 times" in remote.deploy(secret("two"), pw="hunter2").error.message
    assert [body["description"] for _, body in remote.stored()] == ["one"]


@pytest.mark.parametrize(
    "text",
    [
        existing("flow", "pipelines")
        + resource("clone", "pipelines/stagings", name="'staging'", parent="flow")
        + resource("push", "pipelines/stagings/syncs", "{}", name="'sync'", parent="clone"),
        resource("new", "pipelines", "{ content: 'x', review: true }"),
    ],
    ids=["action", "commit"],
)
def test_what_no_lookup_shows_is_never_sent_again(remote, text):
    remote.sandbox.add("pipelines", "flow", properties={"content": "old"})
    remote.sandbox.add("pipelines/stagings", "staging", parent="flow")
    remote.wire.cue("POST", once_written(dropped))
    assert "not sent again" in remote.deploy(text).error.message
    assert remote.wire.count("POST") == 1


@pytest.mark.parametrize(
    "fault", [reply(200, {"data": []}), page([{"title": "s"}]), refusal(404), reply(200, b"<html>")]
)
def test_a_listing_that_fails_does_not_turn_an_update_into_a_create(remote, fault):
    remote.wire.cue("GET /vault", fault)
    with pytest.raises(TenantError):
        remote.deploy(secret(), pw="hunter2")
    assert remote.wire.count("POST") == 0


def test_a_resource_on_two_pages_is_one(remote):
    item = {"id": "9", "name": "s"}
    remote.wire.cue("GET /vault", page([item], "a"), page([], "b"), page([item]))
    assert remote.whatif(secret(), pw="hunter2").changes[0].change == "modify"


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_server_that_echoes_the_request_leaks_nothing(remote, folder, status):
    def echo(request):
        refusal(status, f"{request.body.decode()} {request.headers['Authorization']}")(request)

    remote.wire.cue("POST", echo, echo, echo)
    result = remote.deploy(secret(), pw='hunter2"é')
    token = remote.wire.headers["Authorization"].split()[1]
    kept = b"".join(each.read_bytes() for each in folder.glob("runs.db*") if each.is_file())
    shown = repr(result) + kept.decode(errors="replace")
    assert "***" in result.error.message and "hunter2" not in shown and token not in shown


def groups(n):
    dataset = "{ type: 'windows', definitionType: 'windows_security_log_collector' }"
    profile = f"{{ datasetIds: [d{n}.id] }}"
    return resource(f"d{n}", "datasets", dataset) + resource(f"p{n}", "profiles", profile)


def reviewed(n):
    return resource(f"p{n}", "pipelines", "{ content: 'x', review: true }")


def synced(n):
    return (
        resource(f"p{n}", "pipelines", "{ content: 'x' }")
        + resource(f"c{n}", "pipelines/stagings", name="'staging'", parent=f"p{n}")
        + resource(f"s{n}", "pipelines/stagings/syncs", "{}", name="'sync'", parent=f"c{n}")
    )


@pytest.mark.parametrize("declarations", [groups, reviewed, synced])
def test_more_writes_take_no_more_listings(remote, declarations):
    reads = []
    for numbers in (range(2), range(2, 10)):
        remote.wire.requests.clear()
        assert remote.deploy("".join(map(declarations, numbers))).error is None
        reads.append(sum("limit=" in each for each in remote.wire.requests))
    assert reads[0] == reads[1] > 0
