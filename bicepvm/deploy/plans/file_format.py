"""A saved plan as JSON."""

import hashlib
import json
from typing import Any

from bicepvm import limits
from bicepvm.deploy.plans.plan import Plan, PlannedChange
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.files import why_unreadable

FORMAT = "bicepvm-plan"
FORMAT_VERSION = 1
MOST_BYTES = 64 * limits.MIB

_AGAIN = "Make a new one with: bicepvm whatif FILE --out PLAN"
_TOO_LARGE = f"larger than the {MOST_BYTES // limits.MIB} MiB that a plan may have"


def encode(plan: Plan) -> bytes:
    changes = {symbol: each._asdict() for symbol, each in plan.changes.items()}
    body = plan._asdict() | {"changes": changes}
    head = {"format": FORMAT, "version": FORMAT_VERSION, "checksum": _checksum(body)}
    data = f"{json.dumps(head | body, indent=2)}\n".encode()
    if len(data) > MOST_BYTES:
        raise InputError(f"The plan is not saved: it is {_TOO_LARGE}. Plan in parts, with --only.")
    return data


def read_plan(path: str) -> Plan:
    """Read a saved plan. Raises `InputError` for one that cannot be used."""
    try:
        with open(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"The plan {path} cannot be read: {why_unreadable(path, error)}."
        ) from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is {_TOO_LARGE}. Check the path.")
    try:
        document = json.loads(data)
        if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
            raise InputError(f"{path} is not a saved plan. {_AGAIN}")
        version = document.pop("version")
        if version > FORMAT_VERSION:
            raise InputError(
                f"The plan {path} has version {version}, and this bicepvm reads up to "
                f"{FORMAT_VERSION}. Upgrade bicepvm, or plan again with this one."
            )
        _require(version == FORMAT_VERSION and document.pop("checksum") == _checksum(document))
        return _plan_in(document)
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"The plan {path} is damaged, or was edited. {_AGAIN}") from None
    except MemoryError:
        raise InputError(
            f"The plan {path} does not fit in memory. Plan in parts, with --only."
        ) from None


def _checksum(body: dict[str, Any]) -> str:
    """A checksum against accidents. It is no signature."""
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _plan_in(body: dict[str, Any]) -> Plan:
    plan = Plan(**body)
    _require(_all_are(dict, [plan.parameters, plan.changes]))
    changes = {symbol: PlannedChange(**each) for symbol, each in body["changes"].items()}
    lists = [plan.only, plan.exclude, plan.withheld, plan.typed]
    texts = [plan.file, plan.name, plan.template, plan.tenant_id, plan.tenant]
    texts += [t for symbol, c in changes.items() for t in (symbol, c.type, c.name or "", c.change)]
    _require(_all_are(list, lists) and all(map(_are_names, [texts, *lists])))
    _require(_all_are(dict, [each.delta for each in changes.values()]))
    return plan._replace(changes=changes)


def _are_names(values: list[Any]) -> bool:
    """Whether these are strings short enough for a message to quote whole."""
    return _all_are(str, values) and max(map(len, values), default=0) <= limits.STRING_BYTES


def _all_are(kind: type, values: list[Any]) -> bool:
    return all(isinstance(each, kind) for each in values)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
