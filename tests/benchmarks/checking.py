"""`bicepvm check` beside `bicep lint`."""

import sys

from tests.benchmarks import peer
from tests.benchmarks.measuring import BICEPVM, Cost, print_table, run_once, side_by_side

SAMPLED_FILES = 10
PARAMETER_FILES = 50


def _lint(path):
    return [*peer.program("bicep.dll"), "lint", path, "--no-restore"]


def _row(name, files, ours, theirs):
    return [
        name,
        f"{sum(len(each.read_text().splitlines()) for each in files):,}",
        f"{ours.seconds:.3f} / {theirs.seconds:.2f}",
        f"{theirs.seconds / ours.seconds:.1f}×",
        f"{ours.mebibytes:.0f} / {theirs.mebibytes:.0f}",
        f"{ours.mebibytes / theirs.mebibytes:.0%}",
    ]


def _file_row(path):
    return _row(path.stem, [path], *side_by_side([*BICEPVM, "check", path], _lint(path)))


def _folder_row(folder):
    """Bicep takes a process for each file, so all of them would take minutes."""
    files = sorted(folder.rglob("*.bicep"))
    (ours,) = side_by_side([*BICEPVM, "check", folder])
    sample = [run_once(_lint(each)) for each in files[:SAMPLED_FILES]]
    seconds = sum(each.seconds for each in sample) * len(files) / len(sample)
    theirs = Cost(seconds, max(each.mebibytes for each in sample))
    return _row(f"{len(files)} files (Bicep extrapolated from {len(sample)})", files, ours, theirs)


def _parameter_files_row(template):
    folder = template.parent / "tenants"
    folder.mkdir(exist_ok=True)
    files = [folder / f"t{number}.bicepparam" for number in range(PARAMETER_FILES)]
    for each in files:
        each.write_text(f"using '../{template.name}'\n\nparam prefix = '{each.stem}'\n")
    one, many = side_by_side([*BICEPVM, "check", files[0]], [*BICEPVM, "check", folder])
    return [
        template.stem,
        f"{one.seconds:.3f} / {many.seconds:.3f}",
        f"{many.seconds / one.seconds:.1f}×",
    ]


def measure(workloads):
    names = ("small", "medium", "large", "max", "loop800")
    print_table(
        "bicepvm check / bicep lint, whole process",
        ["Template", "Lines", "Seconds", "Faster", "Peak MiB", "Memory"],
        [
            *(_file_row(workloads / f"{name}.bicep") for name in names),
            _folder_row(workloads / "repo"),
        ],
    )
    print_table(
        f"bicepvm check of 1 / {PARAMETER_FILES} parameter files of one template",
        ["Template", "Seconds", "Growth"],
        [_parameter_files_row(workloads / "medium.bicep")],
    )
    (floor,) = side_by_side([sys.executable, "-c", "pass"])
    print(f"\nAn empty interpreter: {floor.seconds:.3f} s, at most {floor.mebibytes:.0f} MiB.")
