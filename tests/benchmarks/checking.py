"""`bicepvm check` beside `bicep lint`."""

from tests.benchmarks import peer
from tests.benchmarks.measuring import BICEPVM, print_table, side_by_side


def _row(path):
    ours, theirs = side_by_side(
        [*BICEPVM, "check", path], [*peer.program("bicep.dll"), "lint", path, "--no-restore"]
    )
    return [
        path.stem,
        f"{len(path.read_text().splitlines()):,}",
        f"{ours.seconds:.2f} / {theirs.seconds:.2f}",
        f"{theirs.seconds / ours.seconds:.1f}×",
        f"{ours.mebibytes:.0f} / {theirs.mebibytes:.0f}",
        f"{ours.mebibytes / theirs.mebibytes:.0%}",
    ]


def measure(workloads):
    names = ("small", "medium", "large", "max", "loop800")
    print_table(
        "bicepvm check / bicep lint, whole process",
        ["Template", "Lines", "Seconds", "Faster", "Peak MiB", "Memory"],
        [_row(workloads / f"{name}.bicep") for name in names],
    )
