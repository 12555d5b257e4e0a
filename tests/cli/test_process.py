"""What only a real process shows: its imports, its pipes and its terminal."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import bicepvm
from bicepvm.cli.arguments import build_parser
from bicepvm.cli.main import main
from tests.deploy.helpers import resource
from tests.systems import IS_WINDOWS, needs_pty

COMMAND = (sys.executable, "-m", "bicepvm")
HUB = resource("hub", "directors", name="'[bold]hüb'")
PROMPT = b"[y/N] "


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(bicepvm.__file__).parent.parent))
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)


def on_terminal(*arguments, answer=b"", stdout=None):
    """The exit code and the screen. `answer`, keys or a signal, is sent at the prompt."""
    ours, theirs = os.openpty()
    process = subprocess.Popen(
        [*COMMAND, *arguments],
        stdin=theirs,
        stdout=stdout or theirs,
        stderr=theirs,
        # A test run in the background would pass on that it ignores this signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    screen = b""
    # Linux reports the end of a terminal's output as an error.
    with suppress(OSError):
        while chunk := os.read(ours, 4096):
            screen += chunk
            if screen.endswith(PROMPT) and isinstance(answer, bytes):
                os.write(ours, answer or b"\n")
            elif screen.endswith(PROMPT):
                process.send_signal(answer)
    os.close(ours)
    return process.wait(), screen.decode()


def test_a_clean_check_loads_none_of_rich_sqlite_and_arm(write):
    script = (
        "import sys; from bicepvm.cli.main import main\n"
        "assert main(['check', 'main.bicep']) == 0\n"
        "assert not {'rich', 'sqlite3', 'bicepvm.arm'} & set(sys.modules)"
    )
    write(HUB)
    subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)


def test_a_pipe_gets_no_colour_and_any_locale_will_do(write, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = subprocess.run([*COMMAND, "deploy", write(HUB), "--yes"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "hüb".encode() in done.stdout and b"\x1b" not in done.stdout


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "explain"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(IS_WINDOWS, reason="Windows has no preexec_fn.")
@pytest.mark.parametrize("closed", [0, 1, 2])
def test_a_stream_that_is_closed_from_the_start(write, closed):
    done = subprocess.run(
        [*COMMAND, "check", "-"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        preexec_fn=lambda: os.close(closed),
    )
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="Linux has this device.")
def test_a_full_disk_is_named():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMMAND, "explain"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 64 and b"Free some space" in done.stderr


@needs_pty
def test_a_terminal_gets_colour_unless_it_is_declined(write, monkeypatch):
    _, screen = on_terminal("whatif", write(HUB))
    assert "\x1b[32m" in screen and "[bold]" in screen
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in on_terminal("whatif", "main.bicep")[1]


@needs_pty
def test_yes_deploys_with_a_bar_and_then_there_is_nothing_to_ask(write):
    code, screen = on_terminal("deploy", write(HUB), answer=b"Y\n")
    assert code == 0 and screen.index("will be created") < screen.index("[y/N]")
    assert "0/1" in screen
    code, screen = on_terminal("deploy", "main.bicep")
    assert code == 0 and "[y/N]" not in screen


@pytest.mark.parametrize(
    ("answer", "wanted"), [(b"n\n", 1), (b"\n", 1), (b"\x04", 1), (signal.SIGINT, 130)]
)
@needs_pty
def test_any_other_answer_writes_nothing(write, folder, answer, wanted):
    code, screen = on_terminal("deploy", write(HUB), answer=answer)
    assert code == wanted and ("\nNot deployed" in screen or "Interrupted" in screen)
    assert not (folder / ".bicepvm").exists()


@needs_pty
def test_the_question_stays_out_of_the_json(write):
    with open("result.json", "wb") as result:
        _, screen = on_terminal(
            "deploy", write(HUB), "--format", "json", answer=b"y\n", stdout=result
        )
    assert "will be created" in screen
    assert json.loads(Path("result.json").read_text())["status"] == "succeeded"


def test_help_lists_every_command_under_one_task(capsys):
    main(["--help"])
    listed = re.findall(r"(?m)^    ([a-z]+)  +[a-z]", capsys.readouterr().out)
    assert sorted(listed) == sorted(build_parser().commands.choices)
