"""`rollback`, `retire` and `sandbox remove`."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bicepvm.sandbox.database import HistoryDatabase
from tests.day_two.conftest import SECRET
from tests.deploy.helpers import SECURE, existing, resource
from tests.systems import needs_git

with_a_history = pytest.mark.parametrize("estate", ["sandbox", "client"], indirect=True)


@with_a_history
def test_a_rollback_restores_clears_and_lists(estate):
    before = estate.held()
    estate.add_filter()
    estate.edit("batch_size: 1000", "batch_size: 5")
    estate.edit("maskPii.id", "fwParse.id")
    estate.edit("archive bool = false", "archive bool = true")
    ran = estate.acme("rollback", estate.deploy()["id"][:8], "-y", "--format=json")
    assert ran.code == 0
    assert before.items() <= estate.held().items()
    assert {each["name"] for each in ran.json["leftBehind"]} == {
        "archive",
        "fw/archive",
        "switches/archive",
    }


@with_a_history
def test_a_secret_is_neither_kept_nor_restored(estate, monkeypatch, folder):
    monkeypatch.setenv("ACME_SENTINEL_SECRET", "rotated-9931-heron")
    estate.edit("batch_size: 1000", "batch_size: 5")
    ran = estate.acme("rollback", estate.deploy()["id"], "-y")
    assert "Not restored: properties.properties.client_secret of target 'sentinel'" in ran.out
    assert estate.held()["sentinel"]["properties"]["client_secret"] == "***"
    stored = b"".join(each.read_bytes() for each in folder.glob(".bicepvm/*.db"))
    assert b"rotated-9931-heron" not in stored
    assert SECRET.format("acme").encode() not in stored


@with_a_history
def test_a_later_change_refuses_the_rollback_until_it_is_undone(estate):
    estate.add_filter()
    first = estate.deploy()["id"]
    estate.edit("batch_size: 1000", "batch_size: 5")
    second, held = estate.deploy()["id"], estate.held()
    ran = estate.acme("rollback", first, "-y")
    assert ran.code == 1
    assert "target 'sentinel' differs in properties" in ran.err
    assert estate.held() == held
    assert [estate.acme("rollback", each, "-y").code for each in (second, first)] == [0, 0]
    assert "filter" not in estate.held()["sentinel"]


def test_a_second_rollback_has_nothing_to_do(five):
    five.add_filter()
    made = five.deploy()["id"]
    five.acme("rollback", made, "-y")
    assert "there is nothing to undo" in five.acme("rollback", made, "-y").out


def test_an_unknown_id(estate):
    ran = estate.acme("rollback", "ffff0", "-y")
    assert ran.code == 64
    assert "No deployment has an id" in ran.err


def test_a_record_of_an_older_release_is_refused(five):
    made = five.deploy()["id"]
    with closing(sqlite3.connect(five.acme_file)) as file, file:
        file.execute("UPDATE deployments SET data = json_remove(data, '$.provenance')")
    ran = five.acme("rollback", made, "-y", "--format=json")
    assert (ran.code, ran.json["status"]) == (1, "refused")
    assert "older bicepvm" in ran.json["error"]["message"]


def test_the_migration_learns_whose_resources_are_whose(five):
    with closing(sqlite3.connect(five.acme_file)) as file:
        file.executescript("DROP TABLE owners; DROP TABLE modifications; PRAGMA user_version = 4")
    five.remove_listener()
    assert "An earlier deployment" in five.left_behind()["switches"]["reason"]


def test_a_child_is_restored(cli, write):
    def deploy(word):
        child = resource(
            "step", "pipelines/children", f"{{ content: '# {word}', title: 'kept' }}", parent="flow"
        )
        main = resource("flow", "pipelines", "{ content: '# same' }")
        return cli("deploy", write(main + child), "-y", "--format=json").json["id"]

    deploy("old")
    before = cli("sandbox", "list", "--format=json").json["resources"]
    assert cli("rollback", deploy("new"), "-y").code == 0
    assert cli("sandbox", "list", "--format=json").json["resources"] == before


def test_a_credential_in_a_pipeline_stays_out_of_the_history(cli, write):
    for word in ("first-7781-otter", "second-7781-otter"):
        yaml = f"processors:\\n  - openai:\\n      api_key: {word}\\n"
        write(resource("flow", "pipelines", f"{{ content: '{yaml}' }}"))
        made = cli("deploy", "main.bicep", "-y", "--format=json").json["id"]
    with closing(sqlite3.connect(".bicepvm/sandbox.db")) as file:
        assert "7781" not in json.dumps(file.execute("SELECT * FROM modifications").fetchall())
    assert "1 not restored" in cli("rollback", made, "-y").out


@needs_git
def test_the_history_has_the_commit_and_the_user(five):
    five.commit()
    shown = five.acme("deployments", "show", five.deploy()["id"], "--format=json").json
    head = Path(".git", Path(".git/HEAD").read_text().split()[1]).read_text().strip()
    assert (shown["gitCommit"], shown["gitDirty"]) == (head, False)
    assert shown["user"]


def test_a_real_tenants_history_waits_for_the_disk(tmp_path):
    with closing(HistoryDatabase(tmp_path / "history.db")) as database, database.transaction():
        assert database.query("PRAGMA synchronous") == [(3,)]


def test_a_retirement_can_be_rehearsed_to_its_end(estate, write):
    route = resource("extra", "advancedRoutes", "{ defaultTargetId: sentinel.id, filter: 'true' }")
    estate.acme("deploy", write(existing("sentinel", "targets") + route, "console.bicep"), "-y")
    before = estate.held()
    ran = estate.acme("retire", "targets", "sentinel", "-y", "--format=json")
    assert ran.code == 0
    for name in ("extra", "sentinel"):
        before[name]["status"] = "passive"
    assert estate.held() == before
    assert "is used by" in estate.sandbox("remove", "targets", "sentinel").err
    for each in ran.json["toDelete"]:
        assert estate.sandbox("remove", each["type"], each["name"]).code == 0
    assert set(before) - set(estate.held()) == {
        "sentinel",
        "extra",
        "fw/sentinel",
        "switches/sentinel",
    }


def test_a_retirement_keeps_lists_and_secrets(cli, write):
    relations = "[{ id: hub.id, type: 'director' }]"
    body = f"{{ type: 'splunk', relations: {relations}, properties: {{ token: pw }} }}"
    write(SECURE + resource("hub", "directors") + resource("sink", "targets", body))
    deploy = ("main.bicep", "-p", "pw=lynx-2210")
    cli("deploy", *deploy, "-y")
    assert cli("retire", "targets", "sink", "-y").code == 0
    [_, sink] = cli("whatif", *deploy, "--format=json").json["changes"]
    assert sink["change"] == "noChange"
    assert [each["value"] for each in sink["unmanaged"]] == ["passive"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("targets", "sentinal"), "Did you mean 'sentinel'?"),
        (("pipelines", "mask_pii"), "Take it off quick route 'fw/sentinel'"),
        (("quickRoutes", "fw/sentinel"), "retire its device or its target"),
    ],
)
def test_what_cannot_be_retired(five, arguments, words):
    ran = five.acme("retire", *arguments, "-y")
    assert ran.code == 1
    assert words in ran.err


def test_both_ask(five):
    assert "Add --yes" in five.acme("retire", "targets", "sentinel").err
    assert "Add --yes" in five.acme("rollback", "abc").err


def test_a_removed_listener_frees_its_port(five):
    five.edit("name: 'switches'", "name: 'network'", "tenants/acme.bicepparam")
    five.acme("sandbox", "remove", "quickRoutes", "switches/sentinel")
    five.acme("sandbox", "remove", "devices", "switches")
    assert five.deploy()["leftBehind"] == []
