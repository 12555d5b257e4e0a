"""Finds the resources that exist though their condition is false."""

from collections.abc import Hashable
from contextlib import suppress

from bicepvm.binding.symbols import Resource
from bicepvm.deploy.assessment import Assessment
from bicepvm.deploy.desired import is_passive
from bicepvm.deploy.kinds import kind_of
from bicepvm.deploy.kinds.kind import Planning
from bicepvm.deploy.tenant import Address, OperationError, Stored
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import reveal_all


class Leftovers:
    """Takes every assessment of a what-if in turn, and sets the `leftover` of those ignored."""

    def __init__(self, planning: Planning) -> None:
        self._planning = planning
        self._found: dict[Resource, Stored | None] = {}
        # Another declaration, with the opposite condition, may deploy the same resource.
        self._deployed: set[Hashable] = set()
        self._noted: dict[Hashable, list[Assessment]] = {}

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
            for each in self._noted.pop(key, ()):
                each.leftover = None
        elif key not in self._deployed and not is_passive(found.properties):
            self._noted.setdefault(key, []).append(result)
            result.leftover = found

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
