import os

import pytest

from tests.deploy.helpers import existing, resource

TEMPLATE = (
    "param level string = 'warn'\n"
    + resource("hub", "directors")
    + resource(
        "flow", "pipelines", r"{ title: level, longDescription: 'a\nb\nc\nd\n- ${level}\ne\n' }"
    )
    + "output id string = flow.id\n"
)


@pytest.fixture
def deployed(cli, write):
    return cli("deploy", write(TEMPLATE), "--yes")


def test_a_deployment_in_text(deployed):
    assert (deployed.code, deployed.err) == (0, "")
    assert deployed.out.startswith(f"Tenant: sandbox .bicepvm{os.sep}sandbox.db\n")
    running = deployed.out.partition("What-if: 2 to create.\n\n")[2]
    assert running.startswith("  + director 'hub' created  (hub)\n      Shown only this once:\n")
    assert running.endswith(
        "  + pipeline 'flow' created  (flow)\n\n"
        "Outputs:\n  id = '2'\n\n"
        "Deployment 'main' succeeded: 2 created.\n"
    )


def test_a_whatif_in_text(deployed, cli):
    assert cli("whatif", "main.bicep", "-p", "level=info").out.splitlines()[2:] == [
        "  ~ pipeline 'flow' will be modified  (flow)",
        "      ~ title:           'warn' -> 'info'",
        "      ~ longDescription:",
        "          | ...",
        "          | c",
        "          | d",
        "        - | - warn",
        "        + | - info",
        "          | e",
        "",
        "What-if: 1 to modify, 1 unchanged. --show-unchanged lists them all.",
    ]


def test_unchanged_resources_are_shown_on_request(deployed, cli):
    assert "hub" not in cli("whatif", "main.bicep").out
    assert "= director 'hub' is unchanged" in cli("whatif", "main.bicep", "--show-unchanged").out
    assert "= director 'hub' unchanged" in cli("deploy", "main.bicep", "-y", "--show-unchanged").out


def test_detailed_exit_codes(deployed, cli):
    command = ("whatif", "main.bicep", "--detailed-exitcode")
    assert [cli(*command, "-p", p).code for p in ("level=warn", "level=x", "lvl=x")] == [0, 2, 1]
    assert cli("whatif", "main.bicep", "-p", "level=x").code == 0


def test_the_json_shapes(deployed, cli):
    arguments = ("main.bicep", "-p", "level=info", "--format", "json", "--name", "nightly")
    whatif = cli("whatif", *arguments).json
    assert {"version", "tenant", "diagnostics", "changes"} <= set(whatif)
    change = whatif["changes"][1]
    assert {"symbol", "type", "name", "change", "reason", "delta", "warnings"} <= set(change)
    delta = {"path": "properties.title", "kind": "change", "before": "warn", "after": "info"}
    assert change["delta"][0] == delta
    deployment = cli("deploy", "--yes", *arguments).json
    wanted = {"version": 1, "name": "nightly", "status": "succeeded", "error": None}
    assert (wanted | {"diagnostics": [], "outputs": {"id": "2"}}).items() <= deployment.items()
    assert deployment["operations"][1] == {
        "symbol": "flow",
        "type": "VirtualMetric/pipelines",
        "name": "flow",
        "id": "2",
        "change": "modify",
        "status": "succeeded",
        "error": None,
        "warnings": [],
        "outputs": {},
    }


def test_a_template_on_stdin(cli):
    assert cli("whatif", "-", "--detailed-exitcode", stdin=TEMPLATE.encode()).code == 2
    assert "'stdin' succeeded" in cli("deploy", "-", "--yes", stdin=TEMPLATE.encode()).out


def test_without_a_terminal_it_needs_yes(cli, write, folder):
    ran = cli("deploy", write(TEMPLATE), stdin=b"y\n")
    assert ran.code == 64 and "--yes" in ran.err
    assert not (folder / ".bicepvm").exists()


@pytest.mark.parametrize("text", [TEMPLATE + "var", TEMPLATE + existing("gone", "targets")])
def test_a_failure_before_the_start_says_that_nothing_was_written(cli, write, text):
    ran = cli("deploy", write(text), "--yes")
    assert ran.code == 1 and ran.out.endswith("Nothing was written.\n")
    assert cli("sandbox", "list", "--format", "json").json["resources"] == []


def test_a_failure_halfway_points_at_its_cause(cli, write):
    late = resource("note", "library/scripts", "{ content: substring(flow.id, 99) }")
    ran = cli("deploy", write(TEMPLATE + late), "--yes")
    assert ran.code == 1 and "'note' failed" in ran.out and "main.bicep:13:" in ran.out
    assert "2 created, 1 failed.\nWhat was written stays" in ran.out


def test_a_template_cannot_send_control_codes(cli, write):
    text = resource("note", "library/scripts", "{ content: 'a\\n\\u{1B}[2J' }", name="'\\u{1B}c'")
    ran = cli("deploy", write(text), "--yes")
    assert ran.code == 0 and "\x1b" not in ran.out + cli("sandbox", "list").out
