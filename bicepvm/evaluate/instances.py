"""Expands resource declarations into the resources that they deploy, in dependency order.

The expansion is lazy. Whoever walks it may `settle` each instance with what the tenant says of
it, and the expressions of later instances then read that.
"""

from collections.abc import Generator, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from bicepvm.binding.symbols import Resource
from bicepvm.catalog.schema import VERSION, ResourceType, reference_type
from bicepvm.diagnostics.phrase import own_words
from bicepvm.evaluate.evaluator import Evaluator, Failure, any_item, loop_items, truth
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.values import (
    BROKEN,
    BROKEN_VALUE,
    EMPTY_OBJECT,
    RUNTIME,
    Array,
    Object,
    Unknown,
    UnknownOf,
    Value,
    reveal_all,
    unfold,
)
from bicepvm.syntax.tree import Node
from bicepvm.text import count_of

_STEPS_PER_INSTANCE = 40


class Instance:
    """One resource of a deployment.

    `deploys` is unknown where its condition is, and where it stands for any item of a loop over
    an unknown array. The body of one that does not deploy is not evaluated.
    `index` is its position in its loop: None without a loop, and where it stands for any item.
    """

    def __init__(
        self, symbol: Resource, resource_type: ResourceType, label: str, index: int | None = None
    ) -> None:
        self.index = index
        self.symbol = symbol
        self.type = resource_type
        self.label = label
        self.deploys: bool | Unknown = True
        self.ignored_because = ""
        self.is_left_out = False
        self.parent: Instance | Unknown | None = None
        self.name: Value = None
        self.properties: Value = EMPTY_OBJECT
        self.failures: list[Failure] = []
        # What its symbol reads as.
        self.view: Value = None

    def __repr__(self) -> str:
        return f"<instance {self.label}>"

    def settle(self, resource_id: Value, properties: Value) -> None:
        """Make the resource readable by later expressions, with this id and these properties."""
        self.view = Object(
            {
                "id": resource_id,
                "name": self.name,
                "type": self.type.name,
                "apiVersion": VERSION,
                "properties": properties,
            }
        )

    def read_as_written(self) -> None:
        """Make the properties that the template gives readable, as if it had been deployed."""
        written = unfold(self.properties)
        if self.deploys is not True or self.symbol.existing or not isinstance(written, Object):
            return
        cause = f"'{self.label}' does not set it"
        others = {
            name: Unknown(types.nullable(each.type), cause, RUNTIME)
            for name, each in self.type.properties.items()
            if written.spelling(name) is None
        }
        assert isinstance(self.view, Object)
        self.settle(self.view.get("id"), Object(written.entries | others))

    def leave_unknown(self, cause: str) -> None:
        """Make the resource readable, with all that only a tenant could tell as unknown."""
        if self.deploys is True:
            body = Unknown(_stored_body(self.type), cause, RUNTIME)
            self.settle(UnknownOf(types.STRING, cause, self, is_id=True), body)
        else:
            self.view = UnknownOf(_possible_resource(self.type), cause, self, is_id=False)


@cache
def _stored_body(resource_type: ResourceType) -> types.Type:
    """Return the type of stored properties. The tenant may hold null for any of them."""
    properties = resource_type.properties
    return types.ObjectType({name: types.nullable(each.type) for name, each in properties.items()})


@cache
def _possible_resource(resource_type: ResourceType) -> types.Type:
    """Return the type of a resource that may not deploy, and would then read as null."""
    return types.nullable(reference_type(resource_type.name, _stored_body(resource_type)))


class Expanded(NamedTuple):
    """All that came of one declaration. `members` is what its children see of it."""

    instances: list[Instance]
    members: list[Instance] | Unknown
    view: Value


class Expansion:
    """Yields the instances of all the declarations, each after those that it depends on.

    `name_ignored`: also try for the names of resources that do not deploy, to show them.

    `left_out` has the reason, by label, for each one that the user's selection leaves out.
    `known` is what an expansion with the same values has `finished`, to be repeated as it is.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        *,
        name_ignored: bool = False,
        left_out: Mapping[str, str] | None = None,
        known: Mapping[Resource, Expanded] | None = None,
    ) -> None:
        self._known = known or {}
        self.finished: dict[Resource, Expanded] = {}
        self._left_out = left_out or {}
        self._evaluator = evaluator
        self._name_ignored = name_ignored
        self._members: dict[Resource, list[Instance] | Unknown] = {}

    def __iter__(self) -> Iterator[Instance]:
        for symbol in self._evaluator.bindings.resources:
            if expanded := self._known.get(symbol):
                yield from expanded.instances
            elif symbol.resource_type is None or symbol.broken:
                expanded = Expanded([], BROKEN_VALUE, BROKEN_VALUE)
            elif symbol.loop is None:
                instance = self._instance(Instance(symbol, symbol.resource_type, symbol.label))
                yield instance
                expanded = Expanded([instance], [instance], instance.view)
            else:
                expanded = yield from self._loop(symbol, symbol.resource_type)
            self.finished[symbol] = expanded
            self._members[symbol] = expanded.members
            self._evaluator.values[symbol] = expanded.view

    def _loop(
        self, symbol: Resource, resource_type: ResourceType
    ) -> Generator[Instance, None, Expanded]:
        loop, evaluator = symbol.loop, self._evaluator
        assert loop is not None
        stand_in = Instance(symbol, resource_type, f"{symbol.label}[*]")
        items = self._items(stand_in, loop.source)
        if isinstance(items, Unknown):
            evaluator.bind_item(loop, *any_item(items))
            stand_in.deploys = items
            yield self._instance(stand_in)
            marks = RUNTIME | items.marks & BROKEN
            each = _possible_resource(resource_type)
            sample = None if marks & BROKEN else UnknownOf(each, items.cause, stand_in, is_id=False)
            view = Unknown(types.ArrayType(each), items.cause, marks, sample=sample)
            return Expanded([stand_in], items, view)
        instances = []
        for index, item in enumerate(items.items):
            evaluator.bind_item(loop, item, index)
            instance = Instance(symbol, resource_type, f"{symbol.label}[{index}]", index)
            instances.append(instance)
            yield self._instance(instance)
        return Expanded(instances, instances, Array([each.view for each in instances]))

    def _enclosing(self, instance: Instance) -> bool | Unknown:
        """Whether the resource around this one deploys."""
        enclosing = instance.symbol.enclosing
        found = self._members.get(enclosing, BROKEN_VALUE) if enclosing else None
        if found is None:
            return True
        if isinstance(found, Unknown):
            return found
        return found[0].deploys if found else False

    def _items(self, stand_in: Instance, source: Node) -> Array | Unknown:
        """Return the array of a resource loop. Its failures go on the `stand_in`."""
        if source in self._evaluator.bindings.invalid:
            return BROKEN_VALUE
        enclosing = self._enclosing(stand_in)
        value, failures = self._evaluator.run(source, on_trial=enclosing is not True)
        try:
            items = loop_items(value)
        except EvaluationError as error:
            items = BROKEN_VALUE
            failures.append(Failure(source, error.reason, enclosing is True))
        stand_in.failures += failures
        if enclosing is False and (failures or isinstance(items, Unknown)):
            return Array([])
        return BROKEN_VALUE if any(each.certain for each in failures) else items

    def _evaluate(self, instance: Instance, node: Node, *, handed_on: bool = False) -> Value:
        on_trial = instance.deploys is not True
        value, failures = self._evaluator.run(node, on_trial=on_trial, handed_on=handed_on)
        instance.failures += failures
        return value

    def _instance(self, instance: Instance) -> Instance:
        """Evaluate an instance's condition, parent, name and properties."""
        symbol = instance.symbol
        self._evaluator.budget.left -= _STEPS_PER_INSTANCE
        if reason := self._left_out.get(instance.label):
            instance.is_left_out = True
            self._narrow(instance, False, reason)
            # Not null, as under a false condition: it may well exist.
            instance.leave_unknown(f"'{instance.label}' is left out")
        self._narrow(instance, self._enclosing(instance), "its parent does not deploy")
        if symbol.condition is not None and instance.deploys is not False:
            decided = truth(self._evaluate(instance, symbol.condition))
            if isinstance(decided, str):
                decided = _fail(instance, symbol.condition, decided)
            self._narrow(instance, decided, "its condition is false")
        if instance.deploys is not False:
            instance.parent = self._parent(instance)
        if isinstance(instance.parent, Instance):
            self._narrow(instance, instance.parent.deploys, "its parent does not deploy")
        name = symbol.field("name")
        if instance.deploys is False:
            if self._name_ignored and name is not None:
                instance.name = self._evaluator.run(name, on_trial=True).value
            return instance
        instance.name = self._evaluate(instance, name, handed_on=True) if name else BROKEN_VALUE
        if (properties := symbol.field("properties")) is not None:
            instance.properties = self._evaluate(instance, properties, handed_on=True)
        if (waits := symbol.field("dependsOn")) is not None:
            self._evaluate(instance, waits)
        instance.leave_unknown(f"it comes from '{instance.label}'")
        return instance

    def _narrow(self, instance: Instance, deploys: bool | Unknown, reason: str) -> None:
        """Add one more condition for the instance to deploy."""
        if deploys is False and instance.deploys is not False:
            instance.deploys, instance.ignored_because = False, reason
        elif instance.deploys is True:
            instance.deploys = deploys

    def _parent(self, instance: Instance) -> Instance | Unknown | None:
        symbol = instance.symbol
        if symbol.parent is None:
            return BROKEN_VALUE if instance.type.parent_name else None
        candidates = self._members.get(symbol.parent, BROKEN_VALUE)
        if isinstance(candidates, Unknown):
            return candidates
        if symbol.parent_index is None:
            return candidates[0] if candidates else BROKEN_VALUE
        index = reveal_all(self._evaluate(instance, symbol.parent_index))
        if isinstance(index, Unknown):
            return index
        if type(index) is int and 0 <= index < len(candidates):
            return candidates[index]
        size = count_of(len(candidates), "item")
        reason = f"This is not an index of '{symbol.parent.label}', which has {size}."
        return _fail(instance, symbol.parent_index, reason)


def _fail(instance: Instance, node: Node, reason: str) -> Unknown:
    instance.failures.append(Failure(node, own_words(reason), instance.deploys is True))
    return BROKEN_VALUE
