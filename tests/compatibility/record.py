"""Has a release write the files that later versions must open.

    python -m tests.compatibility.record PATH/TO/bicepvm tests/compatibility/VERSION

The folder's `project/` is the input. `stored/` gets what the release wrote, and `shown.json`
what it printed when it read that again. The data of a past release is never recorded again.
"""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

PASSWORD = "not-a-real-password"
WITH_PASSWORD = "--param-env password=PASSWORD"
ARM = "-g logs --state azure.db"
PLANS = {
    "plain": "listener.bicep -p port=7514",
    "drawn": "drawn.bicep",
    "secrets": f"secrets.bicep {WITH_PASSWORD}",
    "suspicious": "suspicious.bicep",
    "only": f"estate.bicep -p site=branch --only hubs[1] --only secret {WITH_PASSWORD}",
    "exclude": f"estate.bicep --exclude parse --name partial {WITH_PASSWORD}",
}


@contextlib.contextmanager
def serving(program, *arguments):
    """Runs an emulator on a free port of the loopback address, and gives its URL."""
    command = [*program, *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def get(url):
    return httpx.get(url, trust_env=False).raise_for_status().json()


def record(program):
    """Writes into the current folder, and returns what the reading commands print."""

    def run(command, code=0):
        done = subprocess.run([program, *command.split()], capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    def read(command):
        return json.loads(run(f"{command} --format json"))

    def history(tenant):
        listed = read(f"deployments list {tenant}")
        ids = [each["id"] for each in listed["deployments"]]
        return {"list": listed, "show": {i: read(f"deployments show {i} {tenant}") for i in ids}}

    os.environ["PASSWORD"] = PASSWORD
    run(f"deploy estate.bicep --env lab {WITH_PASSWORD} --yes")
    run("deploy listener.bicep --env lab -p port=514 --yes", code=1)
    for addition in ("agents laptop", "providers keys", "available-packs dns", "commits parse"):
        run(f"sandbox add {addition} --sandbox sandbox.db")
    run("sandbox add gitops-locks parse --sandbox sandbox.db")
    for name, arguments in PLANS.items():
        run(f"whatif {arguments} --env lab --out {name}.plan.json")
    run(f"arm deploy archive.json {ARM}")
    run(f"arm deploy database.json {ARM} {WITH_PASSWORD}")
    with serving([program], "arm", "serve", "--state", "azure.db") as arm_url:
        (subscription,) = get(f"{arm_url}/subscriptions")["value"]
        group = f"{subscription['id']}/resourceGroups/logs"
        deployments = f"{group}/providers/Microsoft.Resources/deployments"
        paths = [f"{group}/resources", deployments, f"{deployments}/archive/operations"]
        arm = {path: get(arm_url + path) for path in paths}
    token = run("sandbox token --sandbox emulator.db").strip()
    os.environ["BICEPVM_TOKEN"] = token
    with serving([program], "serve", "--sandbox", "emulator.db") as url:
        run(f"deploy drawn.bicep -p site=lab --url {url} --yes")
        run(f"deploy listener.bicep -p site=lab --url {url} --yes", code=1)
        remote_history = history(f"--url {url}")
        run(f"whatif drawn.bicep -p site=lab --url {url} --out remote.json")
    tenant_id = json.loads(Path("remote.json").read_bytes())["tenant_id"]
    (history_file,) = Path(".bicepvm").glob("history-*.db")
    shutil.copy(history_file, "history.db")
    return {
        "sandbox": read("sandbox list --sandbox sandbox.db"),
        "history": history("--env lab"),
        "remote": {"url": url, "token": token, "tenant id": tenant_id, "file": history_file.name},
        "remote history": remote_history,
        "arm": arm,
    }


def main(program, release):
    with tempfile.TemporaryDirectory() as work:
        shutil.copytree(release / "project", work, dirs_exist_ok=True)
        with contextlib.chdir(work):
            shown = record(program)
        (release / "stored").mkdir()
        for path in [*Path(work).glob("*.db"), *Path(work).glob("*.plan.json")]:
            shutil.copyfile(path, release / "stored" / path.name)
    (release / "shown.json").write_text(json.dumps(shown, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), Path(sys.argv[2]))
