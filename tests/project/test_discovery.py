import json
import os
import subprocess
import sys

import pytest

from bicepvm import InputError
from bicepvm.check.codes import config_finder
from bicepvm.project.discovery import find_files
from tests.check.helpers import SECRET, resource
from tests.systems import needs_git

FLOW = "param site string\n" + resource("pipelines", "{ name: site }")


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text.encode())

    return files


def found(*paths):
    return [each.replace(os.sep, "/") for each in find_files(list(paths), config_finder())]


def check(*arguments):
    command = [sys.executable, "-m", "bicepvm", "check", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def ignoring(write):
    names = "a top x.gen out/a site/top site/x.gen site/keep.gen site/tmp/a tmp/a mine site/out/b"
    write({f"{each}.bicep": "" for each in names.split()})
    write(
        {
            ".gitignore": "# built\nout/\n*.gen.bicep\n/top.bicep\n!out/a.bicep\nbad\\\n",
            "site/.gitignore": "!keep.gen.bicep\r\ntmp\r\n",
            ".git/info/exclude": "mine.bicep\n",
        }
    )


@needs_git
def test_a_walk_finds_what_git_lists(ignoring):
    subprocess.run(["git", "init", "-q"], capture_output=True, check=True)
    listing = ["git", "ls-files", "--others", "--exclude-standard", "*.bicep"]
    assert found() == subprocess.check_output(listing, text=True).split()


def test_a_walk_skips_what_git_ignores(write, ignoring):
    write({".venv/a.bicep": "", "site/node_modules/a.bicep": ""})
    assert found() == ["a.bicep", "site/keep.gen.bicep", "site/top.bicep", "tmp/a.bicep"]
    assert found("site") == ["site/keep.gen.bicep", "site/top.bicep"]
    assert found("out", "x.gen.bicep") == ["out/a.bicep", "x.gen.bicep"]


def test_excluded_files_are_left_out_even_when_named(write):
    write(
        {
            "bicepvm.toml": 'exclude = ["/azure/", "*.az.bicep"]',
            "azure/main.bicep": "module m 'm.bicep' = {}",
            "site/azure/main.bicep": "",
            "site/net.az.bicep": "",
            "site/azure.bicepparam": "using '../azure/main.bicep'",
        }
    )
    assert found() == ["site/azure/main.bicep"]
    assert found("azure", "site/net.az.bicep", "site/azure.bicepparam") == []
    assert check("azure/main.bicep").returncode == 0


@pytest.mark.parametrize("value", ['"azure"', "[1]", "['azure\\']"])
def test_a_bad_exclude_is_refused(write, value):
    write({"bicepvm.toml": f"exclude = {value}", "a.bicep": ""})
    with pytest.raises(InputError, match="'exclude'"):
        found()


def test_a_clean_walk_without_patterns_does_not_import_pathspec(write):
    write({"a.bicep": FLOW, ".gitignore": "# nothing yet\n", "bicepvm.toml": ""})
    command = [sys.executable, "-X", "importtime", "-m", "bicepvm", "check"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "bicepvm.project.discovery" in imported
    assert "pathspec" not in imported


def test_a_template_brings_its_parameter_files_and_each_is_named(write):
    write(
        {
            "main.bicep": FLOW + "output broken int = nothing\n",
            "other.bicepparam": "using 'gone.bicep'",
            "env/dev.bicepparam": "using '../main.bicep'\nparam site = 'dev'",
            "env/prod.bicepparam": "using '../main.bicep'\nparam site = 'East'",
        }
    )
    result = check("main.bicep", "--with-parameter-files", "--format", "json")
    unknown, refused = json.loads(result.stdout)["diagnostics"]
    assert unknown["message"].startswith("The name 'nothing'")
    assert (refused["file"], refused["code"]) == ("main.bicep", "VM040")
    assert refused["message"].startswith(f"With the values in env{os.sep}prod.bicepparam: ")


def test_where_a_secret_is_kept_is_not_masked(write):
    values = f"readEnvironmentVariable('DB_PASSWORD', '{SECRET}') + loadTextContent('key.txt')"
    write(
        {
            "main.bicep": "@secure()\nparam pw string",
            "main.bicepparam": f"using 'main.bicep'\nparam pw = {values}",
        }
    )
    shown = check("main.bicepparam").stdout
    assert "readEnvironmentVariable('DB_PASSWORD', '***') + loadTextContent('key.txt')" in shown
    assert SECRET not in shown
