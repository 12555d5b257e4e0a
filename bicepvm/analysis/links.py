"""Which resources the evaluated properties of a resource point at."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from bicepvm.analysis.resource_checks import known_properties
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
    wanted_types: tuple[str, ...]
    holder: Object | None = None


def links_of(instance: Instance, only: str = "") -> Iterator[Link]:
    """Find each place for an id in the resource's properties, or in the one named `only`."""
    properties = known_properties(instance)
    if properties is None:
        return
    for key, value in properties.entries.items():
        declared = instance.type.find(key)
        if declared is None or not declared.refers_to or only not in ("", declared.name):
            continue
        path, wanted = ("properties", declared.name), declared.refers_to
        if declared.type.kinds != kinds.ARRAY:
            yield Link(path, value, wanted)
        elif isinstance(value, Array):
            holds_objects = declared.name in _HOLDING_OBJECTS
            for index, item in enumerate(value.items):
                if holds_objects and isinstance(item, Object) and not whole_resource(item):
                    yield Link((*path, index, "id"), item.get("id"), wanted, item)
                else:
                    yield Link((*path, index), item, wanted)


def owner_of(value: Value) -> Instance | None:
    """The resource whose id this certainly is."""
    if isinstance(value, UnknownOf) and value.is_id and isinstance(value.owner, Instance):
        return value.owner
    return None


def possible_owners(value: Value) -> list[Instance]:
    """The resources whose id this may be, where an unknown condition chooses."""
    options = value.options if isinstance(value, Unknown) else ()
    return [owner for each in options or (value,) if (owner := owner_of(each))]


def whole_resource(value: Value) -> Instance | None:
    """The resource whose symbol reads as this value."""
    if isinstance(value, UnknownOf) and not value.is_id and isinstance(value.owner, Instance):
        return value.owner
    owner = owner_of(value.entries.get("id")) if isinstance(value, Object) else None
    return owner if owner and owner.view is value else None


def name_key(instance: Instance) -> Hashable | None:
    """Return a key that is equal for equal names. An unknown parameter is equal to itself."""
    name = reveal_all(instance.name)
    stands_for_any_item = instance.symbol.loop is not None and instance.index is None
    if stands_for_any_item or marks_of(name) & BROKEN:
        return None
    return name if isinstance(name, str | Unknown) else None


def pointee(value: Value) -> Hashable | None:
    """Return a key that is equal for two ids of one resource, however often it is declared."""
    owner = owner_of(value)
    if owner is None:
        return value if isinstance(value, str) and value else None
    name = name_key(owner)
    return None if name is None else (owner.type, name)
