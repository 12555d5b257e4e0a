"""A what-if of 800 resources beside `check` of the same file, in tenants of three sizes."""

import shutil
import subprocess

from tests.benchmarks.measuring import BICEPVM, WORK, print_table, side_by_side

OTHER_ESTATES = 9


def _deploy(template, sandbox, prefix):
    command = [
        *BICEPVM,
        "deploy",
        template,
        "--yes",
        "--sandbox",
        sandbox,
        "-p",
        f"prefix={prefix}",
    ]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def measure(workloads):
    template, folder = workloads / "loop800.bicep", WORK / "sandboxes"
    shutil.rmtree(folder, ignore_errors=True)
    sandboxes = {size: folder / f"{size}.db" for size in (0, 800, 8000)}
    _deploy(template, sandboxes[800], "loop")
    shutil.copy(sandboxes[800], sandboxes[8000])
    for number in range(OTHER_ESTATES):
        _deploy(template, sandboxes[8000], f"other{number}")
    bound = [template, "-p", "prefix=loop"]
    check, *whatifs = side_by_side(
        [*BICEPVM, "check", *bound],
        *([*BICEPVM, "whatif", *bound, "--sandbox", path] for path in sandboxes.values()),
    )
    print_table(
        "bicepvm whatif / check of 800 resources, whole process",
        ["Resources in the tenant", "Seconds", "Times check"],
        [
            [
                f"{size:,}",
                f"{cost.seconds:.2f} / {check.seconds:.2f}",
                f"{cost.seconds / check.seconds:.2f}",
            ]
            for size, cost in zip(sandboxes, whatifs, strict=True)
        ],
    )
