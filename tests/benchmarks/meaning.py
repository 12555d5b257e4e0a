"""Whether random projects deploy as Bicep's own compilation of them does, through `bicepvm arm`."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.benchmarks import peer
from tests.benchmarks.measuring import BICEPVM, WORK, print_table
from tests.build.random_projects import random_project

PROJECTS = 60


def _run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"In {folder}, {command[-5:]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def _meaning(folder, *command):
    """Each target's name and description, and the outputs."""
    whatif = json.loads(_run(folder, *BICEPVM, *command, "--format", "json"))
    return whatif


def measure(workloads):
    pass
