"""Real processes that are interrupted, killed, run side by side, or left without room."""

import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

import bicepvm
from bicepvm.sandbox.database import MIGRATIONS, SandboxDatabase
from tests.deploy.helpers import codes
from tests.systems import IS_WINDOWS, PIPES, needs_resource_limits, needs_signals

DEPLOY = ["deploy", "main.bicep", "--yes", "--sandbox=t.db", "--format=json"]
RUN = "import sys\nfrom bicepvm.cli.main import main\nsys.exit(main(sys.argv[1:]))"
# Waits in the second write until it is told to go on.
PAUSE = """
import sys
from bicepvm import Sandbox
write = Sandbox.write
def paused(self, request):
    outcome = write(self, request)
    if request.address.name == 'd1':
        print('writing', file=sys.stderr, flush=True)
        sys.stdin.readline()
    return outcome
Sandbox.write = paused
"""
KILL_AT_STATEMENT = """
import itertools, os, sqlite3
connect, count = sqlite3.connect, itertools.count()
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(lambda sql: next(count) == {} and os.kill(os.getpid(), 9))
    return connection
sqlite3.connect = traced
"""


def directors(count):
    return (
        "resource all 'VirtualMetric/directors@2026-09-27' = "
        f"[for i in range(0, {count}): {{\n  name: 'd${{i}}'\n  properties: {{}}\n}}]\n"
    )


@contextmanager
def deploying(prelude="", *options):
    command = [sys.executable, "-B", "-c", f"{prelude}\n{RUN}", *DEPLOY, *options]
    with subprocess.Popen(command, text=True, **PIPES) as process:
        try:
            yield process
        finally:
            process.kill()


def history():
    with bicepvm.Sandbox("t.db") as sandbox:
        return sandbox.deployments().list()


def assert_converges(cli, folder, count):
    assert cli(*DEPLOY).code == 0
    with bicepvm.Sandbox("t.db") as sandbox:
        assert [each["name"] for each in sandbox.resources()] == [f"d{i}" for i in range(count)]
    assert sorted(each.name for each in folder.iterdir()) == ["main.bicep", "t.db"]


@pytest.mark.parametrize("by", [pytest.param("ctrl-c", marks=needs_signals), "another process"])
def test_a_cancel_lets_the_running_resource_finish(cli, write, by):
    write(directors(4))
    with deploying(
        PAUSE + "import signal\nsignal.signal(2, signal.default_int_handler)"
    ) as process:
        assert process.stderr.readline() == "writing\n"
        if by == "ctrl-c":
            process.send_signal(signal.SIGINT)
        else:
            assert cli("deployments", "cancel", history()[0].id, "--sandbox=t.db").code == 0
        out, _ = process.communicate("\n")
    assert process.returncode == (130 if by == "ctrl-c" else 1)
    assert json.loads(out)["status"] == history()[0].status == "canceled"
    assert codes(history()[0]) == [None, None, "DEPLOYMENT_CANCELED", "DEPLOYMENT_CANCELED"]


@pytest.mark.parametrize("reads_errors", [True, False])
def test_a_reader_that_leaves_cancels_the_rest(write, monkeypatch, reads_errors):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    write(directors(4))
    with deploying(PAUSE, "--format=text") as process:
        assert process.stderr.readline() == "writing\n"
        process.stdout.close()
        if not reads_errors:
            process.stderr.close()
        process.stdin.close()
        assert process.wait() == 141
        if reads_errors:
            assert "may have stopped part-way" in process.stderr.read()
    assert codes(history()[0]) == [None, None, "DEPLOYMENT_CANCELED", "DEPLOYMENT_CANCELED"]


def test_a_killed_deployment_shows_as_interrupted_at_once(cli, write, folder):
    write(directors(3))
    with deploying(PAUSE) as process:
        assert process.stderr.readline() == "writing\n"
        assert history()[0].status == "running"
    (record,) = history()
    assert (record.status, record.error.code) == ("failed", "DEPLOYMENT_INTERRUPTED")
    assert [each.status for each in record.operations] == ["succeeded", "failed", "skipped"]
    assert_converges(cli, folder, 3)


@pytest.mark.parametrize("statement", range(0, 91, 9))
def test_a_kill_at_any_point_converges(cli, write, folder, statement):
    write(directors(6))
    with deploying(KILL_AT_STATEMENT.format(statement)) as process:
        assert process.wait() == (9 if IS_WINDOWS else -9)
    assert [each.error.code for each in history()] in ([], ["DEPLOYMENT_INTERRUPTED"])
    assert_converges(cli, folder, 6)


def test_two_deployments_at_once_create_each_resource_once(cli, write, folder):
    write(directors(200))
    with deploying() as first, deploying() as second:
        results = [json.loads(each.communicate()[0]) for each in (first, second)]
    assert [each["status"] for each in results] == ["succeeded"] * 2
    assert sum(op["change"] == "create" for each in results for op in each["operations"]) == 200
    assert_converges(cli, folder, 200)


@needs_resource_limits
def test_a_full_disk(cli, write, folder):
    description = "x" * 20_000
    write(directors(40).replace("{}", f"{{ properties: {{ note: '{description}' }} }}"))
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))"
    with deploying(limit) as process:
        result = json.loads(process.communicate()[0])
    assert process.returncode == 1 and result["error"]["code"] == "DEPLOYMENT_OPERATION_FAILED"
    assert result["error"]["message"].endswith("] failed: a storage error occurred")
    assert "full" in result["diagnostics"][-1]["message"]
    (failed,) = (each for each in result["operations"] if each["status"] == "failed")
    assert (failed["id"], failed["outputs"]) == (None, {})
    assert history()[0].status == "failed"
    assert_converges(cli, folder, 40)


def test_a_read_only_file(cli, write, folder, monkeypatch):
    write(directors(1))
    cli(*DEPLOY)
    before, connect = (folder / "t.db").read_bytes(), sqlite3.connect
    # As SQLite opens a file that it may not write. A mode would not stop root.
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, **options: connect("file:t.db?mode=ro", uri=True)
    )
    ran = cli(*DEPLOY)
    assert ran.code == 69 and "read-only" in ran.err
    assert cli("deployments", "list", "--sandbox=t.db").code == 0
    assert (folder / "t.db").read_bytes() == before


def test_a_version_1_file_migrates_whole(cli, write, folder):
    with closing(sqlite3.connect("t.db", isolation_level=None)) as old:
        for statement in MIGRATIONS[0]:
            old.execute(statement)
        old.execute(
            "INSERT INTO resources VALUES (7, 'VirtualMetric/directors', 0, 'd0', 0, ?, '[]')",
            ['{"mode": "managed"}'],
        )
        old.executescript(f"PRAGMA application_id = {SandboxDatabase.application_id}")
        old.executescript("PRAGMA user_version = 1")
        settings = old.execute("SELECT * FROM settings").fetchall()
    write(directors(2))
    assert_converges(cli, folder, 2)
    kept = history()[0].operations[0]
    assert (kept.id, kept.change) == ("7", "noChange")
    with closing(sqlite3.connect("t.db")) as new:
        assert new.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),)
        assert new.execute("SELECT * FROM settings WHERE name = 'salt'").fetchall() == settings
        assert "managed" in new.execute("SELECT properties FROM resources").fetchone()[0]
