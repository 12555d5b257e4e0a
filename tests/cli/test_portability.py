"""What Windows does otherwise than POSIX: encodings, wildcards, NUL, pipes and folders."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deploy.helpers import resource

COMMAND = [sys.executable, "-m", "bicepvm"]
NAME = "zürich-Łódź"


def test_redirected_output_is_utf8_with_line_feeds():
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [*COMMAND, "new", "devices", NAME]
    done = subprocess.run(command, input=b"", capture_output=True, env=environment)
    assert NAME.encode() in done.stdout
    assert b"\r" not in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["new", "devices", NAME],
        ["import", "c.yml"],
        ["export", "--all"],
        ["graph", "main.bicep"],
        ["check", "--format", "sarif"],
        ["eval", f"'{NAME}'"],
        ["completion", "bash"],
        ["fmt", "-"],
        ["drift", "main.bicep"],
        ["whatif", "main.bicep", "--format", "markdown"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_out_saves_what_would_be_printed(cli, write, arguments):
    write(f"devices: [{{name: {NAME}, type: syslog}}]", "c.yml")
    cli("deploy", write(resource("hub", "directors", name=f"'{NAME}'")), "--yes")
    stdin = f"var a='{NAME}'".encode()
    printed = cli(*arguments, stdin=stdin)
    option = "--report" if arguments[0] == "whatif" else "--out"
    saved = cli(*arguments, option, "saved.txt", stdin=stdin)
    assert saved.code == 0
    assert saved.out == ""
    assert Path("saved.txt").read_bytes() == printed.out.encode()


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "--out", "main.bicep"],
        ["import", "c.yml", "--out", "c.yml"],
        ["import", "missing.yml", "--out", "main.bicep"],
        ["graph", "main.bicep", "--out", "."],
    ],
)
def test_out_replaces_no_input_and_nothing_after_a_failure(cli, write, arguments):
    write("devices: []", "c.yml")
    write("// mine")
    assert cli(*arguments).code == 64
    assert Path("main.bicep").read_bytes() == b"// mine"
    assert Path("c.yml").read_bytes() == b"devices: []"


@pytest.mark.parametrize("command", [["build", "main.bicep"], ["check"], ["render", "main.bicep"]])
@pytest.mark.parametrize(
    "name",
    ["modules/listener.bicep", "pipelines/tag_events.yml", "bicepvm.toml", "main.bicepparam"],
)
def test_out_replaces_no_file_of_the_project(cli, command, name):
    cli("new", "project", ".")
    before = Path(name).read_bytes()
    assert "which is an input" in cli(*command, "--out", name).err
    assert Path(name).read_bytes() == before


def test_out_replaces_an_earlier_build(cli, write):
    cli("new", "project", ".")
    write("// old", "built.bicep")
    assert cli("build", "main.bicep", "--out", "built.bicep").code == 0
    assert "resource" in Path("built.bicep").read_text()


def test_wildcards_are_expanded(cli, write):
    for name in ("a.bicep", "b.bicep", "[x]/c.bicep"):
        write("output o int = 1\n", name)
    assert "Checked 2 files" in cli("check", "*.bicep").out
    assert "Checked 1 file" in cli("check", "[x]/?.bicep").out
    assert cli("fmt", "--check", "**/*.bicep").err.startswith("3 files")
    assert "There is no file or folder *.txt" in cli("check", "*.txt").err


def test_the_null_device_is_no_terminal(write):
    command = [*COMMAND, "whatif", write("@secure()\nparam pw string\n")]
    nowhere = subprocess.DEVNULL
    done = subprocess.run(
        command, stdin=nowhere, stderr=nowhere, stdout=subprocess.PIPE, timeout=120
    )
    assert b"VM030" in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [["whatif", "."], ["deploy", "--plan", "."], ["whatif", "main.bicep", "--params", "."]],
)
def test_a_folder_in_place_of_a_file_is_called_one(cli, write, arguments):
    write("")
    assert "is a folder" in cli(*arguments).err
