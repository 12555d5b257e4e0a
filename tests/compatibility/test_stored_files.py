"""What a release stored opens whole. `record.py` says how the files were made."""

import hashlib
import json
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.compatibility.record import ARM, PASSWORD, WITH_PASSWORD, get, serving

RELEASE = Path(__file__).parent / "0.1.0"
SHOWN = json.loads((RELEASE / "shown.json").read_text(encoding="utf-8"))
BICEPVM = [sys.executable, "-m", "bicepvm"]


@pytest.fixture(autouse=True)
def project(folder, monkeypatch):
    shutil.copytree(RELEASE / "project", folder, dirs_exist_ok=True)
    shutil.copytree(RELEASE / "stored", folder, dirs_exist_ok=True)
    monkeypatch.setenv("PASSWORD", PASSWORD)


@pytest.fixture
def read(cli):
    """The JSON of a command that must succeed."""

    def read(command):
        ran = cli(*command.split(), "--format", "json")
        assert ran.code == 0, ran.out + ran.err
        return ran.json

    return read


@pytest.fixture
def url(monkeypatch):
    """Serves the tenant that the release deployed to, for the token that the release made."""
    monkeypatch.setenv("BICEPVM_TOKEN", SHOWN["remote"]["token"])
    with serving(BICEPVM, "serve", "--sandbox", "emulator.db") as url:
        yield url


def without_additions(now, before):
    """`now` with only the keys that `before` has, as later versions may add more."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {key: without_additions(now[key], before[key]) for key in before if key in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return list(map(without_additions, now, before))
    return now


def assert_same_history(read, tenant, before):
    listed = read(f"deployments list {tenant}")["deployments"]
    deployments = before["list"]["deployments"]
    assert without_additions(listed, deployments) == deployments
    for deployment_id, deployment in before["show"].items():
        shown = read(f"deployments show {deployment_id} {tenant}")
        assert without_additions(shown, deployment) == deployment


def changes(report):
    """The kind of change of each resource that changes."""
    rows = report["changes"] if "changes" in report else report["operations"]
    kinds = {row["symbol"]: row["change"] for row in rows}
    return {symbol: kind for symbol, kind in kinds.items() if kind in ("create", "modify")}


def test_the_sandbox_holds_everything(read):
    listed = read("sandbox list --sandbox sandbox.db")
    assert without_additions(listed, SHOWN["sandbox"]) == SHOWN["sandbox"]


def test_the_sandbox_still_matches_its_template(read):
    whatif = read(f"whatif estate.bicep --env lab {WITH_PASSWORD}")
    assert {each["change"] for each in whatif["changes"]} == {"noChange"}


def test_the_sandbox_still_compares_its_secrets(read, monkeypatch):
    monkeypatch.setenv("PASSWORD", "another-password")
    whatif = read(f"whatif estate.bicep --env lab {WITH_PASSWORD}")
    assert changes(whatif) == {"siem": "modify", "secret": "modify"}


def test_the_sandbox_still_knows_which_ports_are_taken(cli):
    ran = cli("whatif", "listener.bicep", "--env", "lab", "-p", "port=514")
    assert ran.code == 1
    assert "DEVICE_PORT_ALREADY_EXISTS" in ran.out


def test_the_history_of_the_sandbox(read):
    assert_same_history(read, "--env lab", SHOWN["history"])


def test_the_local_history_of_a_rest_tenant(read, url, folder):
    tenant_id = SHOWN["remote"]["tenant id"]

    def history_file(url):
        """How the release named it. The port is another now, so the file is renamed."""
        return f"history-{hashlib.sha256(f'{url} {tenant_id}'.encode()).hexdigest()[:12]}.db"

    assert history_file(SHOWN["remote"]["url"]) == SHOWN["remote"]["file"]
    (folder / ".bicepvm").mkdir()
    (folder / "history.db").rename(folder / ".bicepvm" / history_file(url))
    assert_same_history(read, f"--url {url}", SHOWN["remote history"])


@pytest.mark.parametrize(
    ("plan", "secrets", "created"),
    [
        ("plain", "", "listener"),
        ("drawn", "", "note"),
        ("suspicious", "", "suspicious enrich broken"),
        ("secrets", WITH_PASSWORD, "suffixed defaults referring"),
        ("only", WITH_PASSWORD, "hubs[1]"),
        ("exclude", WITH_PASSWORD, ""),
    ],
)
def test_a_saved_plan_deploys(read, plan, secrets, created):
    deployment = read(f"deploy --plan {plan}.plan.json --env lab {secrets} --yes")
    assert deployment["status"] == "succeeded"
    assert changes(deployment) == dict.fromkeys(created.split(), "create")


def test_a_saved_plan_restores_the_values_that_were_drawn(read, folder):
    saved = json.loads((folder / "drawn.plan.json").read_text(encoding="utf-8"))["parameters"]
    deployment = read("deploy --plan drawn.plan.json --env lab --yes")
    assert deployment["outputs"] == {"drawn": f"{saved['batch']} {saved['day']}"}


def test_a_saved_plan_notices_a_changed_template(cli, write, folder):
    write((folder / "drawn.bicep").read_bytes() + b"// changed\n", "drawn.bicep")
    ran = cli("deploy", "--plan", "drawn.plan.json", "--env", "lab", "--yes", "--format", "json")
    assert ran.code == 1
    assert ran.json["error"]["code"] == "DEPLOYMENT_PLAN_OUTDATED"


@pytest.mark.parametrize(
    ("template", "password", "kind"),
    [
        ("archive.json", PASSWORD, "noChange"),
        (f"database.json {WITH_PASSWORD}", PASSWORD, "noChange"),
        (f"database.json {WITH_PASSWORD}", "another-password", "modify"),
    ],
)
def test_the_arm_state_holds_its_resources(read, monkeypatch, template, password, kind):
    monkeypatch.setenv("PASSWORD", password)
    whatif = read(f"arm whatif {template} {ARM}")
    assert {each["change"] for each in whatif["changes"]} - {"ignored"} == {kind}


def test_the_arm_state_holds_its_deployments():
    with serving(BICEPVM, "arm", "serve", "--state", "azure.db") as url:
        for path, before in SHOWN["arm"].items():
            now = get(url + path)
            assert without_additions(now, before) == before


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("sandbox.db", "sandbox list --sandbox sandbox.db"),
        ("azure.db", f"arm whatif archive.json {ARM}"),
    ],
)
def test_a_newer_database_is_refused(cli, file, command):
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 999")
    ran = cli(*command.split())
    assert ran.code == 69
    assert "Upgrade bicepvm" in ran.err


def test_the_configuration_sets_levels_and_leaves_files_out(cli, write):
    write("param spare string\nvar idle = 1\n", "levels/main.bicep")
    write("not a template", "levels/drafts/main.bicep")
    ran = cli("check", "levels", "--format", "json")
    found = [(each["code"], each["severity"]) for each in ran.json["diagnostics"]]
    assert ran.code == 1
    assert found == [("unused-variable", "error")]


def test_the_configuration_adds_settings_and_allows_secret_references(read):
    assert read("check estate.bicep --info")["diagnostics"] == []


def test_the_configuration_names_a_rest_tenant(read, url, write, folder, monkeypatch):
    text = (folder / "bicepvm.toml").read_text(encoding="utf-8")
    text = text.replace("http://127.0.0.1:8470", url).replace("4711", SHOWN["remote"]["tenant id"])
    write(text, "bicepvm.toml")
    monkeypatch.setenv("PROD_TOKEN", SHOWN["remote"]["token"])
    assert changes(read("whatif drawn.bicep --env prod")) == {"note": "modify"}
