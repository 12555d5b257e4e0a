"""Findings as the terminal shows them, and what their fixes write."""

import difflib
import re
from pathlib import Path

import pytest

from tests.server.editor import started

INPUTS = Path(__file__).parent / "inputs"
GROUPS = sorted(path.stem for path in INPUTS.glob("*.txt"))


def templates(group):
    """The name and text of each template in an input file, where `=== name` begins one."""
    text = (INPUTS / f"{group}.txt").read_text(encoding="utf-8")
    parts = re.split(r"^=== (.*)\n", text, flags=re.MULTILINE)
    for name, template in zip(parts[1::2], parts[2::2], strict=True):
        yield name, template.rstrip("\n") + "\n"


def changed_lines(before, after):
    diff = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0, lineterm="")
    return "".join(f"{line}\n" for line in list(diff)[2:])


@pytest.mark.parametrize("group", GROUPS)
def test_findings(group, cli, write, snapshot):
    shown = ""
    for name, text in templates(group):
        ran = cli("check", "--info", write(text))
        shown += f"=== {name} (exit code {ran.code})\n{ran.out}{ran.err}\n"
    snapshot(f"{group}.findings.txt", shown)


@pytest.mark.parametrize("group", GROUPS)
def test_what_check_fix_writes(group, cli, write, folder, snapshot):
    shown = ""
    for name, text in templates(group):
        cli("check", "--info", "--fix", write(text))
        fixed = (folder / "main.bicep").read_text(encoding="utf-8")
        if fixed != text:
            shown += f"=== {name}\n{changed_lines(text, fixed)}\n"
    snapshot(f"{group}.fixed.txt", shown)


@pytest.mark.parametrize("group", GROUPS)
async def test_quick_fixes(group, tmp_path, snapshot):
    shown = ""
    async with started(tmp_path / "cache") as editor:
        for number, (name, text) in enumerate(templates(group)):
            uri = editor.open(tmp_path / f"{number}.bicep", text)
            await editor.problems(uri)
            asked = {
                "range": editor.range(uri),
                "context": {"diagnostics": [], "only": ["quickfix"]},
            }
            for action in await editor.ask("codeAction", uri, **asked) or ():
                fixed = editor.applied(uri, action.edit.changes[uri])
                preferred = " (preferred)" if action.is_preferred else ""
                shown += f"=== {name}: {action.title}{preferred}\n{changed_lines(text, fixed)}\n"
            editor.close(uri)
    snapshot(f"{group}.quick-fixes.txt", shown)
