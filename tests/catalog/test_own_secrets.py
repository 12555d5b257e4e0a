"""A setting that a project's own catalogue calls secret is hidden by all that touches a tenant."""

import json
from pathlib import Path

import pytest

from bicepvm import RestApi, Sandbox, check_file, deploy_file, export_template, whatif_file
from bicepvm.ide.completion import complete
from bicepvm.ide.workspace import Workspace
from tests.emulator.process import Emulator

CATALOG = '[catalog.targets.file]\ngate_word = { type = "string", secret = true }\n'
SECRET = "a-made-up-door-code"
PROPERTIES = {"type": "file", "properties": {"gate_word": SECRET}}
TARGET = "resource t 'VirtualMetric/targets@2026-09-27'"
WITHOUT_IT = f"{TARGET} = {{ name: 't', properties: {{ type: 'file', properties: {{}} }} }}\n"
WITH_IT = "@secure()\nparam code string\n" + WITHOUT_IT.replace("{}", "{ gate_word: code }")
READING_IT = f"{TARGET} existing = {{ name: 't' }}\noutput all object = t.properties.properties\n"


def stored_bytes(path):
    return b"".join(each.read_bytes() for each in Path().glob(f"{path}*")).decode("latin-1")


@pytest.fixture
def stored_plain(write):
    """The default sandbox has the value in the clear, from before the project called it secret."""
    with Sandbox() as sandbox:
        sandbox.add("targets", "t", properties=PROPERTIES)
    assert SECRET in stored_bytes(".bicepvm/sandbox.db")
    write(CATALOG, "bicepvm.toml")
    write(WITHOUT_IT, "without.bicep")
    write(READING_IT, "reading.bicep")


@pytest.fixture(scope="module")
def careless_tenant(tmp_path_factory):
    """A server that knows nothing of the project, and so sends the value."""
    with Emulator(tmp_path_factory.mktemp("tenant") / "served.db") as emulator:
        with Sandbox(emulator.sandbox) as sandbox:
            sandbox.add("targets", "t", properties=PROPERTIES)
        assert SECRET in emulator.client().get("/targets").text
        yield emulator


def test_sandbox_add_stores_no_value(cli, write):
    write(CATALOG, "bicepvm.toml")
    assert cli("sandbox", "add", "targets", "t", "--properties", json.dumps(PROPERTIES)).code == 0
    assert "gate_word" in stored_bytes(".bicepvm/sandbox.db")
    assert SECRET not in stored_bytes(".bicepvm/sandbox.db")


def test_a_sandbox_inside_a_project_follows_it_from_any_folder(write):
    write(CATALOG, "project/bicepvm.toml")
    with Sandbox("project/own.db") as sandbox:
        sandbox.add("targets", "t", properties=PROPERTIES)
    assert "gate_word" in stored_bytes("project/own.db")
    assert SECRET not in stored_bytes("project/own.db")


def test_one_project_s_secrets_are_not_the_next_one_s(write):
    write(CATALOG, "project/bicepvm.toml")
    check_file(write(WITH_IT, "project/main.bicep"))
    with Sandbox() as sandbox:
        sandbox.add("targets", "t", properties=PROPERTIES)
        assert sandbox.resources()[0]["properties"] == PROPERTIES


READERS = [
    "export targets t",
    "export --all",
    "whatif without.bicep --format json",
    "drift without.bicep --format json",
    "deploy reading.bicep --yes --format json",
]


@pytest.mark.parametrize("command", [*READERS, "sandbox list --format json"])
def test_no_command_shows_what_a_sandbox_has_in_the_clear(cli, stored_plain, command):
    ran = cli(*command.split())
    assert ran.code == 0
    assert "gate_word" in ran.out
    assert SECRET not in ran.out + ran.err


@pytest.mark.parametrize(
    "command",
    [
        *READERS,
        "export targets t --engine server",
        "whatif without.bicep --engine server",
        "sandbox pull",
        "doctor",
    ],
)
def test_no_command_shows_or_stores_what_a_tenant_sends(
    cli, write, monkeypatch, careless_tenant, command
):
    write(CATALOG, "bicepvm.toml")
    write(WITHOUT_IT, "without.bicep")
    write(READING_IT, "reading.bicep")
    monkeypatch.setenv("BICEPVM_TOKEN", careless_tenant.token())
    ran = cli(*command.split(), "--url", careless_tenant.url)
    assert ran.code == 0
    assert SECRET not in ran.out + ran.err
    assert SECRET not in stored_bytes(".bicepvm/")


def test_the_functions_hide_what_a_tenant_sends(write, careless_tenant):
    write(CATALOG, "project/bicepvm.toml")
    path = write(READING_IT, "project/main.bicep")
    with RestApi(careless_tenant.url, token=careless_tenant.token()) as api:
        assert deploy_file(path, tenant=api).outputs == {"all": {"gate_word": "***"}}
        write(CATALOG, "bicepvm.toml")
        template = export_template("targets", "t", tenant=api).template
    assert "gate_word" in template
    assert SECRET not in template


def test_the_functions_hide_what_a_sandbox_has_in_the_clear(stored_plain):
    (delta,) = whatif_file("without.bicep").changes[0].delta
    assert delta.before == "***"
    assert SECRET not in export_template().template


def test_a_pull_from_another_sandbox_copies_no_value(stored_plain):
    with Sandbox() as source, Sandbox("copy.db") as copy:
        copy.pull(source)
    assert "gate_word" in stored_bytes("copy.db")
    assert SECRET not in stored_bytes("copy.db")


def test_serve_neither_sends_nor_stores_the_value(stored_plain, folder):
    with Emulator(folder / ".bicepvm" / "sandbox.db") as emulator:
        client = emulator.client()
        (listed,) = client.get("/targets").json()["items"]
        assert json.loads(listed["properties"]) == {"gate_word": ""}
        body = {"name": "u", "type": "file", "properties": '{"gate_word": "another-made-up-code"}'}
        assert client.post("/targets", json=body).status_code == 201
    assert "another-made-up-code" not in stored_bytes(".bicepvm/sandbox.db")


def test_import_makes_it_a_parameter(cli, write):
    write(CATALOG, "bicepvm.toml")
    config = f"targets:\n- name: t\n  type: file\n  properties:\n    gate_word: {SECRET}\n"
    ran = cli("import", write(config, "old.yaml"))
    assert "@secure()" in ran.out
    assert SECRET not in ran.out + ran.err


def test_the_editor_gives_each_file_its_own_project_s_catalogue(write, folder):
    write(CATALOG, "project/bicepvm.toml")
    inside, outside = str(folder / "project" / "main.bicep"), str(folder / "main.bicep")
    workspace, offset = Workspace(), WITHOUT_IT.index("{}") + 1
    for path in (inside, outside):
        workspace.set_text(path, WITHOUT_IT)
        workspace.document(path)
    assert "gate_word" in {each.label for each in complete(workspace, inside, offset)}
    assert "gate_word" not in {each.label for each in complete(workspace, outside, offset)}
