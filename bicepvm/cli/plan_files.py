"""Where saved plans lie: in one file, or in a folder with a file for each environment."""

import os
from urllib.parse import quote, unquote

from bicepvm.cli.user_files import read_start, write_whole
from bicepvm.deploy.plans.file_format import FORMAT, encode, read_plan
from bicepvm.deploy.plans.plan import Plan
from bicepvm.diagnostics.diagnostic import InputError

# By environment. The plan of a single file is under None, as it is for whichever tenant is named.
Plans = dict[str | None, Plan]

_SUFFIX = ".plan.json"


def read_plans(path: str | None, *, is_for_several: bool) -> Plans:
    if path is None:
        return {}
    if not os.path.isdir(path):
        if is_for_several:
            raise InputError(
                f"{path} is no folder. For several environments, name the one from whatif --out."
            )
        return {None: read_plan(path)}
    try:
        names = sorted(each for each in os.listdir(path) if each.endswith(_SUFFIX))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if not names:
        raise InputError(
            f"{path} is a folder without plans. Save some with whatif --all-envs --out."
        )
    return {unquote(n.removesuffix(_SUFFIX)): read_plan(os.path.join(path, n)) for n in names}


def plan_for(environment: str, plans: Plans, folder: str) -> Plan:
    plan = plans.get(None) or plans.get(environment)
    if plan is None:
        raise InputError(
            f"{folder} has no plan for the environment '{environment}'. Plan again with whatif "
            "--out, or leave that environment out."
        )
    return plan


def plan_path(out: str, environment: str, *, is_for_several: bool) -> str:
    """Where `--out` puts an environment's plan. Raises `InputError` if that would cost a file."""
    path = out
    if is_for_several or (environment and (os.path.isdir(out) or out.endswith(("/", os.sep)))):
        if os.path.exists(out) and not os.path.isdir(out):
            raise InputError(f"{out} is a file. For several environments, give --out a folder.")
        path = os.path.join(out, quote(environment, safe="") + _SUFFIX)
    if os.path.exists(path):
        if not os.path.isfile(path):
            raise InputError(f"{path} is not a regular file. Give --out a file's name.")
        head = read_start(path, 100)
        if head and f'"{FORMAT}"'.encode() not in head:
            raise InputError(
                f"{path} is not a plan, so it is not replaced. Give --out another name."
            )
    return path


def save_plan(plan: Plan, path: str, out: str) -> None:
    if path != out:
        try:
            os.makedirs(out, exist_ok=True)
        except OSError as error:
            raise InputError(f"The folder {out} cannot be made: {error.strerror}.") from None
    write_whole(path, encode(plan), is_private=True)
