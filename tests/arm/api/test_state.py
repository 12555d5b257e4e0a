"""`--state`, and many clients or processes at once."""

import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bicepvm.arm.storage.state import State
from bicepvm.sandbox.database import SandboxDatabase
from tests.arm.api.process import Place, Server, code, command, module, request, template, thing

SECRET = request(
    template(thing("a", key="[parameters('key')]"), parameters={"key": {"type": "securestring"}}),
    {"key": "hunter2"},
)
NESTED = request(template(module("inner", template(thing("first"), thing("second")))))
CLIENTS = 20


def test_everything_outlives_a_restart(tmp_path):
    def everything(group):
        keys = group.send("POST", f"{group.things}/a/listKeys").json()
        export = group.send("POST", "main/exportTemplate").json()
        return group.get("main"), group.operations(), group.items(group.things), keys, export

    with Server(tmp_path, "--state", tmp_path / "new" / "state.db") as server:
        group = server.group()
        group.deploy(SECRET)
        before = everything(group)
    with Server(tmp_path, "--state", tmp_path / "new" / "state.db") as server:
        group = Place(server, group.id)
        assert everything(group) == before
        assert [each["changeType"] for each in group.changes(SECRET)] == ["NoChange"]


def test_another_process_sees_cancels_and_outlives_a_deployment(server, state_folder, group):
    with Server(state_folder, "--state", state_folder / "state.db", "--delay", "600") as slow:
        there = Place(slow, group.id)
        there.start(request(template(thing("a"))), "canceled")
        there.start(NESTED)
        group.wait_for_thing("first")
        assert code(group.send("PUT", "main", NESTED)) == (409, "DeploymentActive")
        assert group.send("POST", "canceled/cancel").status_code == 204
        assert there.wait("canceled")["provisioningState"] == "Canceled"
    assert group.names("?$filter=provisioningState eq 'Failed'") == ["inner", "main"]
    for name in ("main", "inner"):
        assert group.wait(name)["error"]["code"] == "DeploymentInterrupted"
        assert [each["provisioningState"] for each in group.operations(name)] == ["Failed"]
    assert group.deploy(NESTED)["provisioningState"] == "Succeeded"


def test_many_clients_of_two_processes(server, state_folder, group):
    def deploy(number):
        loop = thing(f"[concat('t{number}-', copyIndex())]") | {"copy": {"name": "c", "count": 5}}
        body = request(template(thing("shared"), module(f"inner{number}", template(loop))))
        return places[number % 2].deploy(body, f"main{number}")["provisioningState"]

    with Server(state_folder, "--state", state_folder / "state.db") as second:
        places = group, Place(second, group.id)
        with ThreadPoolExecutor(CLIENTS) as pool:
            assert set(pool.map(deploy, range(CLIENTS))) == {"Succeeded"}
    assert len(group.items(group.things)) == 1 + 5 * CLIENTS
    firsts = [group.operations(f"main{n}")[0]["statusCode"] for n in range(CLIENTS)]
    assert firsts.count("Created") == 1


def test_of_many_clients_with_one_name_one_is_accepted(slow_group):
    with ThreadPoolExecutor(CLIENTS) as pool:
        replies = list(pool.map(lambda _: slow_group.send("PUT", "main", NESTED), range(CLIENTS)))
    slow_group.send("POST", "main/cancel")
    assert sorted(each.status_code for each in replies) == [201] + [409] * (CLIENTS - 1)


def create(database):
    with closing(database), database.transaction():
        pass


def newer(path):
    create(State(str(path)))
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "format version 99"),
        (lambda path: create(SandboxDatabase(path)), "not a state file"),
        (lambda path: path.write_text("notes\n" * 100), "not a state file"),
    ],
    ids=["newer", "sandbox", "text"],
)
def test_another_file_is_refused_and_left_as_it_is(tmp_path, make, cause):
    make(path := tmp_path / "state.db")
    before = path.read_bytes()
    ran = subprocess.run(command("--state", path), capture_output=True, text=True, timeout=120)
    assert ran.returncode == 69
    assert ran.stdout == ""
    assert cause in ran.stderr and "Traceback" not in ran.stderr
    assert path.read_bytes() == before


def test_a_damaged_record_is_named(tmp_path):
    with Server(tmp_path, "--state", tmp_path / "state.db") as server:
        group = server.group()
        group.deploy(SECRET)
        with closing(sqlite3.connect(tmp_path / "state.db")) as connection, connection:
            connection.execute("UPDATE deployments SET document = '{'")
        reply = group.send("GET", "main")
    assert code(reply) == (503, "ServiceUnavailable") and "is damaged" in reply.text
