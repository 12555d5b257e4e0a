"""Microsoft's Bicep, from conda-forge. BICEP_PREFIX names an environment that has it already."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from tests.benchmarks.measuring import WORK

# This release needs .NET 8, and fails on 10.
PACKAGES = ["bicep=0.29.47", "dotnet=8"]


@cache
def _prefix():
    prefix = Path(os.environ.get("BICEP_PREFIX", WORK / "bicep"))
    if not (prefix / "libexec/bicep/bicep.dll").exists():
        installer = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        if installer is None:
            sys.exit("The benchmark installs Bicep with micromamba or conda. Install either.")
        create = [installer, "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", *PACKAGES]
        subprocess.run(create, check=True)
    os.environ.update(DOTNET_ROOT=str(prefix / "lib/dotnet"), DOTNET_CLI_TELEMETRY_OPTOUT="1")
    return prefix


def program(assembly):
    return [_prefix() / "lib/dotnet/dotnet", "exec", _prefix() / "libexec/bicep" / assembly]
