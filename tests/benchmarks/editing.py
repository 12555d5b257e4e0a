"""`bicepvm lsp` beside Bicep's language server."""

import json
import statistics
import subprocess
import sys

from tests.benchmarks import lsp_latency, peer
from tests.benchmarks.measuring import BICEPVM, print_table

RUNS = 3
TIMES = {
    "First diagnostics": "first_diagnostics_ms",
    "Edit": "edit_median_ms",
    "Completion": "completion_median_ms",
    "Hover": "hover_median_ms",
}


def _session(path, server):
    command = [sys.executable, lsp_latency.__file__, path, "--", *server]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def _row(path):
    servers = [*BICEPVM, "lsp"], peer.program("Bicep.LangServer.dll")
    # They take turns, so that load on the machine hits both alike.
    rounds = [[_session(path, each) for each in servers] for _ in range(RUNS)]

    def medians(key):
        return [statistics.median(run[key] for run in runs) for runs in zip(*rounds, strict=True)]

    times = [f"{a:,.0f} / {b:,.0f} ({b / a:.1f}×)" for a, b in map(medians, TIMES.values())]
    ours, theirs = medians("peak_rss_mib")
    return [path.stem, *times, f"{ours} / {theirs} ({ours / theirs:.0%})"]


def measure(workloads):
    print_table(
        "bicepvm lsp / Bicep's language server, in milliseconds",
        ["Template", *TIMES, "Peak MiB"],
        [_row(workloads / f"{name}.bicep") for name in ("medium", "large", "max")],
    )
