"""The plain view of a rehearsed template, which `render`, snapshots, assertions and policies share.

An id reads as its resource's name, and a secret setting as `***`. Any other hidden value is
unknown, so that nothing can be concluded from it.
"""

from bicepvm.analysis.links import owner_of
from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.analysis.resource_checks import known_properties
from bicepvm.catalog.secret_properties import leaves
from bicepvm.embedded.yaml_secrets import without_yaml_secrets
from bicepvm.evaluate.instances import Instance
from bicepvm.model import types
from bicepvm.model.paths import Path
from bicepvm.model.plain import Plain, to_plain
from bicepvm.model.values import (
    HIDDEN,
    HIDDEN_TEXT,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    kind_of,
)


class View:
    """`instances` are those that deploy or may, in the order of their types and names."""

    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal = rehearsal
        deployed = (each for each in rehearsal.instances if each.deploys is not False)
        self.instances = sorted(deployed, key=_order)
        self._resources: dict[Instance, Object] = {}

    def label_of(self, instance: Instance) -> str:
        return self._rehearsal.written_labels.get(instance.label, instance.label)

    def resource(self, instance: Instance) -> Object:
        """`{ symbol, type, name, existing, properties }`, and a child's `parent`."""
        if instance not in self._resources:
            known = known_properties(instance)
            found = leaves(self._rehearsal.config.catalog, instance.type, known) if known else []
            secret = {each.path for each in found if each.is_secret}
            entries: dict[str, Value] = {
                "symbol": self.label_of(instance),
                "type": instance.type.name,
                "name": _viewed(instance.name),
                "existing": instance.symbol.existing,
                "properties": _viewed(known or instance.properties, secret),
            }
            if isinstance(instance.parent, Instance):
                entries["parent"] = _viewed(instance.parent.name)
            if instance.deploys is not True:
                entries["deploys"] = instance.deploys
            self._resources[instance] = Object(entries)
        return self._resources[instance]

    @property
    def resources(self) -> Array | Unknown:
        """Unknown if it is not known which there are."""
        for each in self.instances:
            if isinstance(each.deploys, Unknown):
                return Unknown(types.ARRAY, each.deploys.cause)
        return Array(list(map(self.resource, self.instances)))

    @property
    def outputs(self) -> Object:
        outputs = {symbol.name: _viewed(each) for symbol, each in self._rehearsal.outputs.items()}
        return Object(dict(sorted(outputs.items())))


def _order(instance: Instance) -> tuple[str, str, str, bool]:
    parent = instance.parent.name if isinstance(instance.parent, Instance) else ""
    names = str(to_plain(parent)), str(to_plain(instance.name))
    return instance.type.name, *names, instance.symbol.existing


def _viewed(value: Value, secret: set[Path] | None = None, path: Path = ()) -> Value:
    if secret and path in secret and value not in (None, ""):
        return HIDDEN_TEXT
    if owner := owner_of(value):
        return f"<id of {owner.type.short_name} '{to_plain(owner.name)}'>"
    if isinstance(value, Object):
        return Object({k: _viewed(each, secret, (*path, k)) for k, each in value.entries.items()})
    if isinstance(value, Array):
        return Array([_viewed(each, secret, (*path, at)) for at, each in enumerate(value.items)])
    if isinstance(value, Secret):
        return Unknown(types.of_kinds(kind_of(value)), "it is secret", HIDDEN)
    return str(without_yaml_secrets(value)) if isinstance(value, str) else value


def shown(value: Value) -> Plain:
    """A part of the view as data. A secret is `***`, whether or not it was supplied."""
    if isinstance(value, Object):
        return {str(to_plain(key)): shown(each) for key, each in value.entries.items()}
    if isinstance(value, Array):
        return list(map(shown, value.items))
    return HIDDEN_TEXT if isinstance(value, Unknown) and value.marks & HIDDEN else to_plain(value)
