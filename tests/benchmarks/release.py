"""`bicepvm check` beside that of the last release, or of the commit that BASELINE names."""

import compileall
import os
import shutil
import subprocess
import sys

from tests.benchmarks.measuring import ROOT, WORK, print_table, side_by_side

RELEASE = "cf435db"


def _check(checkout, path):
    program = f"import sys; sys.path[0] = {str(checkout)!r}; import bicepvm.__main__"
    return [sys.executable, "-c", program, "check", path]


def measure(workloads):
    commit = os.environ.get("BASELINE", RELEASE)
    baseline = WORK / "baseline"
    shutil.rmtree(baseline, ignore_errors=True)
    subprocess.run(["git", "archive", "-o", WORK / "baseline.zip", commit], cwd=ROOT, check=True)
    shutil.unpack_archive(WORK / "baseline.zip", baseline)
    compileall.compile_dir(baseline / "bicepvm", quiet=1)
    rows = []
    for name in ("small", "medium", "large", "max", "loop800"):
        path = workloads / f"{name}.bicep"
        now, before = side_by_side(_check(ROOT, path), _check(baseline, path), runs=15)
        more = (now.seconds - before.seconds) * 1000
        rows.append([name, f"{now.seconds:.3f} / {before.seconds:.3f}", f"{more:+.0f}"])
    print_table(f"bicepvm check, now / at {commit}", ["Template", "Seconds", "Milliseconds"], rows)
