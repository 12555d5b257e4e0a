"""Runs the benchmarks that are named, or all of them, and prints a Markdown table for each."""

import compileall
import os
import platform
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

from tests.benchmarks.measuring import ROOT, WORK

BENCHMARKS = (
    "checking",
    "editing",
    "deploying",
    "scaling",
    "projects",
    "meaning",
    "running",
    "testing",
    "remote",
    "arm",
    "limits",
    "release",
)


def _measure(name, workloads):
    import_module(f"tests.benchmarks.{name}").measure(workloads)


def main():
    chosen = sys.argv[1:] or BENCHMARKS
    if unknown := set(chosen) - set(BENCHMARKS):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}.")
    workloads = WORK / "workloads"
    # In a process of its own, as a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, "-m", "tests.benchmarks.workloads", workloads], check=True)
    # An installed package has its bytecode, even where the interpreter is told to write none.
    for package in ("bicepvm", "server"):
        compileall.compile_dir(ROOT / package, quiet=1)
    print(
        f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores, "
        f"load average {os.getloadavg()[0]:.1f}"
    )
    sys.stdout.flush()
    for name in chosen:
        # Likewise, or what one benchmark allocates would count in the next one's figures.
        with ProcessPoolExecutor(max_workers=1) as process:
            process.submit(_measure, name, workloads).result()


if __name__ == "__main__":
    main()
