"""Runs whole processes, and reports their wall time and peak memory."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / ".bench"
BICEPVM = [sys.executable, "-m", "bicepvm"]
RUNS = 5


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def run_once(command, *, before=None, exit_codes=(0,)):
    if before:
        before()
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - started
    if process.returncode not in exit_codes:
        sys.exit(f"{' '.join(map(str, command))} exited with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024))


def side_by_side(*commands, runs=RUNS, **options):
    """The median cost of each. They take turns, so that load on the machine hits all alike."""
    rounds = [[run_once(each, **options) for each in commands] for _ in range(runs + 1)]
    return [
        Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*rounds[1:], strict=True)
    ]


def print_table(title, headings, rows):
    print(f"\n{title}\n")
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
