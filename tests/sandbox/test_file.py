import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from bicepvm import Sandbox, TenantError, deploy_file
from bicepvm.sandbox.database import MIGRATIONS, SandboxDatabase
from bicepvm.storage import database
from tests.deploy.helpers import resource
from tests.systems import needs_file_modes

PATH = Path("tenant.db")


def sql(statement):
    with closing(sqlite3.connect(PATH)) as connection, connection:
        return connection.execute(statement).fetchall()


def listed():
    with Sandbox(PATH) as sandbox:
        return [each["name"] for each in sandbox.resources()]


@pytest.fixture
def seeded(folder):
    with Sandbox(PATH) as sandbox:
        sandbox.add("vault/secrets", "key", properties={"value": "quokka7"})


@needs_file_modes
def test_the_file_is_private_even_if_it_was_there_and_empty(cli):
    cli("sandbox", "add", "directors", "hub")
    assert stat.S_IMODE(Path(".bicepvm/sandbox.db").stat().st_mode) == 0o600
    PATH.touch(mode=0o644)
    cli("sandbox", "add", "directors", "hub", "--sandbox", PATH)
    assert stat.S_IMODE(PATH.stat().st_mode) == 0o600


def test_the_default_file_is_kept_out_of_git(cli):
    cli("sandbox", "add", "directors", "hub")
    assert Path(".bicepvm/.gitignore").read_text() == "*\n"


def test_an_empty_file_is_an_empty_sandbox(cli):
    PATH.touch()
    assert listed() == []
    cli("sandbox", "add", "directors", "hub", "--sandbox", PATH)
    assert listed() == ["hub"]


def test_each_sandbox_salts_its_digests(seeded):
    first = sql("SELECT secrets FROM resources")
    assert b"quokka7" not in PATH.read_bytes()
    with Sandbox(PATH) as sandbox:
        sandbox.reset()
        sandbox.add("vault/secrets", "key", properties={"value": "quokka7"})
    assert sql("SELECT secrets FROM resources") != first


@pytest.mark.parametrize(
    "damage",
    [
        lambda: PATH.write_bytes(bytes(range(256)) * 9),
        lambda: PATH.write_bytes(PATH.read_bytes()[:5000]),
        lambda: sql("DROP TABLE resources"),
        lambda: sql("UPDATE resources SET properties = '{'"),
        lambda: sql('UPDATE resources SET secrets = \'[[["a", "b"], "c"]]\''),
    ],
    ids=["noise", "cut short", "no table", "bad properties", "stray secret"],
)
def test_a_damaged_file_is_explained_and_can_be_set_aside(seeded, cli, write, damage):
    damage()
    before, template = PATH.read_bytes(), write(resource("key", "vault/secrets"))
    for command in (["whatif", template], ["deploy", "-y", template], ["sandbox", "list"]):
        ran = cli(*command, "--sandbox", PATH)
        assert (ran.code, ran.out, ran.err.count("\n")) == (69, "", 1)
        assert "bicepvm sandbox reset --sandbox tenant.db" in ran.err
    assert "tenant.db.damaged" in cli("sandbox", "reset", "--sandbox", PATH).out
    assert Path("tenant.db.damaged").read_bytes() == before and listed() == []


@pytest.mark.parametrize(
    ("statement", "said"),
    [("PRAGMA application_id = 0", "another program's"), ("PRAGMA user_version = 99", "Upgrade")],
)
def test_a_foreign_or_newer_file_is_left_alone(seeded, cli, statement, said):
    sql(statement)
    before = PATH.read_bytes()
    for action in (["list"], ["add", "directors", "hub"], ["reset"]):
        ran = cli("sandbox", *action, "--sandbox", PATH)
        assert ran.code == 69 and said in ran.err
    assert PATH.read_bytes() == before


@pytest.mark.parametrize(("path", "said"), [(".", "is a folder"), ("tenant.db/a", "is a file")])
def test_a_path_that_cannot_be_a_file(seeded, cli, path, said):
    ran = cli("sandbox", "list", "--sandbox", path)
    assert ran.code == 69 and said in ran.err


def test_a_locked_file_is_not_called_damaged(seeded, monkeypatch):
    monkeypatch.setattr(database, "_SECONDS_TO_WAIT_FOR_A_LOCK", 0)
    with closing(sqlite3.connect(PATH)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(TenantError, match="locked"):
            listed()


def test_an_older_file_is_migrated(seeded, monkeypatch):
    newer = (*MIGRATIONS, ("CREATE TABLE later (x)",))
    monkeypatch.setattr(SandboxDatabase, "migrations", newer)
    assert listed() == ["key"] and sql("SELECT * FROM later") == []


def test_a_sandbox_can_move_between_threads(seeded):
    with Sandbox(PATH) as sandbox, ThreadPoolExecutor(1) as pool:
        assert sandbox.resources() == pool.submit(sandbox.resources).result()


def test_deployments_at_once_make_no_duplicates(write):
    names = [f"hub{n}" for n in range(20)]
    template = write("".join(resource(each, "directors") for each in names))

    def deploy(_):
        with Sandbox(PATH) as sandbox:
            return deploy_file(template, tenant=sandbox).error

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(deploy, range(4))) == [None] * 4
    assert listed() == names
