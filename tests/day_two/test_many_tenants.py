"""Several environments in one command."""

import socket

import pytest

from tests.day_two.conftest import NAMES

EVERY = ("main.bicep", "--all-envs")


def statuses(ran):
    return [each["status"] for each in ran.json["environments"]]


@pytest.fixture
def cora_down(five, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        five.edit(
            'sandbox = ".bicepvm/cora.db"', f'url = "{url}"\ntoken-variable = "T"', "bicepvm.toml"
        )
        monkeypatch.setenv("T", "token")
        monkeypatch.setattr("bicepvm.api.http.Http.back_off", lambda *_: None)
        five.add_filter()
        yield five


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_the_same_change_is_shown_once(five, cli, output_format):
    five.edit("field: organization.name", "field: customer.name", "pipelines/fw_parse.yml")
    out = cli("whatif", *EVERY, "--format", output_format).out
    assert out.count("customer.name") == 1
    assert "value: acme" not in out


def test_json_has_each_environment_in_the_order_given(five, cli):
    ran = cli("whatif", "main.bicep", "--env", "echo", "--env", "acme", "--format=json")
    assert [each["environment"] for each in ran.json["environments"]] == ["echo", "acme"]


def test_a_tenant_that_is_down_hides_no_other(cora_down, cli):
    ran = cli("whatif", *EVERY, "--format=json", "--detailed-exitcode")
    assert ran.code == 69
    assert [bool(e["changes"]) for e in ran.json["environments"]] == [n != "cora" for n in NAMES]


def test_a_deployment_stops_at_a_tenant_that_is_down(cora_down, cli):
    ran = cli("deploy", *EVERY, "-y", "--format=json")
    assert ran.code == 69
    assert statuses(ran) == ["succeeded", "succeeded", "failed", "skipped", "skipped"]


def test_a_deployment_ends_with_a_table(five, cli):
    five.edit("'bolt'", "'other'", "tenants/bolt.bicepparam")
    ran = cli("deploy", *EVERY, "-y")
    assert ran.code == 1
    results = [line[13:24].strip() for line in ran.out.splitlines()[-5:]]
    assert results == ["done", "failed", "not started", "not started", "not started"]


def test_a_folder_of_plans_deploys_once(five, cli, monkeypatch):
    five.add_filter()
    with monkeypatch.context() as job:
        job.delenv("ACME_SENTINEL_SECRET")
        assert cli("whatif", *EVERY, "--keep-secrets", "--out", "plans").code == 0
    deploy = ("deploy", "--plan", "plans", "-y", "--keep-secrets", "--format=json")
    assert statuses(cli(*deploy)) == ["succeeded"] * 5
    assert statuses(cli(*deploy)) == ["refused"] * 5


def test_one_outdated_plan_stops_them_all(five, cli):
    five.add_filter()
    cli("whatif", *EVERY, "--out", "plans")
    cli("retire", "devices", "fw", "--env", "echo", "-y")
    ran = cli("deploy", "--plan", "plans", "-y", "--format=json")
    assert ran.code == 1
    assert statuses(ran) == ["skipped"] * 4 + ["refused"]


def test_a_second_sandbox_gets_a_warning(cli, write):
    ran = cli("whatif", write(""), "--sandbox", "a.db", "--sandbox", "b.db")
    assert "--sandbox is given more than once" in ran.err


def test_check_takes_an_environments_parameters(five, cli):
    assert cli("check", "--env", "acme", "--env", "dune", "--strict").code == 0
    five.edit("port: 514", "port: 70000", "tenants/dune.bicepparam")
    assert cli("check", "main.bicep", "--env", "acme", "--strict").code == 0
    ran = cli("check", "main.bicep", "--env", "dune", "--strict")
    assert ran.code == 1
    assert "the environment 'dune'" in ran.out


def test_two_templates_share_an_environment(five, cli):
    assert cli("deploy", "dune-extra.bicep", "--env", "dune", "-y").code == 0
    drift = ("drift", "--env", "dune", "--detailed-exitcode", "main.bicep")
    assert cli(*drift).code == 2
    assert cli(*drift, "dune-extra.bicep", "-p", "archive=false").code == 0


def test_another_environments_file_is_a_warning_that_can_be_an_error(five, cli):
    command = ("whatif", "tenants/acme.bicepparam", "--env", "bolt")
    assert "warning wrong-environment" in cli(*command).out
    five.edit("[env.acme]", '[rules]\nwrong-environment = "error"\n[env.acme]', "bicepvm.toml")
    assert cli(*command).code == 1
    assert cli("whatif", "tenants/acme.bicepparam", "--env", "acme").code == 0


def test_drift_fits_a_terminal_and_says_where_to_edit(five, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    five.edit("%{WORD:event.action}", "%{DATA:event.action}", "pipelines/fw_parse.yml")
    five.edit("port: 6514", "port: 6515", "tenants/acme.bicepparam")
    out = cli("drift", "main.bicep").out.replace("\\", "/")
    assert max(map(len, out.splitlines())) <= 80
    assert out.count("%{DATA:") == 1
    assert "edit pipelines/fw_parse.yml:7\n" in out
    assert "edit tenants/acme.bicepparam:6\n" in out
    assert (
        "```diff\n~ port: 6514 -> 6515\n```" in cli("drift", "main.bicep", "--format=markdown").out
    )
