"""Predicts what a plan would change. Only what the template sets is compared."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest
from typing import NamedTuple

from bicepvm.arm import shapes
from bicepvm.arm.deploy.plan import Plan
from bicepvm.arm.deploy.run import Deployed
from bicepvm.arm.errors import ArmError, Json
from bicepvm.arm.ids import Address
from bicepvm.arm.storage.provider import as_written, location_key
from bicepvm.arm.storage.state import key_of
from bicepvm.arm.template.documents import Usage
from bicepvm.arm.template.resources import Resource
from bicepvm.deploy.diff import Sameness, delta_of
from bicepvm.deploy.reports import ChangeKind, DeltaKind
from bicepvm.model import types
from bicepvm.model.paths import Path
from bicepvm.model.plain import to_plain
from bicepvm.model.values import (
    HIDDEN,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    first_unknown,
)

# Azure's names for what happens to a resource, and to one of its properties.
_CHANGE_TYPES = {
    ChangeKind.CREATE: "Create",
    ChangeKind.MODIFY: "Modify",
    ChangeKind.NO_CHANGE: "NoChange",
    ChangeKind.UNKNOWN: "Unsupported",
}
_DELTA_TYPES = {DeltaKind.ADD: "Create", DeltaKind.REMOVE: "Delete", DeltaKind.CHANGE: "Modify"}


class Difference(NamedTuple):
    path: Path
    old: Value
    new: Value


@dataclass
class Prediction:
    """What deploying would do to one resource."""

    resource: Resource
    change: ChangeKind
    before: Object | None = None
    after: Object | None = None
    # What the template sets.
    written: Object | None = None
    differences: list[Difference] = field(default_factory=list)
    reason: str = ""


class _Predicted:
    """The resources as they will be, as far as that can be known."""

    def __init__(self, deployed: Deployed) -> None:
        self._deployed = deployed
        self.planned: dict[str, Prediction] = {}

    def get(self, address: Address) -> Object | Unknown:
        planned, name = self.planned.get(key_of(address.id)), f"'{address.label}'"
        if planned and planned.before and planned.after:
            return planned.after
        if planned:
            return Unknown(types.OBJECT, f"it reads {name}, which is not deployed yet")
        try:
            return self._deployed.get(address)
        except ArmError:
            return Unknown(types.OBJECT, f"it reads {name}, which does not exist")

    def action(self, address: Address, name: str) -> Value:
        found = self.get(address.root)
        return found if isinstance(found, Unknown) else self._deployed.action(address, name)


def predict(plan: Plan) -> list[Prediction]:
    plan.renew_budget()
    world, usage = _Predicted(Deployed(plan)), Usage()
    for resource in plan.written:
        world.planned[key_of(resource.locate().id)] = _predict(plan, resource, world, usage)
    return list(world.planned.values())


def _predict(plan: Plan, resource: Resource, world: _Predicted, usage: Usage) -> Prediction:
    if resource.is_deployment:
        reason = "The changes of a nested deployment are not predicted."
        return Prediction(resource, ChangeKind.UNKNOWN, reason=reason)
    if resource.declaration.is_create_only:
        kept = plan.preparation.provider.find(resource.locate())
        if kept is not None:
            reason = "It exists, and is deployed only if it does not."
            return Prediction(resource, ChangeKind.NO_CHANGE, kept, kept, reason=reason)
    try:
        body = plan.body(resource, plan.references(world), usage)
        if unknown := first_unknown(body):
            reason = f"It cannot be evaluated before the deployment: {unknown.cause}."
            return Prediction(resource, ChangeKind.UNKNOWN, reason=reason)
        address = resource.locate()
        before = plan.preparation.provider.find(address)
        written = as_written(address, body, before)
    except ArmError as error:
        return Prediction(resource, ChangeKind.UNKNOWN, reason=error.placed_problem)
    if before is None:
        return Prediction(resource, ChangeKind.CREATE, None, written, written)
    found = list(differences(before, written))
    after = shapes.as_object(_applied(before, written), ())
    change = ChangeKind.MODIFY if found else ChangeKind.NO_CHANGE
    return Prediction(resource, change, before, after, written, found)


def differences(
    old: Value, new: Value, path: Path = (), *, is_whole: bool = False
) -> Iterator[Difference]:
    """The values that differ.

    `is_whole`: what only `old` has counts too, as it always does in an array.
    """
    if isinstance(old, Object) and isinstance(new, Object):
        dropped = [key for key in old.entries if is_whole and new.spelling(key) is None]
        for key in (*new.entries, *dropped):
            yield from differences(old.get(key), new.get(key), (*path, key), is_whole=is_whole)
    elif isinstance(old, Array) and isinstance(new, Array) and not _has_surplus_null(old, new):
        for index, pair in enumerate(zip_longest(old.items, new.items)):
            yield from differences(*pair, (*path, index), is_whole=True)
    elif not Sameness().is_same(old, new) and not _is_same_location(old, new, path):
        yield Difference(path, old, new)


def _is_same_location(old: Value, new: Value, path: Path) -> bool:
    """Whether they name one region, as 'East US' and 'eastus' do, at a resource's location."""
    is_location = len(path) == 1 and str(path[0]).lower() == "location"
    are_texts = isinstance(old, str) and isinstance(new, str)
    return is_location and are_texts and location_key(old) == location_key(new)


def _has_surplus_null(one: Array, other: Array) -> bool:
    """Whether the longer has a null past the end of the other, which would read as absent."""
    return None in (*one.items[len(other.items) :], *other.items[len(one.items) :])


def _applied(old: Value, new: Value) -> Value:
    if not isinstance(old, Object) or not isinstance(new, Object):
        return new
    return shapes.updated(
        old, {key: _applied(old.get(key), each) for key, each in new.entries.items()}
    )


def _hidden_like(value: Value, other: Value) -> Value:
    """The value, hidden where the other side has a secret: it is or was one too."""
    if isinstance(other, Secret):
        return conceal(value)
    if not isinstance(other, Array | Object) or not other.marks & HIDDEN:
        return value
    if isinstance(value, Object) and isinstance(other, Object):
        return Object({k: _hidden_like(each, other.get(k)) for k, each in value.entries.items()})
    if isinstance(value, Array) and isinstance(other, Array):
        hidden = list(map(_hidden_like, value.items, other.items))
        return Array([*hidden, *value.items[len(hidden) :]])
    return conceal(value)


def change_json(prediction: Prediction, *, ids_only: bool) -> Json:
    resource, before, after = prediction.resource, prediction.before, prediction.after
    change: Json = {
        "resourceId": resource.locate().id,
        "changeType": _CHANGE_TYPES[prediction.change],
    }
    if resource.symbol:
        change["symbolicName"] = resource.symbol
    if prediction.change is ChangeKind.UNKNOWN:
        change["unsupportedReason"] = prediction.reason
    if not ids_only:
        sides = {"before": _hidden_like(before, after), "after": _hidden_like(after, before)}
        change |= {key: to_plain(each) for key, each in sides.items() if each is not None}
        if before:
            change["delta"] = _delta_json(prediction.differences)
    return change


def _delta_json(found: list[Difference]) -> list[Json]:
    """The differences as Azure reports them.

    Paths are dotted up to an array, whose changes are its `children`, each under its index.
    """
    entries: list[Json] = []
    groups: dict[Path, list[Difference]] = {}
    for each in found:
        end = len(list(takewhile(lambda step: isinstance(step, str), each.path))) or 1
        groups.setdefault(each.path[:end], []).append(each._replace(path=each.path[end:]))
    for path, members in groups.items():
        entry: Json = {"path": ".".join(map(str, path))}
        rest, old, new = members[0]
        if rest:
            kind = "Array" if isinstance(rest[0], int) else "Modify"
            entry |= {"propertyChangeType": kind, "children": _delta_json(members)}
        else:
            delta = delta_of(old, new, "")
            kind = _DELTA_TYPES[delta.kind]
            entry |= {"propertyChangeType": kind, "before": delta.before, "after": delta.after}
        entries.append(entry)
    return entries
