"""Compares what users read with a file in `expected/`.

To accept a change, run `UPDATE_SNAPSHOTS=1 pytest tests/snapshots`, and read `git diff`.
"""

import difflib
import os
from pathlib import Path

import pytest

EXPECTED = Path(__file__).parent / "expected"


@pytest.fixture
def snapshot():
    def snapshot(name, text):
        path = EXPECTED / name
        if os.environ.get("UPDATE_SNAPSHOTS") == "1":
            path.write_text(text, encoding="utf-8", newline="\n")
        expected = path.read_text(encoding="utf-8")
        if text != expected:
            lines = expected.splitlines(keepends=True), text.splitlines(keepends=True)
            diff = "".join(difflib.unified_diff(*lines, name, "now"))
            advice = "If this is meant, run: UPDATE_SNAPSHOTS=1 pytest tests/snapshots"
            pytest.fail(f"{diff}\n{advice}", pytrace=False)

    return snapshot


@pytest.fixture(autouse=True)
def plain_output(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("FORCE_COLOR", "CLICOLOR_FORCE", "GITHUB_ACTIONS", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)
