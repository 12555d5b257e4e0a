"""A what-if that foresees a failure fails, and a one-time key outlives a stopped deployment."""

import signal
from pathlib import Path

import pytest

from bicepvm.sandbox.tenant import Sandbox
from tests.deploy.helpers import resource

HUB = resource("hub", "directors")


def listener(symbol):
    relations = "relations: [{ id: hub.id, type: 'director' }]"
    return resource(
        symbol, "devices", f"{{ type: 'syslog', {relations}, properties: {{ port: 514 }} }}"
    )


def target(password):
    return HUB + resource(
        "t", "targets", f"{{ type: 'elastic', properties: {{ password: {password} }} }}"
    )


def test_a_whatif_that_foresees_a_refused_write_fails_and_saves_no_plan(cli, write):
    path = write(HUB + listener("a") + listener("b"))
    ran = cli("whatif", path, "--out", "plan.json")
    assert ran.code == 1
    assert "The deployment would fail" in ran.out
    assert not Path("plan.json").exists()
    assert "would fail" in cli("whatif", path, "--format", "markdown").out
    deployed = cli("deploy", path, "--yes", "--format", "json")
    statuses = [each["status"] for each in deployed.json["operations"]]
    assert statuses == ["succeeded", "succeeded", "failed"]


@pytest.mark.parametrize(
    "password", ["'$secret{id=${hub.id}}'", "'x-${hub.id}'", "hub.id", "concat('x', hub.id)"]
)
def test_a_secret_made_of_ids_alone_is_foreseen(cli, write, password):
    path = write(target(password))
    ran = cli("whatif", path, "--format", "json")
    assert ran.code == 1
    assert [each["code"] for each in ran.json["diagnostics"]] == ["VM042"]
    assert cli("deploy", path, "--yes").code == 1


@pytest.mark.parametrize("password", ["'$secret{id=${hub.id}}'", "'${pw}-${hub.id}'"])
def test_one_that_will_be_accepted_is_no_error(cli, write, password):
    write("allow-secret-references = true", "bicepvm.toml")
    arguments = write("@secure()\nparam pw string\n" + target(password)), "-p", "pw=made-up"
    assert cli("whatif", *arguments).code == 0
    assert cli("deploy", *arguments, "--yes").code == 0


@pytest.mark.parametrize("signals", [[signal.SIGTERM], [signal.SIGINT, signal.SIGINT]])
@pytest.mark.parametrize("output_format", ["json", "text"])
def test_a_key_is_shown_once_however_the_deployment_stops(
    cli, write, monkeypatch, signals, output_format
):
    write_to_sandbox = Sandbox.write

    def signalled(self, change):
        if change.address.name == "a":
            for each in signals:
                signal.raise_signal(each)
        return write_to_sandbox(self, change)

    monkeypatch.setattr(Sandbox, "write", signalled)
    ran = cli("deploy", write(HUB + listener("a")), "--yes", "--format", output_format)
    assert ran.code == 130
    assert ran.out.count("apiKey") == 1
    assert "apiKey" not in ran.err
