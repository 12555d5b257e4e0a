"""A scratch folder in which to run bicepvm as a user would."""

import io
import json
import signal
from pathlib import Path
from typing import NamedTuple

import pytest

from bicepvm.cli.main import main


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, and empty."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    def write(content, name="main.bicep"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def cli(folder, capsys, monkeypatch):
    """Runs a command in this process, without a terminal."""

    def cli(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = main([str(each) for each in arguments])
        return Ran(code, *capsys.readouterr())

    return cli


@pytest.fixture
def all_that_shows(cli, folder):
    """What a what-if, two deployments and a listing print in each format, and every stored byte."""

    def all_that_shows(*arguments, whatif_code=0, deploy_code=0):
        shown = ""
        for output_format in ("text", "json"):
            tenant = ("--sandbox", f"{output_format}.db", "--format", output_format)
            for verb in (["whatif"], ["deploy", "--yes"], ["deploy", "--yes", "--show-unchanged"]):
                ran = cli(*verb, *arguments, *tenant)
                assert ran.code == (whatif_code if verb == ["whatif"] else deploy_code), ran.err
                assert ran.out
                shown += ran.out + ran.err
            shown += cli("sandbox", "list", *tenant).out
        return shown + "".join(p.read_bytes().decode("latin-1") for p in folder.glob("*.db*"))

    return all_that_shows


@pytest.fixture(autouse=True, scope="session")
def interruptible():
    """A shell starts a background job with Ctrl+C ignored, and its children inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
