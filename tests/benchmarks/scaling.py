"""What ten times the input costs in time and memory, for each command that reads a whole estate."""

import json
import shutil
import subprocess
from functools import partial

from tests.benchmarks.measuring import BICEPVM, WORK, print_table, side_by_side
from tests.benchmarks.workloads import fleet

# A site has six resources, and a template may have 800.
FEW_SITES = 12
SITES = (0, FEW_SITES, 10 * FEW_SITES)
LINES_A_SITE = 80
RUNS = 3
LOOKUP = """param text string
resource hosts 'VirtualMetric/library/lookups@2026-09-27' = {
  name: 'hosts'
  properties: { format: 'csv', text: text }
}
"""


def _changed_rows(folder, count):
    """A what-if of a lookup table in which every other row has changed."""
    template, values = folder / "lookup.bicep", folder / f"rows-{count}.json"
    options = [template, "--params", values, "--sandbox", folder / f"rows-{count}.db"]
    template.write_text(LOOKUP)
    rows = [f"10.0.{n // 256}.{n % 256},host{n}" for n in range(count + 1)]
    values.write_text(json.dumps({"text": "\n".join(rows)}))
    subprocess.run([*BICEPVM, "deploy", *options, "--yes"], check=True, stdout=subprocess.DEVNULL)
    rows[::2] = [f"{each}-old" for each in rows[::2]]
    values.write_text(json.dumps({"text": "\n".join(rows)}))
    return ["whatif", *options]


def _write_mistakes(folder):
    for sites in SITES:
        lines = (f"output o{n} string = 'a' + 'b';\n" for n in range(LINES_A_SITE * sites))
        (folder / f"mistakes-{sites}.bicep").write_text("".join(lines))


def _commands(folder, sites):
    """Each command, on a template of that many sites and a tenant that it was deployed to."""
    template, tenant = folder / f"{sites}.bicep", ["--sandbox", folder / f"{sites}.db"]
    template.write_text(fleet("scale", sites, 11000, hosts=20, processors=10))
    deploy = [*BICEPVM, "deploy", template, "--yes", *tenant]
    subprocess.run(deploy, check=True, stdout=subprocess.DEVNULL)
    return {
        "check": ["check", template],
        "fmt": ["fmt", "--check", template],
        "whatif, empty tenant": ["whatif", template, "--sandbox", folder / "empty.db"],
        "whatif, deployed": ["whatif", template, *tenant],
        "export": ["export", "--all", *tenant],
        "whatif, changed rows": _changed_rows(folder, LINES_A_SITE * sites),
        "check --fix": ["check", "--fix", folder / f"mistakes-{sites}.bicep"],
    }


def _growth(empty, few, many):
    """Also without the start-up, behind which a small input's cost would hide."""
    net = f"{(many - empty) / (few - empty):.1f}×" if few > empty else "unmeasurable"
    return [f"{many / few:.1f}×", net]


def _row(name, empty, few, many):
    return [
        name,
        f"{few.seconds:.2f} / {many.seconds:.2f}",
        *_growth(empty.seconds, few.seconds, many.seconds),
        f"{few.mebibytes:.0f} / {many.mebibytes:.0f}",
        *_growth(empty.mebibytes, few.mebibytes, many.mebibytes),
    ]


def measure(workloads):
    folder = WORK / "scaling"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    sizes = [_commands(folder, sites) for sites in SITES]
    rows = []
    for name in sizes[0]:
        commands = [[*BICEPVM, *each[name]] for each in sizes]
        # `fmt --check` exits with 1 if it would change the file.
        exit_codes = (0, 1) if name == "fmt" else (0,)
        before = partial(_write_mistakes, folder) if name == "check --fix" else None
        costs = side_by_side(*commands, runs=RUNS, exit_codes=exit_codes, before=before)
        rows.append(_row(name, *costs))
    print_table(
        f"{FEW_SITES} sites / {10 * FEW_SITES} sites, whole process",
        ["Command", "Seconds", "Growth", "Less start-up", "Peak MiB", "Growth", "Less start-up"],
        rows,
    )
