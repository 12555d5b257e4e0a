"""The history, cancel, the time limit and one-time outputs."""

import threading

import pytest

import bicepvm
from bicepvm.check.codes import config_finder
from bicepvm.deploy.engine import Engine
from bicepvm.deploy.history.records import OneTimeOutputs
from bicepvm.deploy.prepared import prepare_file
from bicepvm.library.check import sources_of
from bicepvm.project.template_files import TemplateFiles
from bicepvm.sandbox.database import HistoryDatabase
from bicepvm.sandbox.history import SqliteHistory
from tests.deploy.helpers import codes, resource, statuses

THREE = "".join(resource(name, "directors") for name in ("one", "two", "three"))


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.fixture
def prepared(sandbox, write):
    return prepare_file(
        TemplateFiles(write(THREE), config_finder()), sources_of(None, ()), sandbox.identify()
    )


def test_list_and_show(cli, write, folder):
    assert "no deployments" in cli("deployments", "list").out and not list(folder.iterdir())
    text = "metadata team = 'ops'\nparam n int = 1\noutput twice int = n * 2\n" + THREE
    first = cli("deploy", write(text), "-y", "-p", "n=4", "--format=json").json["id"]
    cli("deploy", "main.bicep", "-y", "--name=again")
    listed = cli("deployments", "list", "--format=json").json["deployments"]
    assert [each["name"] for each in listed] == ["again", "main"]
    assert first in cli("deployments", "list").out
    shown = cli("deployments", "show", first[:13], "--format=json").json
    assert (shown["template"], shown["metadata"]) == (text, {"team": "ops"})
    assert (shown["parameters"], shown["outputs"]) == ({"n": 4}, {"twice": 8})
    assert [each["status"] for each in shown["operations"]] == ["succeeded"] * 3
    assert "twice = 8" in cli("deployments", "show", first).out
    assert cli("deployments", "cancel", first).code == 1
    assert cli("deployments", "show", "nothing").code == 64


def test_no_secret_is_kept(deploy, sandbox):
    text = (
        "param seed string = 'SEED\\'one'\nparam part string = 'PART-two'\n"
        "@secure()\nparam a string = '${seed}${part}'\n"
        "@secure()\nparam unused string = 'DEFAULT-three'\n"
        "@secure()\nparam pw string\nparam link string = 'Password=${pw}'\n"
        "// It was GIVEN-four.\n// password: 'COMMENT-five'\n"
        "metadata note = 'DEFAULT-three'\noutput copy string = seed\n"
    ) + resource("hub", "directors")
    result = deploy(text, pw="GIVEN-four", unused="GIVEN-six")
    record = sandbox.deployments().get(result.id)
    assert record.inputs.parameters["pw"] == "***" and "param pw string" in record.inputs.template
    kept = sandbox.path.read_bytes().decode("latin-1")
    secrets = ["SEED", "PART-", "DEFAULT-", "GIVEN-", "COMMENT-"]
    secrets += result.operations[0].outputs.values()
    assert [each for each in secrets if each in kept] == []


def test_one_time_outputs_last_15_minutes_for_the_one_who_deployed(sandbox, prepared):
    clock, held = Clock(), OneTimeOutputs()
    mine = sandbox.deployments(clock=clock, one_time=held)
    result = mine.deploy(prepared)
    clock.now = 15 * 60 - 1
    assert mine.get(result.id).operations[0].outputs == result.operations[0].outputs != {}
    with bicepvm.Sandbox(sandbox.path, caller="another") as other:
        theirs = other.deployments(clock=clock, one_time=held)
        assert theirs.get(result.id).operations[0].outputs == {}
    clock.now += 1
    assert mine.get(result.id).operations[0].outputs == {}


def test_the_time_limit(sandbox, prepared):
    clock = Clock()

    def slowly(operation):
        clock.now += 20 * 60 * (operation.status == "running")

    deployments = sandbox.deployments(clock=clock)
    result = deployments.get(deployments.deploy(prepared, observe=slowly).id)
    assert (result.status, result.error.code) == ("failed", "DEPLOYMENT_TIMED_OUT")
    assert statuses(result) == {"one": "succeeded", "two": "succeeded", "three": "skipped"}
    assert result.finished_at == "1970-01-01T00:40:00Z"
    assert deployments.deploy(prepared).status == "succeeded"


def test_a_background_run_is_polled_and_canceled(sandbox, prepared, cli, monkeypatch):
    is_writing, may_go_on, write = threading.Event(), threading.Event(), sandbox.write

    def waiting(request):
        is_writing.set()
        may_go_on.wait(30)
        return write(request)

    monkeypatch.setattr(sandbox, "write", waiting)
    deployments = sandbox.deployments()
    made = deployments.start(prepared).id
    (thread,) = (each for each in threading.enumerate() if made in each.name)
    try:
        assert is_writing.wait(30)
        options = (made, "--sandbox", sandbox.path, "--format=json")
        running = cli("deployments", "show", *options).json
        assert [op["status"] for op in running["operations"]] == ["running", "pending", "pending"]
        assert "DIRECTOR_CREATE" in cli("deployments", "cancel", *options, "--role=User").err
        assert cli("deployments", "cancel", *options).code == 0
    finally:
        may_go_on.set()
        thread.join()
    result = deployments.get(made)
    assert result.status == "canceled"
    assert codes(result) == [None, "DEPLOYMENT_CANCELED", "DEPLOYMENT_CANCELED"]


def test_an_operation_that_is_cut_short_is_unfinished(sandbox, prepared, monkeypatch):
    def interrupted(request):
        raise KeyboardInterrupt

    monkeypatch.setattr(sandbox, "write", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sandbox.deployments().deploy(prepared)
    (record,) = sandbox.deployments().list()
    assert codes(record) == ["DEPLOYMENT_OPERATION_UNFINISHED", *["DEPLOYMENT_CANCELED"] * 2]


def test_a_history_may_lie_apart_from_its_tenant(sandbox, prepared, folder):
    database = HistoryDatabase(folder / "history.db")
    engine = Engine(sandbox, SqliteHistory(database))
    assert engine.get(engine.deploy(prepared).id).status == "succeeded"
    assert len(sandbox.resources()) == 3 and sandbox.deployments().list() == []
    database.close()


def test_an_expression_that_fails_as_it_runs_is_recorded(deploy, sandbox):
    note = resource("note", "library/scripts", "{ description: substring(one.id, 50) }")
    record = sandbox.deployments().get(deploy(resource("one", "directors") + note).id)
    assert codes(record) == [None, "DEPLOYMENT_EXPRESSION_FAILED"]
    assert record.error == record.operations[1].error
