import json
import os
import select
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.deploy.helpers import resource, target
from tests.systems import needs_pty

pytestmark = needs_pty

TEMPLATE = """
@description('Where it listens.')
@metadata({ picker: 'director' })
param hub string
param protocol 'udp' | 'tcp'
@allowed([514, 1514])
param port int
@secure()
@minLength(8)
param pw string
param optional string?
""" + target("{ token: pw, a: hub, b: protocol, c: port, d: optional }")

# A session leader takes the first terminal that it opens for its own, and so gets Ctrl-C.
# A test run in the background would pass on that it ignores the signal.
LAUNCH = """
import os, signal, sys, termios
from bicepvm.cli.main import main
os.open(os.ttyname(0), os.O_RDWR)
signal.signal(signal.SIGINT, signal.default_int_handler)
code = main(sys.argv[1:])
assert termios.tcgetattr(0)[3] & termios.ECHO, "The terminal is left without its echo."
raise SystemExit(code)
"""


def converse(arguments, *turns):
    return converse_with([sys.executable, "-c", LAUNCH, *arguments], *turns)


def converse_with(command, *turns):
    """Each turn is a prompt, and what to type at it or a function that returns that."""
    ours, theirs = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    plain = os.environ | {"NO_COLOR": "1", "PYTHONUTF8": "1", "PS1": "$ ", "HISTFILE": ""}
    process = subprocess.Popen(command, **streams, start_new_session=True, env=plain)
    os.close(theirs)
    screen, waiting = "", list(turns)
    try:
        while select.select([ours], [], [], 60)[0]:
            try:
                screen += (data := os.read(ours, 4096)).decode()
            except OSError:
                break
            if not data:
                break
            if waiting and screen.endswith(waiting[0][0]):
                typed = waiting.pop(0)[1]
                os.write(ours, os.fsencode(typed() if callable(typed) else typed))
        return process.wait(10), screen
    finally:
        process.kill()
        os.close(ours)


def test_the_form(cli, write):
    cli("sandbox", "add", "directors", "east")
    cli("sandbox", "add", "directors", "west")
    code, screen = converse(
        ["whatif", write(TEMPLATE), "--out", "plan.json"],
        ("hub: ", "2\n"),
        ("protocol: ", "sctp\n"),
        ("protocol: ", "tcp\n"),
        ("port: ", "1\n"),
        ("port: ", "514\n"),
        ("pw: ", "tiny\n"),
        ("pw: ", "long-enough\n"),
    )
    assert code == 0, screen
    assert "Where it listens." in screen and "1) east" in screen and "2) tcp" in screen
    assert screen.count("is refused") == 3
    assert "tiny" not in screen and "long-enough" not in screen
    values = json.loads(Path("plan.json").read_text())["parameters"]
    assert values == {"hub": "west", "protocol": "tcp", "port": 514, "pw": "***", "optional": None}
    assert converse(["deploy", "--plan", "plan.json", "-y"], ("pw: ", "long-enough\n"))[0] == 0


@pytest.mark.parametrize("decorator", ["", "@secure()\n"])
@pytest.mark.parametrize(("key", "code"), [("\x03", 130), ("\x04", 64)])
def test_giving_up(write, decorator, key, code):
    ended, screen = converse(["whatif", write(f"{decorator}param a string\n")], ("a: ", key))
    assert ended == code and "Traceback" not in screen


@pytest.mark.parametrize(
    ("text", "prompt"),
    [
        ("param a string\n", "a: "),
        ("@secure()\nparam a string\n", "a: "),
        (resource("hub", "directors"), "[y/N] "),
    ],
    ids=["plain", "secret", "question"],
)
def test_ctrl_c_stops_at_every_prompt(write, text, prompt):
    def once_it_reads():
        time.sleep(0.2)
        return "\x03"

    code, screen = converse(["deploy", write(text)], (prompt, once_it_reads))
    assert code == 130 and "\nInterrupted" in screen


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell with job control")
def test_a_secret_stays_hidden_after_ctrl_z(write):
    path = write("@secure()\n@minLength(7)\nparam a string\n")
    code, screen = converse_with(
        ["bash", "--norc", "--noprofile", "-i"],
        ("$ ", shlex.join([sys.executable, "-m", "bicepvm", "whatif", str(path)]) + "\n"),
        ("a: ", "\x1a"),
        ("$ ", "fg\n"),
        ("a: ", "hunter2\n"),
        ("$ ", "exit\n"),
    )
    assert code == 0 and "Stopped" in screen and "hunter2" not in screen


def test_a_secret_in_another_encoding_is_refused_rather_than_altered(write):
    code, screen = converse(["whatif", write("@secure()\nparam a string\n")], ("a: ", "\udce9\n"))
    assert code == 64 and "--param-env a=" in screen


def test_a_plan_is_checked_again_after_the_question(cli, write):
    cli("whatif", write(resource("hub", "directors")), "--out", "plan.json")

    def meanwhile():
        cli("sandbox", "add", "directors", "hub")
        return "y\n"

    code, screen = converse(["deploy", "--plan", "plan.json"], ("[y/N] ", meanwhile))
    assert code == 1 and "no longer holds" in screen
