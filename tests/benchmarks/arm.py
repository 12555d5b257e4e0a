"""Deploying an ARM template of 800 resources against one of 80."""

import json
import shutil
import statistics
import subprocess
import time
from itertools import count

import httpx

from tests.benchmarks.measuring import BICEPVM, RUNS, WORK, print_table, side_by_side

SMALL, LARGE, GOAL = 80, 800, 12
# The first is for the start-up alone.
SIZES = (0, SMALL, LARGE)
SECONDS_BETWEEN_POLLS = 0.01
FOLDER = WORK / "arm"
ACCOUNTS = "Microsoft.Storage/storageAccounts"


def _account(name, tags, **rest):
    return {
        "type": ACCOUNTS,
        "apiVersion": "2023-05-01",
        "name": name,
        "location": "[resourceGroup().location]",
        "sku": {"name": "Standard_LRS"},
        "tags": tags,
        "properties": {"accessTier": "Cool", "minimumTlsVersion": "TLS1_2"},
        **rest,
    }


def _loop(size):
    name = "[format('logs{0}{1}', uniqueString(resourceGroup().id), copyIndex())]"
    tags = {"shard": "[string(copyIndex())]"}
    return [_account(name, tags, copy={"name": "accounts", "count": size})]


def _chain(size):
    """Each waits for the one after it, and reads it."""
    accounts = [
        _account(
            f"logs{n - 1}",
            {"next": f"[reference('logs{n}').accessTier]"},
            dependsOn=[f"[resourceId('{ACCOUNTS}', 'logs{n}')]"],
        )
        for n in range(1, size)
    ]
    return [*accounts, _account(f"logs{size - 1}", {})][:size]


def _by_command(templates, *options):
    def forget():
        shutil.rmtree(FOLDER / "state", ignore_errors=True)

    commands = []
    for size, template in zip(SIZES, templates, strict=True):
        path = FOLDER / f"{size}.json"
        path.write_text(json.dumps(template))
        commands.append([*BICEPVM, "arm", "deploy", path, "-g", "logs", *options])
    return [each.seconds for each in side_by_side(*commands, before=forget)]


def _put_and_poll(client, group, template):
    path = f"/subscriptions/bench/resourceGroups/{group}"
    client.put(path, json={"location": "eastus"}).raise_for_status()
    body = json.dumps({"properties": {"mode": "Incremental", "template": template}})
    started = time.perf_counter()
    accepted = client.put(f"{path}/providers/Microsoft.Resources/deployments/main", content=body)
    poll = accepted.raise_for_status().headers["Azure-AsyncOperation"]
    while (status := client.get(poll).json()["status"]) in ("Accepted", "Running"):
        time.sleep(SECONDS_BETWEEN_POLLS)
    assert status == "Succeeded", status
    return time.perf_counter() - started


def _over_http(templates):
    command, groups = [*BICEPVM, "arm", "serve", "--port", "0"], count()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            with httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
                rounds = [
                    [_put_and_poll(client, next(groups), each) for each in templates]
                    for _ in range(RUNS + 1)
                ]
        finally:
            server.terminate()
    return [statistics.median(each) for each in zip(*rounds[1:], strict=True)]


def measure(workloads):
    FOLDER.mkdir(parents=True, exist_ok=True)
    ways = {
        "Command, in memory": _by_command,
        "Command, with --state": lambda each: _by_command(each, "--state", FOLDER / "state/a.db"),
        "HTTP, from PUT to Succeeded": _over_http,
    }
    rows = []
    for shape, resources in (("Copy loop", _loop), ("Chain", _chain)):
        templates = [{"resources": resources(size)} for size in SIZES]
        for way, seconds_of in ways.items():
            empty, small, large = seconds_of(templates)
            # On a busy machine the noise in the start-up can exceed the work.
            net = f"{(large - empty) / (small - empty):.1f}" if small > empty else "too noisy"
            seconds = f"{empty:.3f} / {small:.3f} / {large:.3f}"
            rows.append([shape, way, seconds, f"{large / small:.1f}", net])
    print_table(
        f"bicepvm arm: deploying {LARGE} resources against {SMALL} (goal: at most {GOAL} times)",
        ["Template", "Way", f"Seconds for 0 / {SMALL} / {LARGE}", "Times", "Less start-up"],
        rows,
    )
