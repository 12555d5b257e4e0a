"""Content Hub packs and their routes."""

from bicepvm.catalog.resource_types import PACKS
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import items_of
from bicepvm.deploy.kinds.kind import Kind, Planning
from bicepvm.deploy.reports import ChangeKind
from bicepvm.deploy.tenant import is_stored_as
from bicepvm.diagnostics import content_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import EMPTY_OBJECT, Array, Object, Unknown, Value, reveal_all

OPTIONAL = "optionalPipelines"


def optional_packs(properties: Value) -> list[Value]:
    return list(items_of(properties.get(OPTIONAL))) if isinstance(properties, Object) else []


def has_key(keys: list[Value], key: Value) -> bool:
    return any(is_stored_as(key, each) for each in keys)


def with_optional_packs(stored: Object, requested: Object) -> Object:
    """Optional packs are only ever added."""
    keys = optional_packs(stored)
    for key in optional_packs(requested):
        if not has_key(keys, key):
            keys.append(key)
    return Object({OPTIONAL: Array(keys)}) if keys else stored


def not_installed(key: Value) -> str:
    return (
        f"The pack {brief(key)} is not installed. Declare it as a contentHub/packs resource, "
        "and make the route wait for it."
    )


class Pack(Kind):
    code_if_missing = content_codes.PACK_NOT_AVAILABLE.id

    def desired(self, planning: Planning, result: Assessment, requested: Object) -> Object:
        if isinstance(requested.get(OPTIONAL), Unknown):
            return requested
        stored = result.current.properties if result.current else EMPTY_OBJECT
        return with_optional_packs(stored, requested)


class PackRoute(Kind):
    def review(self, planning: Planning, result: Assessment, requested: Object) -> None:
        key = requested.get("pack")
        if result.change is not ChangeKind.CREATE or not isinstance(reveal_all(key), str):
            return
        packs: list[tuple[Value, Value]] = [
            (each.address.name, each.properties) for each in planning.tenant.find_all(PACKS)
        ]
        for planned in planning.assessed:
            if planned.type is PACKS and planned.deploys is not False:
                packs.append((planned.name, planned.properties))
        keys = [each for name, body in packs for each in (name, *optional_packs(body))]
        if not has_key(keys, key) and not any(isinstance(each, Unknown) for each in keys):
            result.warnings.append(not_installed(key))
