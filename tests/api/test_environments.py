"""Choosing a tenant, `doctor`, `drift` and `sandbox pull`, against real servers on loopback."""

import json
import os
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import bicepvm
from bicepvm.deploy.tenant import TenantError
from bicepvm.model.plain import from_plain
from bicepvm.sandbox.tenant import Sandbox
from tests.systems import link

SECRET = "tr0ub4dor-and-3"
TEMPLATE = """
param port int = 514
@secure()
param password string = ''
resource director 'VirtualMetric/directors@2026-09-27' = {
  name: 'edge'
  properties: { mode: 'managed' }
}
resource syslog 'VirtualMetric/devices@2026-09-27' = {
  name: 'syslog'
  properties: {
    type: 'syslog'
    relations: [{ id: director.id, type: 'director' }]
    properties: { port: port, password: password }
  }
}
"""
WITH_SECRET = ("--param-env", "password=PASSWORD")


@pytest.fixture
def configure(emulator, write, monkeypatch):
    """Writes main.bicep, and a configuration whose last table is the environment 'prod'."""
    monkeypatch.setenv("PROD_TOKEN", emulator.token())
    monkeypatch.setenv("PASSWORD", SECRET)
    monkeypatch.delenv("BICEPVM_TOKEN", raising=False)
    write(TEMPLATE)

    def configure(more="", name="bicepvm.toml"):
        prod = f'[env.prod]\nurl = "{emulator.url}"\ntoken-variable = "PROD_TOKEN"\n'
        write(f'[env.dev]\nsandbox = "dev.db"\n{prod}{more}', name)

    configure()
    return configure


def held(path):
    with Sandbox(path) as sandbox:
        return sandbox.resources()


@pytest.mark.parametrize("engine", ["client", "server"])
def test_an_environment_deploys_exports_and_keeps_a_history(cli, configure, folder, engine):
    configure(f'engine = "{engine}"')
    assert cli("whatif", "main.bicep", "--env=prod").code == 0
    assert not (folder / ".bicepvm").exists()
    ran = cli("deploy", "main.bicep", "--env=prod", "-y", "--format=json", *WITH_SECRET)
    listed = cli("deployments", "list", "--env=prod", "--format=json").json["deployments"]
    assert [(each["id"], each["status"]) for each in listed] == [(ran.json["id"], "succeeded")]
    histories = list(folder.glob(".bicepvm/history-*.db"))
    assert len(histories) == (engine == "client")
    assert not any(SECRET.encode() in each.read_bytes() for each in histories)
    assert "port: 514" in cli("export", "devices", "syslog", "--env=prod").out


@pytest.mark.parametrize("where", ["--env=dev", "--env=prod", "--env=prod --engine=server"])
def test_keep_secrets_works_on_every_tenant(cli, configure, emulator, monkeypatch, where):
    given = ("main.bicep", *where.split(), *WITH_SECRET)
    assert cli("deploy", *given, "-y", "--keep-secrets").code == 0
    monkeypatch.setenv("PASSWORD", "another-one")
    assert cli("whatif", *given, "--detailed-exitcode").code == 2
    assert cli("whatif", *given, "--detailed-exitcode", "--keep-secrets").code == 0
    assert cli("deploy", *given, "-y", "--keep-secrets", "-p", "port=515").code == 0
    monkeypatch.setenv("PASSWORD", SECRET)
    file = "dev.db" if where == "--env=dev" else emulator.sandbox
    held_now = ("main.bicep", f"--sandbox={file}", *WITH_SECRET, "-p", "port=515")
    assert cli("whatif", *held_now, "--detailed-exitcode").code == 0


def test_a_server_that_ignores_keep_secrets_is_given_no_deployment(configure, emulator):
    unknown = {"deployment.keep-secrets": "spareSecrets"}
    options = {"engine": "server", "keep_secrets": True, "wire": unknown}
    with (
        bicepvm.RestApi(emulator.url, token_variable="PROD_TOKEN", **options) as tenant,
        pytest.raises(TenantError, match="does not confirm"),
    ):
        bicepvm.deploy_file("main.bicep", tenant=tenant)
    assert held(emulator.sandbox) == []


@pytest.mark.parametrize("engine", ["client", "server"])
def test_verbose_logs_requests_and_no_secret(cli, configure, engine):
    options = ("--env=prod", "--engine", engine, "--verbose", "--format=json", *WITH_SECRET)
    ran = cli("deploy", "main.bicep", "-y", *options)
    assert ran.json["status"] == "succeeded"
    assert "/api/v1/tenant: 200" in ran.err and "POST http" in ran.err
    assert SECRET not in ran.err and os.environ["PROD_TOKEN"] not in ran.err


def test_a_plan_holds_for_any_spelling_of_its_sandbox(cli, write, folder):
    assert cli("whatif", write(TEMPLATE), "--sandbox=a.db", "--out=plan.json").code == 0
    link(folder / "link", folder)
    assert cli("deploy", "--plan=plan.json", "-y", "--sandbox=b.db").code == 1
    assert cli("deploy", "--plan=plan.json", "-y", f"--sandbox={folder}/link/a.db").code == 0


def test_a_commits_field_is_a_row(cli, configure, emulator, write):
    configure('[wire]\n"commit.author" = "madeBy"')
    assert cli("sandbox", "add", "commits", "p", f"--sandbox={emulator.sandbox}").code == 0
    template = write("resource r 'VirtualMetric/pipelines@2026-09-27' existing = { name: 'p' }")
    ran = cli("whatif", template, "--env=prod")
    assert ran.code == 69
    assert "madeBy" in ran.out + ran.err


def test_a_damaged_history_is_not_called_a_sandbox(cli, configure, folder):
    cli("deploy", "main.bicep", "--env=prod", "-y")
    next(folder.glob(".bicepvm/history-*.db")).write_text("not a database" * 20)
    ran = cli("deployments", "list", "--env=prod")
    assert ran.code == 69 and "The deployment history" in ran.err and "sandbox" not in ran.err


@pytest.mark.parametrize("engine", ["client", "server"])
@pytest.mark.parametrize("verb", [["whatif"], ["deploy", "-y"]])
def test_another_tenant_is_refused(cli, configure, emulator, verb, engine):
    configure('tenant-id = "another"')
    ran = cli(*verb, "main.bicep", "--env=prod", "--engine", engine)
    assert (ran.code, ran.out) == (69, "") and "'another' was expected" in ran.err
    assert held(emulator.sandbox) == []


def test_a_token_stays_with_its_origin(
    cli, configure, emulator, start_emulator, write, monkeypatch
):
    assert "no API token in BICEPVM_TOKEN" in cli("whatif", "main.bicep", "--url", emulator.url).err
    monkeypatch.setenv("BICEPVM_TOKEN", emulator.token())
    monkeypatch.delenv("PROD_TOKEN")
    assert "no API token in PROD_TOKEN" in cli("whatif", "main.bicep", "--env=prod").err
    other, table = start_emulator(), '[env.{}]\nurl = "{}"\ntoken-variable = "BICEPVM_TOKEN"\n'
    write(table.format("a", emulator.url) + table.format("b", emulator.url), "bicepvm.toml")
    assert cli("whatif", "main.bicep", "--url", emulator.url).code == 0
    ran = cli("whatif", "main.bicep", "--url", other.url)
    assert ran.code == 64 and "it is not sent" in ran.err
    write(table.format("a", emulator.url) + table.format("b", other.url), "bicepvm.toml")
    assert "it is not sent" in cli("drift", "main.bicep").err


def test_the_templates_configuration_wins_and_its_parameters_come_first(cli, configure, write):
    configure('params = ["prod.json"]', "estate/bicepvm.toml")
    write('{"port": 1601}', "estate/prod.json")
    whatif = ("whatif", write(TEMPLATE, "estate/main.bicep"), "--env=prod")
    assert "1601" in cli(*whatif).out
    assert "1602" in cli(*whatif, "--params", write('{"port": 1602}', "mine.json")).out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--env=prd"], "'prod'"),
        (["--env=prod", "--sandbox=x.db"], "not allowed with"),
        (["--engine=server"], "--engine does not apply to a sandbox"),
        (["--env=prod", "--role=User"], "--role does not apply to a URL"),
        (["--env=prod", "--timeout=nan"], "number of seconds"),
    ],
)
def test_wrong_options(cli, configure, options, message):
    ran = cli("whatif", "main.bicep", *options)
    assert ran.code == 64 and message in ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[env]\na = 1", "must be a table"),
        ("[env.a]", "either 'url' or 'sandbox'"),
        ('[env.a]\nurl = "x"', "needs 'token-variable'"),
        (f'[env.a]\nurl = "x"\ntoken = "{SECRET}"', "does not belong in a file"),
        (f'[env.a]\nurl = "x"\ntoken-variable = "{SECRET}"', "name of the environment variable"),
        ('[env.a]\nsandbox = "x"\nengine = "server"', "goes with a 'url'"),
        ('[env.a]\nsandbox = "x"\nparams = [1]', "list of paths"),
        ('[env.a]\nsandbx = "x"', "'sandbox'"),
        ("[wire]\nbase = 1", "must be text"),
    ],
)
def test_wrong_configuration(cli, write, text, message):
    write(text, "bicepvm.toml")
    ran = cli("whatif", write(TEMPLATE))
    assert ran.code == 64 and message in ran.err and SECRET not in ran.err


def test_httpx_is_loaded_only_for_a_url(configure):
    script = (
        "import sys; from bicepvm.cli.main import main\n"
        "sys.exit(main(['whatif', 'main.bicep', '--env=dev']) or 'httpx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


@pytest.mark.parametrize("engine", ["client", "server"])
def test_the_python_api_takes_a_url(emulator, write, engine):
    with bicepvm.RestApi(emulator.url, token=emulator.token(), engine=engine) as tenant:
        assert bicepvm.deploy_file(write(TEMPLATE), tenant=tenant).status == "succeeded"
        assert not bicepvm.whatif_file("main.bicep", tenant=tenant).has_changes
        assert "'syslog'" in bicepvm.export_template(tenant=tenant).template


def test_doctor_finds_a_healthy_tenant_and_changes_nothing(cli, configure, emulator):
    cli("deploy", "main.bicep", "--env=prod", "-y", "--engine=server")
    before = held(emulator.sandbox)
    ran = cli("doctor", "--env=prod", "--format=json")
    statuses = {each["name"]: each["status"] for each in ran.json["checks"]}
    assert ran.code == 0 and set(statuses.values()) == {"ok", "skipped"}, ran.out
    wanted = ("token", "devices.get", "deployments.get", "catalogue", "openapi")
    assert {statuses[name] for name in wanted} == {"ok"}
    assert held(emulator.sandbox) == before


def test_doctor_names_a_bad_token(cli, configure, monkeypatch):
    monkeypatch.setenv("PROD_TOKEN", SECRET)
    ran = cli("doctor", "--env=prod")
    assert ran.code == 69 and "failed   token" in ran.out and SECRET not in ran.out


def test_the_lines_that_doctor_prints_mend_the_profile(cli, configure, emulator, write):
    write(emulator.client().get("/openapi.json").text, "api.json")
    configure(
        '[wire]\nbase = "/api/v0"\ndevices.list = "GET /device"\n"page.items" = "data"\n'
        '"targets.update" = "PATCH /targets/{id}"'
    )
    ran = cli("doctor", "--env=prod", "--openapi=api.json")
    fix = ran.out[ran.out.index("[wire]") :]
    assert ran.code == 1
    assert tomllib.loads(fix)["wire"] == {
        "base": "/api/v1",
        "devices.list": "GET /devices",
        "targets.update": "PUT /targets/{id}",
        "page.items": "items",
    }
    configure(fix)
    assert cli("doctor", "--env=prod", "--openapi=api.json").code == 0


def test_doctor_sends_no_token_for_a_document_elsewhere(cli, configure, emulator):
    document, seen = emulator.client().get("/openapi.json").content, []

    class Documents(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(document)

    with HTTPServer(("127.0.0.1", 0), Documents) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        ran = cli("doctor", "--env=prod", f"--openapi=http://127.0.0.1:{server.server_port}/api")
    assert (ran.code, seen) == (0, [None])
    assert cli("doctor", "--env=prod", f"--openapi={emulator.url}/api/v1/openapi.json").code == 0


def test_drift(cli, configure, emulator, monkeypatch):
    drift = ("drift", "main.bicep", "--detailed-exitcode", *WITH_SECRET)
    for name in ("dev", "prod"):
        cli("deploy", "main.bicep", "--env", name, "-y", *WITH_SECRET)
    ran = cli(*drift)
    assert ran.code == 0 and "No drift in dev, prod." in ran.out
    cli("deploy", "main.bicep", "--env=prod", "-y", "-p", "port=1514")
    cli("sandbox", "add", "directors", "stray", "--sandbox", emulator.sandbox)
    ran = cli(*drift)
    rows = [line.split() for line in ran.out.splitlines()]
    assert ran.code == 2 and SECRET not in ran.out
    assert ["~", "device", "'syslog'", "differs", "in", "prod"] in rows
    assert ["~", "port:", "1514", "->", "514"] in rows
    assert ["-", "director", "'stray'", "is", "undeclared", "in", "prod"] in rows
    _, prod = cli(*drift, "--format=json").json["environments"]
    assert [each["name"] for each in prod["unmentioned"]] == ["stray"]
    monkeypatch.delenv("PROD_TOKEN")
    ran = cli(*drift)
    assert ran.code == 69 and "No drift in dev." in ran.out and "Not compared: prod." in ran.out


def test_pull_makes_a_copy_to_rehearse_on(cli, configure, emulator, folder):
    cli("deploy", "main.bicep", "--env=prod", "-y", *WITH_SECRET)
    cli("sandbox", "add", "directors", "mine")
    ran = cli("sandbox", "pull", "--env=prod")
    assert ran.code == 64 and "--force" in ran.err
    assert [each["name"] for each in held(".bicepvm/sandbox.db")] == ["mine"]
    assert "Copied 2 resources" in cli("sandbox", "pull", "--env=prod", "--force").out
    assert held(".bicepvm/sandbox.db") == held(emulator.sandbox)
    assert SECRET.encode() not in (folder / ".bicepvm/sandbox.db").read_bytes()
    assert cli("whatif", "main.bicep", "--detailed-exitcode").code == 0


def test_pull_keeps_the_tokens_of_a_served_sandbox(cli, configure, emulator):
    cli("deploy", "main.bicep", "--env=dev", "-y")
    assert cli("sandbox", "pull", "--env=dev", "--sandbox", emulator.sandbox).code == 0
    assert cli("whatif", "main.bicep", "--env=prod", "--detailed-exitcode").code == 0


class WordIds(Sandbox):
    """A tenant whose ids a sandbox cannot hold."""

    def find_all(self, resource_type):
        return [self._renamed(each) for each in super().find_all(resource_type)]

    def _renamed(self, each):
        plain = next(r for r in self.resources() if r["id"] == each.id)["properties"]
        properties = from_plain(json.loads(json.dumps(plain).replace('"id": "', '"id": "id-')))
        return each._replace(id=f"id-{each.id}", properties=properties)


def test_pull_keeps_references_when_ids_change(write):
    with WordIds("source.db") as source, Sandbox("copy.db") as copy:
        source.add("pipelines", "first")
        bicepvm.deploy_file(write(TEMPLATE), tenant=source)
        copy.pull(source)
        found = {each["name"]: each for each in copy.resources()}
    assert found["syslog"]["properties"]["relations"][0]["id"] == found["edge"]["id"]


def test_a_pull_that_fails_leaves_the_sandbox_as_it_was(folder, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    with Sandbox("source.db") as source, Sandbox("copy.db") as copy:
        source.add("directors", "theirs")
        copy.add("directors", "mine")
        monkeypatch.setattr("bicepvm.sandbox.store.Store.insert", full_disk)
        with pytest.raises(TenantError, match="No space"):
            copy.pull(source, replace=True)
        assert [each["name"] for each in copy.resources()] == ["mine"]


def test_a_whole_export_skips_the_types_that_the_edition_lacks(
    cli, write, start_emulator, monkeypatch
):
    served = start_emulator("--edition", "Basic")
    monkeypatch.setenv("PROD_TOKEN", served.token())
    write(f'[env.prod]\nurl = "{served.url}"\ntoken-variable = "PROD_TOKEN"\n', "bicepvm.toml")
    assert cli("deploy", write(TEMPLATE), "--env=prod", "-y").code == 0
    ran = cli("export", "--all", "--env=prod")
    assert (ran.code, "port: 514" in ran.out) == (0, True), ran.err


def test_an_empty_history_names_its_tenant(cli, configure, emulator):
    wanted = f"There are no deployments to {emulator.url}.\n"
    assert cli("deployments", "list", "--env=prod").out == wanted
