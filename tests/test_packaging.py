"""The built wheel, and an install from git, work in a clean virtualenv outside the checkout."""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.systems import IS_WINDOWS, needs_git

ROOT = Path(__file__).parents[1]


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def built_wheel(folder):
    pytest.importorskip("build")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("package", [built_wheel, pytest.param(git_url, marks=needs_git)])
def test_installed_package_checks_and_deploys(package, tmp_path):
    venv.create(tmp_path / "venv")
    programs, suffix = ("Scripts", ".exe") if IS_WINDOWS else ("bin", "")
    python, command = (tmp_path / "venv" / programs / f"{n}{suffix}" for n in ("python", "bicepvm"))
    run(sys.executable, "-m", "pip", "--python", python, "install", package(tmp_path / "dist"))
    shutil.copy(ROOT / "docs" / "examples" / "listener.bicep", tmp_path)

    assert "no problems" in run(command, "check", "listener.bicep", cwd=tmp_path)
    run(command, "sandbox", "add", "directors", "edge", cwd=tmp_path)
    deployed = run(command, "deploy", "listener.bicep", "--yes", "--format=json", cwd=tmp_path)
    assert [each["change"] for each in json.loads(deployed)["operations"]] == ["read", "create"]
