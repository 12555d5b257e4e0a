"""A what-if of 800 resources over a slow network, and many clients on one emulator."""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, closing

from bicepvm.api.http import Http
from bicepvm.api.rest_tenant import RestTenant
from bicepvm.api.transport import Connection
from bicepvm.catalog.resource_types import DEVICES, TARGETS
from bicepvm.catalog.settings import BUILT_IN
from bicepvm.deploy.tenant import Address, Write
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.model.values import Object
from tests.api.stand_in import StandIn
from tests.api.test_faults import groups
from tests.benchmarks.measuring import (
    BICEPVM,
    ROOT,
    RUNS,
    WORK,
    print_table,
    run_once,
    side_by_side,
)
from tests.emulator.process import Emulator

RESOURCES, DELAY = 800, 0.05
CLIENTS, WRITES = 20, 10
TENANTS = 20


def _slow_whatif(emulator, template):
    os.environ["BICEPVM_TOKEN"] = emulator.token()
    with StandIn(emulator.url, delay=DELAY) as wire:
        [cost] = side_by_side([*BICEPVM, "whatif", template, "--url", wire.url])
        requests = len(wire.requests) // (RUNS + 1)
    print_table(
        f"bicepvm whatif of {RESOURCES} resources, {DELAY * 1000:.0f} ms added to each request",
        ["Requests", "Seconds, whole process", "Goal"],
        [[str(requests), f"{cost.seconds:.2f}", f"{RESOURCES * DELAY / 20:.2f}"]],
    )


def _many_tenants(folder):
    """One emulator stands for every tenant, and competes with the client for this machine."""
    project = shutil.copytree(ROOT / "tests" / "five_tenants", folder / "tenants")
    os.environ["ACME_SENTINEL_SECRET"] = "benchmark"
    with chdir(project), Emulator(project / "served.db") as emulator:
        served = ["--sandbox", emulator.sandbox]
        run_once([*BICEPVM, "sandbox", "add", "directors", "acme-dir", *served])
        run_once([*BICEPVM, "deploy", "tenants/acme.bicepparam", "--yes", *served])
        os.environ["BICEPVM_TOKEN"] = emulator.token()
        with StandIn(emulator.url, delay=DELAY) as wire:
            table = f'url = "{wire.url}"\ntoken-variable = "BICEPVM_TOKEN"\n'
            table += 'params = ["tenants/acme.bicepparam"]\n'
            config = "".join(f"[env.t{n}]\n{table}" for n in range(TENANTS))
            (project / "bicepvm.toml").write_text(config)
            whatif = [*BICEPVM, "whatif", "main.bicep"]
            one, every = side_by_side([*whatif, "--env", "t0"], [*whatif, "--all-envs"])
    print_table(
        f"bicepvm whatif of 1 / {TENANTS} tenants, {DELAY * 1000:.0f} ms added to each request",
        ["Seconds", "Ratio"],
        [[f"{one.seconds:.2f} / {every.seconds:.2f}", f"{every.seconds / one.seconds:.1f}×"]],
    )


def _deploy_groups(folder, pairs):
    """Seconds to deploy datasets and profiles, each of which may change those of the other type."""
    template = folder / f"groups-{pairs}.bicep"
    template.write_text("".join(groups(n) for n in range(pairs)))
    with Emulator(folder / f"groups-{pairs}.db") as emulator:
        os.environ["BICEPVM_TOKEN"] = emulator.token()
        with chdir(folder):
            return run_once([*BICEPVM, "deploy", template, "--url", emulator.url, "--yes"]).seconds


def _growth(folder):
    few, many = (_deploy_groups(folder, pairs) for pairs in (RESOURCES // 20, RESOURCES // 2))
    print_table(
        f"bicepvm deploy of {RESOURCES // 10} / {RESOURCES} datasets and profiles over HTTP",
        ["Seconds", "Growth"],
        [[f"{few:.2f} / {many:.2f}", f"{many / few:.1f}×"]],
    )


def _errors_of_client(number, connection):
    """A retry counts as one, since it would hide it."""
    errors = []
    with closing(Http(connection, sleep=errors.append)) as http:
        tenant = RestTenant(http, BUILT_IN)
        try:
            tenant.prefetch([DEVICES, TARGETS])
            tenant.find_all(DEVICES)
            addresses = [Address(TARGETS, f"client{number}-{n}") for n in range(WRITES)]
            for address in addresses:
                tenant.write(Write(address, Object({"type": "azblob"}), None))
            tenant.prefetch([TARGETS])
            errors += [each for each in addresses if tenant.find(each) is None]
        except BicepvmError as error:
            errors.append(error)
    return len(errors)


def _crowd(emulator):
    connections = [Connection(url=emulator.url, token=emulator.token()) for _ in range(CLIENTS)]
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        errors = sum(pool.map(_errors_of_client, range(CLIENTS), connections))
    print_table(
        f"Clients at once, each listing 750 resources and writing {WRITES}",
        ["Clients", "Errors", "Seconds"],
        [[str(CLIENTS), str(errors), f"{time.perf_counter() - started:.2f}"]],
    )


def measure(workloads):
    template, folder = workloads / "loop800.bicep", WORK / "remote"
    shutil.rmtree(folder, ignore_errors=True)
    sandbox = folder / "served.db"
    deploy = [*BICEPVM, "deploy", template, "--yes", "--sandbox", sandbox]
    subprocess.run(deploy, check=True, stdout=subprocess.DEVNULL)
    with Emulator(sandbox) as emulator:
        _slow_whatif(emulator, template)
        _crowd(emulator)
    _growth(folder)
    _many_tenants(folder)
