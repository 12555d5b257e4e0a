"""`bicepvm lsp` beside Bicep's language server."""

import json
import statistics
import subprocess
import sys

from tests.benchmarks import lsp_latency, peer
from tests.benchmarks.measuring import BICEPVM, print_table

RUNS = 3
EDITS = (100, 1_000, 5_000)
TIMES = {
    "First diagnostics": "first_diagnostics_ms",
    "Edit": "edit_median_ms",
    "Wide edit": "wide_edit_median_ms",
    "Broken edit": "broken_edit_median_ms",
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


def _memory_row(path):
    client = lsp_latency.Client([*BICEPVM, "lsp"], timeout=60)
    try:
        document = lsp_latency.Document(client, path)
        lsp_latency.initialize(client, path.resolve().parent)
        document.open()
        peaks = []
        for count in range(1, EDITS[-1] + 1):
            document.toggle()
            if count in EDITS:
                peaks.append(f"{client.usage()[1]:.1f}")
        return [path.stem, *peaks]
    finally:
        client.process.kill()
        client.process.wait()


def measure(workloads):
    print_table(
        "bicepvm lsp / Bicep's language server, in milliseconds",
        ["Template", *TIMES, "Peak MiB"],
        [_row(workloads / f"{name}.bicep") for name in ("medium", "large", "max")],
    )
    print_table(
        "bicepvm lsp, peak MiB so far",
        ["Template", *(f"{count:,} edits" for count in EDITS)],
        [_memory_row(workloads / "small.bicep")],
    )
