"""A pipeline's keys, and each processor's fields. In the JSON file, `*` has those common to all."""

from functools import cache, lru_cache

from bicepvm.catalog.settings import ALWAYS_SECRET, BUILT_IN, EVERY_TYPE, Setting

_SECTION = "processors"

PIPELINE = Setting({"type": "object"})
PIPELINE.members = {
    "name": Setting({"type": "string"}),
    "description": Setting({"type": "string", "language": "other"}),
    "processors": Setting({"type": "processors"}),
    "if": Setting({"type": "string", "language": "condition"}),
    "on_failure": Setting({"type": "processors"}),
    "ignore_failure": Setting({"type": "bool"}),
}


@cache
def processor_names() -> tuple[str, ...]:
    return tuple(BUILT_IN.type_names(_SECTION))


def _processor(name: str) -> Setting:
    own, common = (BUILT_IN.settings_of(_SECTION, each).members for each in (name, EVERY_TYPE))
    merged = Setting({"type": "object"})
    merged.members = own | {key: each for key, each in common.items() if key not in own}
    return merged


@lru_cache(maxsize=1024)
def processor(name: str) -> Setting | None:
    return _processor(name) if name in processor_names() else None


@cache
def secret_fields() -> frozenset[str]:
    found = set(ALWAYS_SECRET)
    for name in processor_names():
        found.update(key for key, each in _processor(name).members.items() if each.secret)
    return frozenset(found)
