"""The hooks as pre-commit installs them from the last commit. This needs a package index."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.systems import needs_git

ROOT = Path(__file__).parent.parent
TEMPLATE = """param site string

resource flow 'VirtualMetric/pipelines@2026-09-27' = {
  name: site
}
"""

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a Git checkout")


@needs_git
def test_a_bad_commit_is_stopped_and_a_good_one_is_not(tmp_path):
    repository = tmp_path / "repository"
    (repository / "azure").mkdir(parents=True)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment["PRE_COMMIT_HOME"] = str(tmp_path / "cache")

    def run(*command):
        return subprocess.run(
            command, cwd=repository, env=environment, capture_output=True, text=True
        )

    def try_hooks(files):
        for name, text in files.items():
            (repository / name).write_text(text)
        run("git", "add", ".")
        return run(sys.executable, "-m", "pre_commit", "try-repo", ROOT.resolve().as_uri())

    run("git", "init")
    good = try_hooks(
        {
            "bicepvm.toml": 'exclude = ["azure/"]\n',
            "azure/main.bicep": "module   network 'network.bicep' = {}\n",
            "main.bicep": TEMPLATE,
            "main.test.bicep": "test prod 'prod.bicepparam' = {}\n",
            "prod.bicepparam": "using 'main.bicep'\n\nparam site = 'east'\n",
        }
    )
    assert (good.returncode, good.stdout.count("Passed")) == (0, 3), good.stdout + good.stderr
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Add")

    # Fine by itself, but for its spacing. The parameter file is not part of this commit.
    changed = TEMPLATE.replace("name: site", "name: toUpper(site)")
    bad = try_hooks({"main.bicep": changed.replace("param site", "param   site")})
    assert (bad.returncode, bad.stdout.count("Failed")) == (1, 3), bad.stdout + bad.stderr
    assert "VM040: With the values in prod.bicepparam" in bad.stdout
    assert (repository / "main.bicep").read_text() == changed
