"""What a well-behaved client would not send, so these write the protocol themselves."""

import io
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import pytest

from tests.benchmarks.lsp_latency import Client
from tests.server.editor import COMMAND, PATIENCE
from tests.systems import logged_bicepvm

URI = "untitled:a"
LONG = "".join(f"output o{n} string = toUpper('a${{{n}}}')\n" for n in range(3000))
AT_START = {"textDocument": {"uri": URI}, "position": {"line": 0, "character": 8}}


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", partial(subprocess.Popen, stderr=subprocess.PIPE))
        client = Client([*logged_bicepvm(tmp_path / "log"), "lsp", "--stdio"], PATIENCE)
    client.request("initialize", {"capabilities": {}})
    yield client
    client.process.kill()
    client.process.wait()


def put(client, version, text):
    item = {"uri": URI, "version": version, "languageId": "bicep", "text": text}
    params = {"textDocument": item, "contentChanges": [{"text": text}]}
    client.send(method=f"textDocument/{'didChange' if version else 'didOpen'}", params=params)


def messages_until(client, is_last):
    seen = []
    client.wait("the last message", lambda each: seen.append(each) or is_last(each))
    return seen


def is_version(version):
    return lambda message: message.get("params", {}).get("version") == version


def test_bad_messages_neither_end_it_nor_show_the_text(client, tmp_path):
    put(client, 0, "var hunter2 = 1")
    client.process.stdin.write(b"Content-Length: 8\r\n\r\nhunter2{")
    client.send(method="textDocument/didChange", params={"contentChanges": "hunter2"})
    client.send(method="$/cancelRequest", params={"id": 77})
    client.send(id="a", method="no/such", params={})
    client.send(id="b", method="textDocument/hover", params={**AT_START, "position": "hunter2"})
    replies = [
        each for each in messages_until(client, lambda m: m.get("id") == "b") if "id" in each
    ]
    assert [each["error"]["code"] for each in replies] == [-32601, -32603]
    assert client.request("textDocument/hover", AT_START)
    logged = (tmp_path / "log").read_text()
    assert "textDocument/hover" in logged
    assert "hunter2" not in logged + str(replies)


@contextmanager
def in_one_write(client):
    """So that a pause of ours between two messages cannot let the server catch up."""
    pipe, client.process.stdin = client.process.stdin, io.BytesIO()
    yield
    pipe.write(client.process.stdin.getvalue())
    pipe.flush()
    client.process.stdin = pipe


def test_stale_and_cancelled_work_is_dropped(client):
    with in_one_write(client):
        put(client, 0, LONG)
        client.send(id="busy", method="textDocument/hover", params=AT_START)
        client.send(id="stale", method="textDocument/foldingRange", params=AT_START)
        client.send(id="cancelled", method="textDocument/hover", params=AT_START)
        client.send(method="$/cancelRequest", params={"id": "cancelled"})
        for version in range(1, 21):
            put(client, version, f"output a int = {version}")
    seen = messages_until(client, is_version(20))
    errors = {each["id"]: each["error"]["code"] for each in seen if "error" in each}
    # It is answered only if the machine finishes it before the edits have waited too long.
    assert errors.pop("busy", -32801) == -32801
    assert errors == {"stale": -32801, "cancelled": -32800}
    assert len([each for each in seen if "method" in each]) < 10


def test_it_shuts_down_while_busy(client):
    put(client, 0, LONG * 5)
    client.send(id="last", method="shutdown")
    assert len(messages_until(client, lambda each: each.get("id") == "last")) == 1
    client.send(method="exit")
    assert client.process.wait(PATIENCE) == 0


def test_it_ends_when_the_editor_goes():
    ran = subprocess.run(COMMAND, input=b"", capture_output=True, timeout=PATIENCE)
    assert (ran.returncode, ran.stdout, ran.stderr) == (1, b"", b"")


@pytest.mark.skipif(sys.platform != "linux", reason="reads memory from /proc")
def test_memory_stays_flat(client):
    text, peaks = LONG[: LONG.index("output o200 ")], []
    for version in range(360):
        put(client, version, text)
        client.wait("diagnostics", is_version(version))
        peaks.append(client.usage()[1])
    # Garbage may pile up for about 120 edits before it is collected.
    assert peaks[-1] - peaks[180] < 4
