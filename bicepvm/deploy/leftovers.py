"""Warnings about what a template leaves out: resources that stay, and lists that go."""

from collections.abc import Hashable, Iterator
from contextlib import suppress

from bicepvm.binding.symbols import Resource
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.kinds import kind_of
from bicepvm.deploy.kinds.claims import items_of
from bicepvm.deploy.kinds.kind import Planning
from bicepvm.deploy.tenant import Address, OperationError, Stored
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Array, Object, reveal_all
from bicepvm.text import count_of


class Leftovers:
    """Takes every assessment of a what-if in turn, and warns on ignored resources that exist."""

    def __init__(self, planning: Planning) -> None:
        self._planning = planning
        self._found: dict[Resource, Stored | None] = {}
        # Another declaration, with the opposite condition, may deploy the same resource.
        self._deployed: set[Hashable] = set()
        self._warned: dict[Hashable, list[Assessment]] = {}

    def note(self, result: Assessment) -> None:
        instance = result.instance
        if instance.is_left_out:
            return
        is_ignored = instance.deploys is False
        found = self._look_up(instance) if is_ignored else result.current
        self._found[instance.symbol] = found
        if found is None or instance.symbol.existing:
            return
        key = instance.type, found.id
        if not is_ignored:
            self._deployed.add(key)
            for each in self._warned.pop(key, ()):
                each.warnings.clear()
        elif key not in self._deployed:
            self._warned.setdefault(key, []).append(result)
            result.warnings.append(
                f"This {instance.type.noun} exists and stays live, as a deployment deletes "
                "nothing. Switch it off or delete it in the console."
            )

    def _look_up(self, instance: Instance) -> Stored | None:
        symbol, parent = instance.symbol, None
        if isinstance(instance.parent, Instance) and instance.parent.deploys is True:
            parent = self._planning.assessed[instance.parent].current
        elif symbol.parent is not None and symbol.parent_index is None:
            parent = self._found.get(symbol.parent)
        can_be_found = isinstance(reveal_all(instance.name), str) and not instance.type.is_action
        if can_be_found and (parent or instance.type.parent_name is None):
            # What does not deploy must not fail, so the lookup's refusals go nowhere.
            with suppress(OperationError):
                address = Address(instance.type, instance.name, parent)
                return kind_of(instance.type).find(self._planning, Assessment(instance), address)
        return None


def cleared_lists(stored: Object, requested: Object, desired: Object) -> Iterator[str]:
    for key, old in stored.entries.items():
        new = desired.get(key)
        if items_of(old) and (new is None or (isinstance(new, Array) and not new.items)):
            cause = "empties it" if requested.spelling(key) else "leaves it out"
            size = count_of(len(items_of(old)), "item")
            yield f"The list '{key}' is cleared of its {size}, as the template {cause}."
