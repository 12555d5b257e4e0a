"""Arguments, variables and paths beyond ASCII: the clean result, or the cause."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import bicepvm
from bicepvm.text import from_system

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Elsewhere arguments are not bytes.")

TEMPLATE = "param a string"
WAYS = [("a", "-p", "a={}"), ("a", "--param-env", "a=GIVEN"), ("'{}'", "-p", "a=x")]


@pytest.fixture
def in_ascii_locale(folder):
    def run(*arguments, **variables):
        variables |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        variables["PYTHONPATH"] = str(Path(bicepvm.__file__).parent.parent)
        command = [sys.executable, "-m", "bicepvm", *arguments]
        return subprocess.run(command, env=os.environ | variables, capture_output=True)

    return run


@pytest.mark.parametrize("way", WAYS)
def test_utf8_values_and_paths_in_an_ascii_locale(in_ascii_locale, write, way):
    arguments = [each.format("é") for each in way]
    done = in_ascii_locale("eval", *arguments, "--template", write(TEMPLATE, "é.bicep"), GIVEN="é")
    assert json.loads(done.stdout) == "é"


def test_a_path_written_in_a_file_in_an_ascii_locale(in_ascii_locale, write):
    write(TEMPLATE, "é.bicep")
    done = in_ascii_locale("check", write("using 'é.bicep'\nparam a = 'x'", "a.bicepparam"))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("way", WAYS)
def test_bytes_of_a_code_page_are_refused_and_not_shown(cli, write, monkeypatch, way):
    monkeypatch.setenv("GIVEN", "hunter\udce9")
    ran = cli("eval", *(each.format("hunter\udce9") for each in way), "--template", write(TEMPLATE))
    assert ran.code == 64 and "not valid UTF-8" in ran.err and "hunter" not in ran.out + ran.err


@pytest.mark.parametrize("typed_in", ["utf-8", "latin-1"])
def test_either_encoding_in_a_latin1_locale(monkeypatch, typed_in):
    with monkeypatch.context() as locale:
        locale.setattr(sys, "getfilesystemencoding", lambda: "iso8859-1")
        locale.setattr(os, "fsencode", lambda text: text.encode("latin-1"))
        read = from_system("café".encode(typed_in).decode("latin-1"))
    assert read == "café"


def test_a_parameter_file_refuses_a_variable_that_is_not_text(folder, in_ascii_locale):
    (folder / "t.bicep").write_text(TEMPLATE)
    (folder / "t.bicepparam").write_text("using 't.bicep'\nparam a = readEnvironmentVariable('T')")
    result = in_ascii_locale("check", "t.bicepparam", T=os.fsdecode(b"\xe9"))
    assert result.returncode == 1
    assert b"it is not valid UTF-8" in result.stdout


def test_a_parameter_without_a_name_is_not_looked_for(folder, in_ascii_locale):
    (folder / "t.bicep").write_text(TEMPLATE)
    (folder / "t.bicepparam").write_bytes("using 't.bicep'\nparam\xa0a = 'x'".encode())
    result = in_ascii_locale("check", "t.bicepparam")
    assert b"no-break space" in result.stdout
    assert b"VM032" not in result.stdout
