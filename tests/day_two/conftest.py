"""Five tenants, deployed. `acme` is a sandbox, or is behind HTTP with either engine."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.api.conftest import emulator, shared_emulator  # noqa: F401

NAMES = ("acme", "bolt", "cora", "dune", "echo")
SECRET = "walrus-{}-4417"


class Estate:
    def __init__(self, cli):
        self.cli = cli
        self.acme_file = ".bicepvm/acme.db"

    def edit(self, old, new, name="main.bicep"):
        text = Path(name).read_text()
        assert old in text
        Path(name).write_bytes(text.replace(old, new).encode())

    def rename_target(self):
        self.edit("name: 'sentinel'", "name: 'siem'")
        self.edit("/sentinel'", "/siem'")

    def remove_listener(self):
        self.edit(
            "  { name: 'switches', protocol: 'udp', port: 514 }\n", "", "tenants/acme.bicepparam"
        )

    def add_filter(self):
        self.edit("type: 'sentinel'\n", "type: 'sentinel'\n    filter: 'false'\n")

    def remove_filter(self):
        self.edit("    filter: 'false'\n", "")

    def acme(self, *arguments):
        return self.cli(*arguments, "--env", "acme")

    def whatif(self, *arguments):
        return self.acme("whatif", "main.bicep", "--keep-secrets", *arguments)

    def left_behind(self, *arguments):
        return {e["name"]: e for e in self.whatif("--format=json", *arguments).json["leftBehind"]}

    def deploy(self):
        ran = self.acme("deploy", "main.bicep", "--yes", "--format=json")
        assert ran.code == 0, ran
        return ran.json

    def sandbox(self, *arguments):
        return self.cli("sandbox", *arguments, "--sandbox", self.acme_file)

    def held(self):
        return {
            e["name"]: e["properties"]
            for e in self.sandbox("list", "--format=json").json["resources"]
        }

    def commit(self):
        identity = ("-c", "user.name=Tester", "-c", "user.email=tester@example.com")
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Start"]):
            subprocess.run(["git", *command], check=True, capture_output=True)


@pytest.fixture
def undeployed(cli, folder, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "five_tenants", folder, dirs_exist_ok=True)
    for name in NAMES:
        monkeypatch.setenv(f"{name.upper()}_SENTINEL_SECRET", SECRET.format(name))
        assert cli("sandbox", "add", "directors", f"{name}-dir", "--env", name).code == 0
    return Estate(cli)


@pytest.fixture
def five(undeployed, cli):
    assert cli("deploy", "main.bicep", "--all-envs", "--yes").code == 0
    return undeployed


@pytest.fixture(params=["sandbox", "client", "server"])
def estate(request, undeployed, monkeypatch):
    if request.param != "sandbox":
        served = request.getfixturevalue("emulator")
        monkeypatch.setenv("ACME_TOKEN", served.token())
        remote = f'url = "{served.url}"\ntoken-variable = "ACME_TOKEN"\nengine = "{request.param}"'
        undeployed.edit('sandbox = ".bicepvm/acme.db"', remote, "bicepvm.toml")
        undeployed.acme_file = served.sandbox
        undeployed.sandbox("add", "directors", "acme-dir")
    undeployed.engine = request.param
    undeployed.deploy()
    return undeployed
