"""Which resources the evaluated properties of a resource point at."""

from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from bicepvm.analysis.resource_checks import known_properties
from bicepvm.catalog.schema import ResourceType
from bicepvm.evaluate.instances import Instance
from bicepvm.model import kinds
from bicepvm.model.paths import Path
from bicepvm.model.values import (
    BROKEN,
    Array,
    Object,
    Unknown,
    UnknownOf,
    Value,
    marks_of,
    reveal_all,
)

_HOLDING_OBJECTS = ("relations", "directors")


class Link(NamedTuple):
    """A place for an id. `path` starts at the body; `holder` is the `{ id }` around it."""

    path: Path
    value: Value
    tails: tuple[str, ...]
    holder: Object | None = None


@cache
def _linking(resource_type: ResourceType) -> dict[str, tuple[tuple[str, ...], bool]]:
    return {
        name: (each.refers_to, each.type.kinds == kinds.ARRAY)
        for name, each in resource_type.properties.items()
        if each.refers_to
    }


def links_of(instance: Instance, only: str = "") -> Iterator[Link]:
    properties, linking = known_properties(instance), _linking(instance.type)
    if properties is None or not linking:
        return
    for written, value in properties.entries.items():
        declared = instance.type.find(written)
        key = declared.name if declared else ""
        if key not in linking or (only and key != only):
            continue
        tails, is_list = linking[key]
        if not is_list:
            yield Link(("properties", key), value, tails)
        for index, item in enumerate(value.items if is_list and isinstance(value, Array) else ()):
            if key in _HOLDING_OBJECTS and isinstance(item, Object) and not whole_resource(item):
                yield Link(("properties", key, index, "id"), item.get("id"), tails, item)
            else:
                yield Link(("properties", key, index), item, tails)


def owner_of(value: Value) -> Instance | None:
    """The resource whose id this certainly is."""
    if isinstance(value, UnknownOf) and value.is_id and isinstance(value.owner, Instance):
        return value.owner
    return None


def possible_owners(value: Value) -> list[Instance]:
    options = value.options if isinstance(value, Unknown) else ()
    return [owner for each in options or (value,) if (owner := owner_of(each))]


def whole_resource(value: Value) -> Instance | None:
    """The resource whose symbol reads as this value."""
    if isinstance(value, UnknownOf) and not value.is_id and isinstance(value.owner, Instance):
        return value.owner
    owner = owner_of(value.entries.get("id")) if isinstance(value, Object) else None
    return owner if owner and owner.view is value else None


def name_key(instance: Instance) -> Hashable | None:
    """Equal for equal names: an unknown parameter is one object wherever it is read."""
    name = reveal_all(instance.name)
    stands_for_any_item = instance.symbol.loop is not None and instance.index is None
    if stands_for_any_item or marks_of(name) & BROKEN:
        return None
    return name if isinstance(name, str | Unknown) else None


def pointee(value: Value) -> Hashable | None:
    """Equal for two ids of one resource, however often it is declared."""
    owner = owner_of(value)
    if owner is None:
        return value if isinstance(value, str) and value else None
    name = name_key(owner)
    return None if name is None else (owner.type, name)
