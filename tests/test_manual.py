"""Runs the commands of the manual's pages, which must print what the pages show.

A page takes part if it has the comment `<!-- tested -->`. In it:
- a `console` block is run, and a line `…` in its output stands for any lines;
- a block under the comment `<!-- file: PATH -->` is saved there;
- a comment `<!-- $ COMMAND -->` is run, for a step that the page gives in words.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.systems import IS_WINDOWS

ROOT = Path(__file__).parents[1]
PAGES = [
    p
    for p in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
    if "<!-- tested -->" in p.read_text("utf-8")
]
STEP = re.compile(
    r"<!-- \$ (?P<hidden>.*?) -->"
    r"|<!-- file: (?P<path>\S+) -->\n+```\w*\n(?P<content>.*?)^```"
    r"|```console\n(?P<console>.*?)^```",
    re.DOTALL | re.MULTILINE,
)
ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
VARYING = rf"{ID}|(?<=rollback-)[0-9a-f]{{8}}|\d{{4}}-\d\d-\d\dT[\d:]{{8}}Z|sandbox-[0-9a-f]{{48}}"


class Shell:
    """Keeps its folder and variables from one command to the next."""

    def __init__(self, folder):
        self.folder = folder
        self.variables = ""
        self.ids = {}

    def run(self, command):
        for shown, real in self.ids.items():
            command = command.replace(shown[:8], real[:8])
        if command.startswith("export "):
            self.variables += f"{command}\n"
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        script = f'{self.variables}exec 3>&2 2>&1\n{command}\nprintf %s "$PWD" >&3'
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=self.folder,
            env=os.environ
            | {"PATH": path, "EXAMPLES": str(ROOT / "docs/examples"), "COLUMNS": "100"},
            input="",
            capture_output=True,
            text=True,
            check=False,
        )
        self.folder = Path(done.stderr)
        return done.stdout


def pattern_of(shown):
    parts = (re.escape(re.sub(VARYING, "#", each)) for each in shown.split("…\n"))
    return "(?s:.*\n)?".join(parts)


def as_printed(shell, block):
    """The block, with the real output in place of each that does not match."""
    result = ""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        printed = shell.run(command)
        matches = re.fullmatch(pattern_of(shown), re.sub(VARYING, "#", printed))
        if matches:
            shell.ids |= zip(re.findall(ID, shown), re.findall(ID, printed), strict=False)
        result += f"$ {command}\n{shown if matches else printed}"
    return result


@pytest.mark.skipif(IS_WINDOWS or not shutil.which("git"), reason="The pages use bash and git.")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_real_output(page, tmp_path):
    shell = Shell(tmp_path)

    def taken(step):
        if step["console"]:
            return f"```console\n{as_printed(shell, step['console'])}```"
        if step["hidden"]:
            assert shell.run(f"({step['hidden']}) >/dev/null; echo $?") == "0\n"
        else:
            path = shell.folder / step["path"]
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(step["content"])
        return step[0]

    text = page.read_text("utf-8")
    real = STEP.sub(taken, text)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        page.write_text(real, "utf-8")
    else:
        assert real == text
