"""The ids that a resource holds must be those of resources of the right type."""

from collections.abc import Callable, Iterator

from bicepvm.catalog.resource_types import DEVICES, RESOURCE_TYPES
from bicepvm.catalog.schema import PROVIDER, ResourceType
from bicepvm.deploy.desired import items_of
from bicepvm.deploy.kinds.claims import Id, id_in
from bicepvm.deploy.tenant import OperationError, Write
from bicepvm.diagnostics import refusal_codes
from bicepvm.model.conformance import brief
from bicepvm.model.values import EMPTY_OBJECT, Object

_RELATION_TYPES = {"director": ("directors",), "cluster": ("clusters",)}
# Each of these is a pipeline to the backend, or may be.
LIKE_PIPELINES = ("pipelines/children", "pipelines/stagings", "contentHub/packs")
_NO_RESOURCE = "0"


def require_references(write: Write, exists: Callable[[ResourceType, Id], bool]) -> None:
    """Refuse an id of nothing, unless the resource holds it already."""
    resource_type = write.address.type
    stored = write.current.properties if write.current else EMPTY_OBJECT
    held = set(references_in(resource_type, stored))
    for key, held_id, wanted in references_in(resource_type, write.properties):
        if (key, held_id, wanted) in held or any(exists(t, held_id) for t in types_for(wanted)):
            continue
        if not wanted:
            problem = "has an item whose type is neither 'director' nor 'cluster'."
        else:
            nouns = " or ".join(_type(short_name).noun for short_name in wanted)
            shown = brief(held_id) if isinstance(held_id, str) else f"an id ({held_id.cause})"
            problem = (
                f"holds {shown}, which is not the id of any {nouns}. "
                f"Declare the {nouns}, as existing if need be, and use its .id."
            )
        raise OperationError(refusal_codes.BROKEN_REFERENCE.id, f"'{key}' {problem}")


def types_for(wanted: tuple[str, ...]) -> list[ResourceType]:
    """The types whose ids serve where those of these short names are wanted."""
    accepted = wanted + LIKE_PIPELINES if "pipelines" in wanted else wanted
    return [_type(each) for each in accepted]


def _type(short_name: str) -> ResourceType:
    return RESOURCE_TYPES[PROVIDER + short_name]


def references_in(
    resource_type: ResourceType, state: Object
) -> Iterator[tuple[str, Id, tuple[str, ...]]]:
    """Each reference as its property, the id, and the short names of the types that it may have."""
    for key, value in state.entries.items():
        declared = resource_type.properties.get(key)
        if declared is None or not declared.refers_to:
            continue
        items = items_of(value) if declared.is_set else (value,)
        for item in items:
            held_id, wanted = id_in(item), declared.refers_to
            if key == "relations":
                named = item.get("type") if isinstance(item, Object) else None
                wanted = _RELATION_TYPES.get(named.lower(), ()) if isinstance(named, str) else ()
                # What else a target or a route may relate to is not published.
                if not wanted and (resource_type is not DEVICES or not isinstance(named, str)):
                    continue
            if held_id is not None and (declared.is_set or held_id != _NO_RESOURCE):
                yield key, held_id, wanted
