"""Whether random projects deploy as Bicep's own compilation of them does, through `bicepvm arm`."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import bicepvm
from tests.benchmarks import peer
from tests.benchmarks.measuring import BICEPVM, WORK, print_table
from tests.build.random_projects import random_project

PROJECTS = 60


def _run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"In {folder}, {command[-5:]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _by_bicep(folder):
    """The outputs, and each target's description by its name."""
    _run(folder, *peer.program("bicep.dll"), "build", "main.bicep", "--no-restore")
    deploy = ["arm", "deploy", "main.json", "-g", "g", "--state", "arm.db", "--format", "json"]
    outputs = json.loads(_run(folder, *BICEPVM, *deploy))["outputs"]
    with closing(sqlite3.connect(folder / "arm.db")) as state:
        rows = state.execute("SELECT document FROM resources WHERE type = 'virtualmetric/targets'")
        return outputs, _descriptions(json.loads(each) for (each,) in rows)


def _by_us(folder):
    with bicepvm.Sandbox(folder / "sandbox.db") as sandbox:
        outputs = bicepvm.deploy_file(folder / "main.bicep", tenant=sandbox).outputs
        return outputs, _descriptions(sandbox.resources())


def _descriptions(resources):
    return {each["name"]: json.loads(each["properties"]["description"]) for each in resources}


def measure(workloads):
    shutil.rmtree(WORK / "meaning", ignore_errors=True)
    resources = 0
    for seed in range(PROJECTS):
        folder = WORK / "meaning" / str(seed)
        folder.mkdir(parents=True)
        for name, text in random_project(seed).items():
            (folder / name).write_text(text)
        ours, theirs = _by_us(folder), _by_bicep(folder)
        if ours != theirs:
            sys.exit(f"{folder} differs.\nOurs: {ours}\nBicep's: {theirs}")
        resources += len(ours[1])
    rows = [[str(PROJECTS), f"{resources:,}"]]
    print_table(
        "Random projects that deploy as Bicep's build does", ["Projects", "Resources"], rows
    )
