"""Finds the properties that decide where events go, and that a template leaves as they are."""

from collections.abc import Iterator

from bicepvm.catalog.resource_types import TARGETS
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import requested_properties
from bicepvm.deploy.diff import Difference
from bicepvm.deploy.reports import Unmanaged
from bicepvm.deploy.review.wording import Words
from bicepvm.model.plain import to_plain
from bicepvm.model.values import Value

# For each: the values that are as good as none, and how a template writes the first of them.
_DEFAULTS: dict[str, tuple[tuple[Value, ...], str]] = {
    "status": (("active", ""), "'active'"),
    "filter": (("",), "null"),
    "pipelineId": (("", "0", 0), "null"),
    "defaultTargetId": (("", "0", 0), "null"),
}
_OF_A_TARGET = " The backend's own engine may clear it, as it takes a target's template as whole."


def find_unmanaged(assessment: Assessment, words: Words) -> Iterator[Unmanaged]:
    instance, current = assessment.instance, assessment.current
    requested = requested_properties(instance.type, instance.properties)
    if current is None or requested is None or instance.symbol.existing:
        return
    for key, (defaults, cleared) in _DEFAULTS.items():
        declared, value = instance.type.properties.get(key), current.properties.get(key)
        if declared is None or declared.cleared or requested.spelling(key) is not None:
            continue
        if value is None or (value.lower() if isinstance(value, str) else value) in defaults:
            continue
        advice = f"To clear it, add the line `{key}: {cleared}`. To keep it, declare it."
        if instance.type is TARGETS:
            advice += _OF_A_TARGET
        difference = Difference(key, value, None)
        yield Unmanaged(
            difference.path, to_plain(value), advice, words.of(instance.type, difference)
        )
