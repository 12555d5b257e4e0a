"""Types into real shells on a terminal, and reads what Tab made of each line."""

import os
import select
import shutil
import subprocess

import pytest

from tests.systems import needs_pty

LINES = {
    "wha\t": "whatif",
    "check --stri\t": "check --strict",
    "check --format js\t": "check --format json",
    "check --format=js\t": "check --format=json",
    "check -p a=b uniq\t": "check -p a=b unique.bicep",
    "deploy --params=uniq\t": "deploy --params=unique.bicep",
    "deploy --name uniq\t": "deploy --name uniq",
    "explain possible-sec\t": "explain possible-secret",
    "sandbox add --parent x library/gr\t": "sandbox add --parent x library/grokPatterns",
    "new devices --type sysl\t": "new devices --type syslog",
    "deployments show --fol\t": "deployments show --follow",
}
ZSH = ["zsh", "-f", "-i"]
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source ./_bicepvm"),
    "zsh": (ZSH, "autoload compinit; compinit -u -D; source ./_bicepvm"),
    "zsh-fpath": (ZSH, "fpath+=($PWD); autoload compinit; compinit -u -D"),
}


@pytest.mark.parametrize("shell", SHELLS)
@needs_pty
def test_tab(cli, write, folder, shell):
    command, setup = SHELLS[shell]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    write(cli("completion", command[0]).out, "_bicepvm")
    write("", "unique.bicep")
    ours, theirs = os.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "xterm"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, env=environment, start_new_session=True, **streams) as process:

        def enter(line):
            os.write(ours, f"{line}\n".encode())
            seen = b""
            while b"<42>" not in seen:
                assert select.select([ours], [], [], 30)[0], seen
                seen += os.read(ours, 4096)

        try:
            enter(f'{setup}; bicepvm() {{ echo "$*" >>typed; }}; PS1="<$((6 * 7))>"')
            # One write, so that a redrawn prompt is not taken for the end.
            typed = "".join(f"bicepvm {line}\n" for line in LINES)
            os.write(ours, f"{typed}exit\n".encode())
            for _ in range(600):
                if process.poll() is not None:
                    break
                while select.select([ours], [], [], 0.05)[0]:
                    os.read(ours, 4096)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert (folder / "typed").read_text().splitlines() == list(LINES.values())
