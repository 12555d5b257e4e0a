"""Arguments, variables and paths beyond ASCII: the clean result, or the cause."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import bicepvm

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Elsewhere arguments are not bytes.")

TEMPLATE = "param a string"
WAYS = [("a", "-p", "a={}"), ("a", "--param-env", "a=GIVEN"), ("'{}'", "-p", "a=x")]


@pytest.fixture
def in_c_locale(folder):
    def run(*arguments, **variables):
        variables |= {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
        variables["PYTHONPATH"] = str(Path(bicepvm.__file__).parent.parent)
        command = [sys.executable, "-m", "bicepvm", *arguments]
        return subprocess.run(command, env=os.environ | variables, capture_output=True)

    return run


@pytest.mark.parametrize("way", WAYS)
def test_utf8_values_and_paths_in_the_c_locale(in_c_locale, write, way):
    arguments = [each.format("é") for each in way]
    done = in_c_locale("eval", *arguments, "--template", write(TEMPLATE, "é.bicep"), GIVEN="é")
    assert json.loads(done.stdout) == "é"


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere paths are always UTF-8.")
@pytest.mark.parametrize("way", WAYS)
def test_with_utf8_mode_turned_off_the_cause_is_named(in_c_locale, write, way):
    arguments = [each.format("é") for each in way]
    done = in_c_locale("eval", *arguments, "--template", write(TEMPLATE), GIVEN="é", PYTHONUTF8="0")
    assert done.returncode == 64
    assert b"PYTHONUTF8=1" in done.stderr


def test_a_path_written_in_a_file_in_the_c_locale(in_c_locale, write):
    write(TEMPLATE, "é.bicep")
    done = in_c_locale("check", write("using 'é.bicep'\nparam a = 'x'", "a.bicepparam"))
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("way", WAYS)
def test_bytes_of_a_code_page_are_refused_and_not_shown(cli, write, monkeypatch, way):
    monkeypatch.setenv("GIVEN", "hunter\udce9")
    ran = cli("eval", *(each.format("hunter\udce9") for each in way), "--template", write(TEMPLATE))
    assert ran.code == 64 and "not valid UTF-8" in ran.err and "hunter" not in ran.out + ran.err


def test_a_parameter_file_refuses_a_variable_that_is_not_text(folder, in_c_locale):
    (folder / "t.bicep").write_text(TEMPLATE)
    (folder / "t.bicepparam").write_text("using 't.bicep'\nparam a = readEnvironmentVariable('T')")
    result = in_c_locale("check", "t.bicepparam", T=os.fsdecode(b"\xe9"))
    assert result.returncode == 1
    assert b"it is not valid UTF-8" in result.stdout


def test_a_parameter_without_a_name_is_not_looked_for(folder, in_c_locale):
    (folder / "t.bicep").write_text(TEMPLATE)
    (folder / "t.bicepparam").write_bytes("using 't.bicep'\nparam\xa0a = 'x'".encode())
    result = in_c_locale("check", "t.bicepparam")
    assert b"no-break space" in result.stdout
    assert b"VM032" not in result.stdout
