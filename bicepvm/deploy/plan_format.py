"""A saved plan as JSON."""

import json
from typing import Any

from bicepvm import limits
from bicepvm.deploy.plans import Plan, PlannedChange
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.model.budget import EvaluationError
from bicepvm.model.plain import from_plain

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
    try:
        with open(path, "rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"The plan {path} cannot be read: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is {_TOO_LARGE}. Check the path.")
    try:
        # Other large JSON can take gigabytes to parse. UTF-16 has zeros between its letters.
        is_other = len(data) > limits.MIB and FORMAT.encode() not in data.replace(b"\0", b"")
        document = None if is_other else json.loads(data)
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
    except (ValueError, TypeError, KeyError, RecursionError, EvaluationError):
        raise InputError(f"The plan {path} is damaged, or was edited. {_AGAIN}") from None


def _checksum(body: dict[str, Any]) -> str:
    """Against accidents. It is no signature."""
    import hashlib

    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _plan_in(body: dict[str, Any]) -> Plan:
    plan = Plan(**body)
    _require(_all_are(dict, [plan.parameters, plan.changes]))
    changes = {symbol: PlannedChange(**each) for symbol, each in body["changes"].items()}
    lists = [plan.only, plan.exclude, plan.withheld, plan.typed]
    texts = [plan.file, plan.name, plan.template, plan.tenant_id, plan.tenant]
    _require(_all_are(list, lists) and _all_are(str, [*texts, *(t for s in lists for t in s)]))
    _require(_all_are(dict, [each.delta for each in changes.values()]))
    for value in plan.parameters.values():
        from_plain(value)
    return plan._replace(changes=changes)


def _all_are(kind: type, values: list[Any]) -> bool:
    return all(isinstance(each, kind) for each in values)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
