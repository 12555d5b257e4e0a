"""Words a delta for a reviewer: `pipeline: mask_pii -> fw_parse`, and not two ids."""

import re
from collections.abc import Iterable

from bicepvm.catalog.schema import Property, ResourceType
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import items_of
from bicepvm.deploy.diff import Difference
from bicepvm.deploy.kinds.claims import id_in
from bicepvm.deploy.kinds.references import types_for
from bicepvm.deploy.reports import Wording
from bicepvm.deploy.review.inventory import Inventory, Place, place_of
from bicepvm.evaluate.instances import Instance
from bicepvm.model.bicep_text import preview_text
from bicepvm.model.paths import step_text
from bicepvm.model.strings import quote
from bicepvm.model.values import (
    HIDDEN,
    HIDDEN_TEXT,
    UNKNOWN_TEXT,
    Array,
    Object,
    UnknownOf,
    Value,
    first_unknown,
    marks_of,
)

_NEEDS_NO_QUOTES = r"[\w./-]+"


class Words:
    """Finds the resource behind each id, and behind each value that is not known yet."""

    def __init__(self, assessments: Iterable[Assessment], inventory: Inventory) -> None:
        self._inventory = inventory
        self._found: dict[tuple[ResourceType, str], Place] = {}
        # Whatever is computed from a resource's unknown parts keeps their cause.
        self._by_cause: dict[str, Place] = {}
        for each in assessments:
            instance = each.instance
            if each.current is not None:
                self._found[instance.type, each.current.id] = place_of(instance)
            if unknown := first_unknown(instance.view):
                self._by_cause.setdefault(unknown.cause, place_of(instance))

    def of(self, resource_type: ResourceType, difference: Difference) -> Wording:
        declared = resource_type.properties.get(difference.key)
        if declared is None or not declared.refers_to:
            return Wording(source=self._source(difference.new))
        label = re.sub(r"Id(s?)$", r"\1", declared.name)
        if difference.below:
            item = self._text(declared, difference.item, is_whole=False)
            inner = "".join(map(step_text, difference.below))
            return Wording(f"{label}[{item}]{inner}", source=self._source(difference.new))
        before, after = (self._text(declared, each) for each in (difference.old, difference.new))
        if marks_of(difference.old) & HIDDEN or marks_of(difference.new) & HIDDEN:
            return Wording(label)
        return Wording(label, before, after)

    def _source(self, value: Value) -> str:
        unknown = first_unknown(value)
        if unknown is None:
            return ""
        place = self._by_cause.get(unknown.cause)
        return f"from {place}" if place else f"as {unknown.cause}"

    def _text(self, declared: Property, value: Value, *, is_whole: bool = True) -> str:
        """An id, an `{ id }` or a list of them, by name. `is_whole`: with an item's other keys."""
        if value is None:
            return ""
        if isinstance(value, Array):
            return f"[{', '.join(self._text(declared, each) for each in items_of(value))}]"
        text = self._name(declared, value.get("id") if isinstance(value, Object) else value)
        if isinstance(value, Object) and is_whole:
            # The name of a relation says its type already.
            rest = {k: v for k, v in value.entries.items() if k.lower() not in ("id", "type")}
            if rest and not marks_of(value) & HIDDEN:
                parts = (f"{key}: {_brief(item)}" for key, item in rest.items())
                return f"{text} {{ {', '.join(parts)} }}"
        return text

    def _name(self, declared: Property, held: Value) -> str:
        if isinstance(held, UnknownOf) and held.is_id and isinstance(held.owner, Instance):
            return f"{_name_text(place_of(held.owner), declared)} (new)"
        held_id = id_in(held)
        if isinstance(held_id, str):
            for each in types_for(declared.refers_to):
                if place := self._place(each, held_id):
                    return _name_text(place, declared)
        return f"{_brief(held)} {self._source(held)}".rstrip()

    def _place(self, resource_type: ResourceType, resource_id: str) -> Place | None:
        if (resource_type, resource_id) in self._found:
            return self._found[resource_type, resource_id]
        stored = self._inventory.by_id(resource_type, resource_id)
        return place_of(stored) if stored else None


def _name_text(place: Place, declared: Property) -> str:
    """The bare name, where the property says what it is the name of."""
    if declared.refers_to != (place.type.short_name,):
        return str(place)
    is_bare = place.name == HIDDEN_TEXT or re.fullmatch(_NEEDS_NO_QUOTES, place.name)
    return place.name if is_bare else quote(place.name)


def _brief(value: Value) -> str:
    return UNKNOWN_TEXT if first_unknown(value) else preview_text(value)
