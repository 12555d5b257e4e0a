"""The manual's Python example runs as it is written, but for the port."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_the_sdk_deploys_to_a_state_file_that_the_commands_share(cli, folder, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    page = (ROOT / "docs" / "arm-server.md").read_text(encoding="utf-8")
    [example] = re.findall(r"(?s)```python\n(.*?)```", page)
    state = ("--state", str(folder / "azure.db"))
    command = [sys.executable, "-m", "bicepvm", "arm", "serve", "--port", "0", *state]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            script, replaced = re.subn(r"http://127\.0\.0\.1:8471", url, example)
            assert replaced == 1
            shown = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
        finally:
            server.terminate()
    assert re.fullmatch(r"https://logs\w{13}\.blob\.core\.windows\.net/\n", shown)
    ran = cli("arm", "whatif", ROOT / "docs/examples/arm/archive.json", "-g", "logs", *state)
    assert "No changes: 3 unchanged" in ran.out
