import json

import pytest

from bicepvm.catalog.resource_types import TARGETS
from bicepvm.sandbox.tenant import Sandbox

SECRET = "correct-horse-battery"


def made(client, path, **body):
    reply = client.post(path, json=body)
    assert reply.is_success, reply.text
    return reply.json()["resource"]["id"]


def splunk(token, **others):
    settings = json.dumps({"endpoints": [{"token": token}]})
    return {"name": "out", "type": "splunk", "properties": settings, **others}


def test_pages_hold_each_resource_once(emulator):
    client = emulator.client()
    ids = [made(client, "/directors", name=f"d{n}") for n in range(3)]
    first = client.get("/directors?limit=2").json()
    last = client.get("/directors", params={"limit": 2, "cursor": first["nextCursor"]}).json()
    assert [each["id"] for each in first["items"] + last["items"]] == ids
    assert last["nextCursor"] is None
    for query in ("limit=0", "limit=1001", "cursor=-1"):
        assert client.get(f"/directors?{query}").status_code == 400


def test_secret_is_never_stored_or_shown_and_an_empty_one_keeps_it(emulator):
    client = emulator.client()
    path = f"/targets/{made(client, '/targets', **splunk(SECRET, description='old'))}"
    replies = [client.put(path, json=splunk("")), client.get(path)]
    replies.append(client.put(path, json=splunk(SECRET, properties=f'{{"token": {SECRET}}}')))
    assert [each.status_code for each in replies] == [200, 200, 400]
    assert "description" not in replies[1].json()
    with Sandbox(emulator.sandbox) as sandbox:
        (stored,) = sandbox.find_all(TARGETS)
    assert (
        stored.properties.get("properties").get("endpoints").items[0].get("token").matches(SECRET)
    )
    seen = [*(r.content for r in replies), emulator.sandbox.read_bytes(), emulator.log.read_bytes()]
    assert not any(b"correct" in each for each in seen)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/targets", {"name": "a"}, "without 'type'"),
        ("/targets", {"name": "a", "type": 1}, "type"),
        ("/targets", {"name": "a", "type": "file", "filtr": ""}, "'filter'"),
        ("/targets", {"name": "a", "type": "file", "pipelineId": "77"}, "any pipeline"),
        ("/devices", {"name": "a", "type": "syslog"}, "needs 'relations'"),
        ("/pipelines", {"name": "Not Valid"}, "a-z"),
        ("/pipelines", {"name": "a", "review": "yes"}, "true or false"),
    ],
)
def test_write_is_validated(emulator, path, body, cause):
    client = emulator.client()
    reply = client.post(path, json=body)
    assert reply.status_code == 400 and cause in reply.json()["error"]["message"]
    assert client.get(path).json()["items"] == []


def test_what_cannot_change(emulator):
    client = emulator.client()
    director = made(client, "/directors", name="d", mode="managed")
    with Sandbox(emulator.sandbox) as sandbox:
        agent = sandbox.add("agents", "pc")
    for path, body, cause in (
        (f"/directors/{director}", {"name": "d", "mode": "serverless"}, "is fixed"),
        (f"/directors/{director}", {"name": "e", "mode": "managed"}, "renamed"),
        (f"/devices/{agent}", {"name": "pc", "type": "windows", "relations": []}, "agent"),
        (f"/targets/{director}", {"name": "d", "type": "file"}, "No target"),
    ):
        assert cause in client.put(path, json=body).json()["error"]["message"]


def test_roles(emulator):
    author = emulator.client("PIPELINE_READ,PIPELINE_CREATE")
    assert emulator.client("User").post("/directors", json={"name": "d"}).status_code == 403
    assert author.get("/directors").status_code == 403
    assert "PIPELINE_COMMIT_MERGE" in author.post("/pipelines", json={"name": "p"}).text
    pending = made(author, "/pipelines", name="p", review=True)
    made(author, f"/pipelines/{pending}/children", name="c", review=True)
    taken = emulator.client().post("/pipelines", json={"name": "p"})
    assert taken.status_code == 409 and "reserved" in taken.text


def test_staging_from_clone_to_sync(emulator):
    client = emulator.client()
    main = made(client, "/pipelines", name="p", title="old")
    clone = made(client, f"/pipelines/{main}/stagings", name="staging")
    path = f"/pipelines/{main}"
    assert "locked" in client.put(path, json={"name": "p", "title": "new"}).text
    client.put(path, json={"name": "p", "title": "new", "stage": "staging"}).raise_for_status()
    made(client, f"/pipelines/{clone}/children", name="c")
    staged = client.get(f"{path}?stage=staging").json()
    assert (staged["id"], staged["title"], client.get(path).json()["title"]) == (
        clone,
        "new",
        "old",
    )
    assert client.get("/pipeline-children").json()["items"][0]["parentResourceId"] == clone
    sync, ending = f"/pipeline-stagings/{clone}/syncs", {"name": "sync", "endStaging": True}
    assert emulator.client("Contributor").post(sync, json=ending).status_code == 403
    made(client, sync, **ending)
    assert client.get(path).json()["title"] == "new"
    assert client.get("/pipeline-children").json()["items"][0]["parentResourceId"] == main


def test_providers_are_listed(emulator):
    with Sandbox(emulator.sandbox) as sandbox:
        key = sandbox.add("providers", "corp", properties={"type": "cyberark"})
    listed = emulator.client().get("/vault/providers").json()["items"]
    assert listed == [{"id": key, "name": "corp", "type": "cyberark"}]


def test_what_refuses_a_missing_name_is_listed(emulator):
    with Sandbox(emulator.sandbox) as sandbox:
        sandbox.add("available-packs", "asa")
        sandbox.add("commits", "p", properties={"author": "ops"})
    client = emulator.client()
    made(client, "/pipelines", name="merged")
    (commit,) = client.get("/pipeline-commits").json()["items"]
    assert (commit["name"], commit["author"], commit["stale"]) == ("p", "ops", False)
    assert client.get("/content-hub/available").json()["items"] == [{"name": "asa"}]
    assert "no pack" in client.post("/content-hub/packs", json={"name": "other"}).text


def test_child_written_for_a_clone_leaves_the_main_one(emulator):
    client = emulator.client()
    main = made(client, "/pipelines", name="p")
    path = f"/pipeline-children/{made(client, f'/pipelines/{main}/children', name='c', title='a')}"
    made(client, f"/pipelines/{main}/stagings", name="staging")
    client.put(path, json={"name": "c", "title": "b", "stage": "staging"}).raise_for_status()
    assert [client.get(path + at).json()["title"] for at in ("", "?stage=staging")] == ["a", "b"]


def test_pipeline_facts(emulator):
    client = emulator.client()
    call = "processors:\n  - pipeline:\n      name: called_staging\n"
    made(client, "/pipelines", name="called")
    made(client, "/pipelines", name="locked")
    caller = made(client, "/pipelines", name="caller", content=call)
    client.put(f"/pipelines/{caller}", json={"name": "caller", "review": True}).raise_for_status()
    with Sandbox(emulator.sandbox) as sandbox:
        sandbox.add("gitops-locks", "locked")
    called, locked, pending = (each["meta"] for each in client.get("/pipelines").json()["items"])
    assert "invokes" in called["cloneKeptBecause"] and "GitOps" in locked["cloneKeptBecause"]
    assert pending == {"ownPendingCommits": 1}
