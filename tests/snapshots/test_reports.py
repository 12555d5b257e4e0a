"""Transcripts of the command line: what-if, deploy, drift, and the formats for CI."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

INPUTS = Path(__file__).parent / "inputs"
# What differs from one run to the next, or from one system to the next.
VARYING = {
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?(\.\d+)?(Z|\+00:00)?": "<time>",
    r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b": "<guid>",
    r"\bPT[\d.]+S\b|\b\d+(\.\d+)? ?m?s\b": "<duration>",
    r"sandbox-[0-9a-f]{48}": "<key>",
    r"\.bicepvm\\": ".bicepvm/",
}


class Terminal:
    """Runs commands, and keeps a transcript of them."""

    def __init__(self, cli, folder):
        self._cli, self._folder = cli, folder
        self.transcript = ""

    def run(self, command):
        ran = self._cli(*shlex.split(command))
        shown = ran.out + "".join(f"stderr: {line}" for line in ran.err.splitlines(keepends=True))
        shown = shown.replace(str(self._folder), "<folder>")
        for pattern, placeholder in VARYING.items():
            shown = re.sub(pattern, placeholder, shown)
        self.transcript += f"$ bicepvm {command}\n{shown}[exit code {ran.code}]\n\n"


@pytest.fixture
def terminal(cli, folder, monkeypatch):
    shutil.copytree(INPUTS / "project", folder, dirs_exist_ok=True)
    monkeypatch.setenv("SIEM_TOKEN", "not-a-real-token")
    return Terminal(cli, folder)


def test_whatif_and_deploy(terminal, snapshot):
    terminal.run("deploy lab.bicepparam --yes")
    terminal.run("whatif lab.bicepparam --show-unchanged --detailed-exitcode")
    terminal.run("whatif changed.bicepparam --detailed-exitcode")
    terminal.run("deploy changed.bicepparam --only director --yes")
    terminal.run("export --all")
    snapshot("deploy.txt", terminal.transcript)


def test_markdown(terminal, cli, snapshot):
    terminal.run("whatif lab.bicepparam --format markdown")
    assert cli("deploy", "lab.bicepparam", "--yes").code == 0
    terminal.run("whatif changed.bicepparam --format markdown")
    terminal.run("whatif refused.bicep --format markdown")
    snapshot("markdown.txt", terminal.transcript)


def test_refusals(terminal, cli, snapshot):
    terminal.run("whatif main.bicep")
    terminal.run("whatif lab.bicepparam -p bufferHours=500 -p sight=lab -p siemToken=typed-token")
    terminal.run("deploy lab.bicepparam --only director --role User --yes")
    assert cli("whatif", "lab.bicepparam", "--out", "plan.json").code == 0
    terminal.run("deploy --plan plan.json -p bufferHours=48 --yes")
    assert cli("deploy", "lab.bicepparam", "--yes").code == 0
    terminal.run("whatif refused.bicep")
    terminal.run("deploy refused.bicep --yes")
    snapshot("refusals.txt", terminal.transcript)


def test_drift(terminal, cli, snapshot):
    assert cli("deploy", "lab.bicepparam", "--env", "dev", "--yes").code == 0
    assert cli("deploy", "changed.bicepparam", "--env", "test", "--yes").code == 0
    terminal.run("drift lab.bicepparam --detailed-exitcode")
    terminal.run("drift lab.bicepparam --env dev --detailed-exitcode")
    snapshot("drift.txt", terminal.transcript)


def test_findings_for_ci(terminal, snapshot):
    for output_format in ("text", "github", "json"):
        terminal.run(f"check mistakes.bicep mistakes.bicepparam --format {output_format}")
    snapshot("check.txt", terminal.transcript)


def test_sarif(terminal, cli, folder, snapshot):
    ran = cli("check", "mistakes.bicep", "--format", "sarif")
    log = json.loads(ran.out.replace(folder.as_uri(), "<folder>"))
    log["runs"][0]["tool"]["driver"]["version"] = "<version>"
    snapshot("check.sarif", json.dumps(log, indent=2) + "\n")


def test_arm(terminal, snapshot):
    place = "-g logs --state azure.db"
    terminal.run(f"arm whatif arm/archive.json {place}")
    terminal.run(f"arm deploy arm/archive.json {place}")
    terminal.run(f"arm whatif arm/archive.json {place} -p tier=Hot --show-unchanged")
    snapshot("arm.txt", terminal.transcript)


def test_arm_errors(terminal, write, snapshot):
    mistakes = json.loads((INPUTS / "arm-mistakes.json").read_text(encoding="utf-8"))
    for name, members in mistakes.items():
        template = {
            "$schema": "https://schema.management.azure.com/schemas/2019-04-01/deploymentTemplate.json#",
            "contentVersion": "1.0.0.0",
            "resources": [],
            **members,
        }
        write(json.dumps(template, indent=2), f"{name}.json")
        terminal.run(f"arm deploy {name}.json -g logs")
    snapshot("arm-errors.txt", terminal.transcript)
