"""Hides secure values again that a tenant gives back in a name or an ordinary property."""

from collections.abc import Iterable

from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.desired import requested_properties
from bicepvm.evaluate.instances import Instance
from bicepvm.model.masking import masker_of, secret_texts
from bicepvm.model.values import (
    HIDDEN,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    marks_of,
    reveal_all,
    unfold,
)


class ResourceMasker:
    """Hides the secrets of one deployment in the resources that a tenant gives back.

    It finds them by their text, and by their place: what stands there may be the secret of an
    earlier run.
    """

    def __init__(
        self, parameters: Iterable[Value] = (), instances: Iterable[Instance] = ()
    ) -> None:
        values = [each for each in parameters if marks_of(each) & HIDDEN]
        self._copies = masker_of(values)
        self._names: set[Value] = set()
        # By type and name, or None where the name is not known yet.
        self._places: dict[tuple[ResourceType, str | None], list[Object]] = {}
        for instance in instances:
            name = reveal_all(instance.name)
            if isinstance(instance.name, Secret) and isinstance(name, str):
                self._names.add(name)
                values.append(instance.name)
            if marks_of(instance.properties) & HIDDEN:
                values.append(instance.properties)
                if requested := requested_properties(instance.type, instance.properties):
                    key = instance.type, name if isinstance(name, str) else None
                    self._places.setdefault(key, []).append(requested)
        self.texts = {text for each in values for text in secret_texts(each)}

    def name(self, name: str) -> Value:
        hidden = name in self._names
        return conceal(name, secure=False) if hidden else self._copies.conceal_copies(name)

    def properties(self, resource_type: ResourceType, name: str, stored: Object) -> Object:
        if not self.texts and not self._places:
            return stored
        entries = dict(stored.entries)
        places = [p for key in (name, None) for p in self._places.get((resource_type, key), ())]
        for key, value in entries.items():
            declared = resource_type.properties.get(key)
            # Ids and types steer lookups, and could hold a secret's text only by chance.
            if key != "type" and not (declared and declared.refers_to):
                value = self._copies.conceal_copies(value)
            for requested in places:
                value = _hidden_like(value, requested.get(key))
            entries[key] = value
        return Object(entries)


def _hidden_like(stored: Value, requested: Value) -> Value:
    """Return the stored value, hidden wherever the requested one is."""
    if not marks_of(requested) & HIDDEN or isinstance(stored, Secret):
        return stored
    requested = unfold(requested)
    if isinstance(stored, Object) and isinstance(requested, Object):
        return Object({k: _hidden_like(v, requested.get(k)) for k, v in stored.entries.items()})
    if isinstance(stored, Array) and isinstance(requested, Array):
        # Items move, so each that the template does not spell out may be any of its secure ones.
        plain = {each for each in requested.items if isinstance(each, str | int)}
        secure = [each for each in requested.items if marks_of(each) & HIDDEN]
        items = list(stored.items)
        for model in secure:
            items = [each if each in plain else _hidden_like(each, model) for each in items]
        return Array(items)
    if isinstance(stored, Object | Array) and isinstance(requested, Secret | Unknown):
        # Leaf by leaf, so that the secrets withheld inside it stay recognisable.
        if isinstance(stored, Array):
            return Array([_hidden_like(each, requested) for each in stored.items])
        return Object({k: _hidden_like(v, requested) for k, v in stored.entries.items()})
    return conceal(stored, secure=False)
