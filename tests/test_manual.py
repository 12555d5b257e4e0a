"""Runs the commands of the manual's pages, which must print what the pages show, and follows links.

A page takes part if it has the comment `<!-- tested -->`. In it:
- a `console` block is run, and a line `…` in its output stands for any lines;
- a block under the comment `<!-- file: PATH -->` is saved there;
- a block under the comment `<!-- append: PATH -->` is added to that file;
- a comment `<!-- $ COMMAND -->` is run, for a step that the page gives in words.
"""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.systems import IS_WINDOWS

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES = [page for page in MANUAL if "<!-- tested -->" in page.read_text("utf-8")]
STEP = re.compile(
    r"<!-- \$ (?P<hidden>.*?) -->"
    r"|<!-- (?P<verb>file|append): (?P<path>\S+) -->\n+```\w*\n(?P<content>.*?)^```"
    r"|```console\n(?P<console>.*?)^```",
    re.DOTALL | re.MULTILINE,
)
ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
VARYING = rf"{ID}|(?<=rollback-)[0-9a-f]{{8}}|\d{{4}}-\d\d-\d\dT[\d:]{{8}}Z|sandbox-[0-9a-f]{{48}}"
# Git commits on a machine where nobody has set it up, and ignores the set-up of one who has.
GIT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Reader",
    "GIT_AUTHOR_EMAIL": "reader@example.com",
    "GIT_COMMITTER_NAME": "Reader",
    "GIT_COMMITTER_EMAIL": "reader@example.com",
}


class Shell:
    """Keeps its folder and variables from one command to the next."""

    def __init__(self, folder):
        self.folder = folder
        self.variables = ""
        self.ids = {}

    def run(self, command):
        for shown, real in self.ids.items():
            command = command.replace(shown[:8], real[:8])
        if command.startswith(("export ", "unset ")):
            self.variables += f"{command}\n"
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        script = f'{self.variables}exec 3>&2 2>&1\n{command}\nprintf %s "$PWD" >&3'
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=self.folder,
            env=os.environ
            | GIT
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
            before = path.read_text("utf-8") + "\n" if step["verb"] == "append" else ""
            path.write_text(before + step["content"], "utf-8")
        return step[0]

    text = page.read_text("utf-8")
    real = STEP.sub(taken, text)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        page.write_text(real, "utf-8")
    else:
        assert real == text


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def links_of(page):
    """Each relative link, with the file and the anchor that it leads to."""
    text = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


@functools.cache
def anchors_of(page):
    """The anchors that GitHub gives the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_and_anchor_leads_somewhere(page):
    broken = [
        link
        for link, file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme, *others = MANUAL
    linked = {file for _, file, _ in links_of(readme)}
    assert [page for page in others if page.resolve() not in linked] == []
