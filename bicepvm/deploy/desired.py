"""The state that a resource will have: the template's properties laid over the stored ones."""

from collections.abc import Callable, Sequence

from bicepvm.catalog import settings
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.secret_properties import (
    is_empty,
    is_reference,
    is_secret_setting,
    leaves,
    settings_for,
)
from bicepvm.catalog.settings import Catalog, Setting
from bicepvm.deploy.tenant import Stored, Withheld
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import replaced
from bicepvm.model.values import (
    EMPTY_OBJECT,
    HIDDEN,
    UNKNOWN,
    Array,
    Object,
    Secret,
    Value,
    conceal,
    first_unknown,
    marks_of,
    reveal_all,
    unfold,
)


def requested_properties(resource_type: ResourceType, value: Value) -> Object | None:
    """The properties with keys spelt as the type does. None if even the keys are not known."""
    if isinstance(value, Secret) and isinstance(inner := value.reveal(), Object):
        value = Object({key: value.part(item) for key, item in inner.entries.items()})
    if not isinstance(value, Object):
        return EMPTY_OBJECT if value is None else None
    if all(key in resource_type.properties for key in value.entries):
        return value
    spelt = ((resource_type.find(key), key, item) for key, item in value.entries.items())
    return Object({declared.name if declared else key: item for declared, key, item in spelt})


def items_of(value: Value) -> Sequence[Value]:
    value = unfold(value)
    return value.items if isinstance(value, Array) else ()


def is_passive(state: Object) -> bool:
    """Whether a resource with these properties is switched off."""
    status = state.get("status")
    return isinstance(status, str) and status.lower() in ("passive", "deleted")


def given(instance: Instance, key: str) -> Value:
    """A property as the template gives it, revealed. It may be an `Unknown`."""
    requested = requested_properties(instance.type, instance.properties)
    if requested is None:
        return first_unknown(instance.properties)
    return reveal_all(requested.get(key))


def desired_state(
    catalog: Catalog, resource_type: ResourceType, requested: Object, stored: Object
) -> Object:
    """The new state. A null removes a property; one left out is kept, unless the type clears it."""
    entries = {
        key: value
        for key, value in stored.entries.items()
        if requested.spelling(key) is None
        and not (key in resource_type.properties and resource_type.properties[key].cleared)
    }
    typed = requested if requested.spelling("type") else stored
    for key, value in requested.entries.items():
        declared, old = resource_type.properties.get(key), stored.get(key)
        if declared is not None and declared.directive:
            continue
        if _keeps_stored(value, is_secret=declared is not None and declared.secret):
            value = old
        elif _is_as_stored(value, old):
            # The very same object, which the comparison then passes over.
            value = old
        elif value is not None and (
            marks_of(value) & HIDDEN or old is not None or key == "properties"
        ):
            holder = settings_for(catalog, resource_type, typed) if key == "properties" else None
            value = _with_stored_secrets(value, old, holder)
        if value is not None:
            entries[key] = value
    return Object(entries)


def _is_as_stored(new: Value, old: Value) -> bool:
    """Whether it is exactly the same, in spelling and kind too, with nothing secret or unknown."""
    if type(new) is not type(old) or marks_of(new) | marks_of(old):
        return False
    if isinstance(new, Object) and isinstance(old, Object):
        same_keys = new.entries.keys() == old.entries.keys()
        return same_keys and all(_is_as_stored(v, old.entries[k]) for k, v in new.entries.items())
    if isinstance(new, Array) and isinstance(old, Array):
        return len(new.items) == len(old.items) and all(map(_is_as_stored, new.items, old.items))
    return new == old


def _keeps_stored(value: Value, *, is_secret: bool) -> bool:
    if isinstance(value, Secret) and value.is_empty:
        return True
    return is_secret and not marks_of(value) & UNKNOWN and is_empty(value)


def _with_stored_secrets(new: Value, old: Value, holder: Setting | None) -> Value:
    """The new value, whose empty and omitted secrets are those of the old one."""
    if old is not None and _keeps_stored(new, is_secret=False):
        return old
    new = unfold(new)
    if isinstance(new, Array):
        old_items = old.items if isinstance(old, Array) else []
        pairs = zip(new.items, counterparts(new, old_items), strict=True)
        return Array([_with_stored_secrets(item, before, holder) for item, before in pairs])
    if not isinstance(new, Object):
        return new
    old = old if isinstance(old, Object) else EMPTY_OBJECT
    entries: dict[str, Value] = {}
    for key, value in new.entries.items():
        is_secret = holder is not None and is_secret_setting(holder, key, value or "")
        if not _keeps_stored(value, is_secret=is_secret):
            member = holder and settings.member(holder, key)
            entries[key] = _with_stored_secrets(value, old.get(key), member)
        elif old.get(key) is not None:
            entries[key] = old.get(key)
    for key, value in old.entries.items():
        is_omitted = isinstance(value, Withheld) and new.spelling(key) is None
        if is_omitted and holder is not None and is_secret_setting(holder, key, value):
            entries[key] = value
    return Object(entries)


def counterparts(new: Array, old: Sequence[Value]) -> list[Value]:
    """For each new item, the old one whose secrets it keeps.

    That is the one with the same plain settings, so a token follows its endpoint when the list
    is reordered; failing that, the one in the same place, if no other item has claimed it.
    """
    if not old:
        return [None] * len(new.items)
    wanted = [_plain_settings(unfold(item)) for item in new.items]
    places: list[int | None] = [None] * len(wanted)
    unclaimed: dict[object, list[int]] = {}
    for index, item in enumerate(map(_plain_settings, old)):
        if wanted[index : index + 1] == [item]:
            places[index] = index
        else:
            unclaimed.setdefault(item, []).append(index)
    for own, item in enumerate(wanted):
        if places[own] is None and (alike := unclaimed.get(item)):
            places[own] = alike.pop(0)
    claimed = set(places)
    for own, at in enumerate(places):
        if at is None and own not in claimed and own < len(old):
            places[own] = own
    return [None if at is None else old[at] for at in places]


def _plain_settings(item: Value) -> object:
    if not isinstance(item, Object):
        return None
    scalars = ((key.lower(), v) for key, v in item.entries.items() if isinstance(v, str | int))
    return frozenset(pair for pair in scalars if pair[1] != "")


def as_read_back(catalog: Catalog, resource_type: ResourceType, state: Object) -> Object:
    """What a reference to the resource reads: its secrets are withheld, as a tenant would.

    A secure value in an ordinary property is still there, and still hidden.
    """
    if not state.marks & HIDDEN:
        return state
    return with_secrets_as(catalog, resource_type, state, lambda secret: Withheld())


def with_plain_secrets_hidden(catalog: Catalog, resource: Stored) -> Stored:
    """A stored resource as it may be shown.

    A setting may have been stored in the clear before the project's catalogue called it secret.
    """

    def hidden(secret: Value) -> Value:
        is_plain = not marks_of(secret) & HIDDEN and not is_empty(secret)
        return conceal(secret) if is_plain and not is_reference(secret) else secret

    resource_type = resource.address.type
    if not resource_type.settings:
        return resource
    properties = with_secrets_as(catalog, resource_type, resource.properties, hidden)
    return resource._replace(properties=properties)


def with_secrets_as(
    catalog: Catalog, resource_type: ResourceType, state: Object, convert: Callable[[Value], Value]
) -> Object:
    """With the value of each secret property converted."""
    result: Value = state
    for leaf in leaves(catalog, resource_type, state):
        if leaf.is_secret:
            result = replaced(result, leaf.path, convert(leaf.value))
    assert isinstance(result, Object)
    return result


class _StoredSecret(Withheld):
    """Marks a secret property, as a secure value in an ordinary one is withheld too."""

    __slots__ = ("stored",)

    def __init__(self, stored: Value) -> None:
        super().__init__()
        self.stored = stored


def with_secrets_kept(
    catalog: Catalog, resource_type: ResourceType, desired: Object, stored: Object
) -> Object:
    """For `--keep-secrets`: each stored secret property stays, whatever the template supplies."""
    kept = _kept(desired, with_secrets_as(catalog, resource_type, stored, _marked))
    assert isinstance(kept, Object)
    return kept


def _marked(secret: Value) -> Value:
    return _StoredSecret(secret) if isinstance(secret, Withheld) else secret


def _kept(new: Value, old: Value) -> Value:
    if isinstance(new, Withheld) or not marks_of(old) & HIDDEN:
        return new
    if isinstance(old, _StoredSecret):
        return old.stored
    parts = unfold(new)
    if isinstance(parts, Object) and isinstance(old, Object):
        return Object({key: _kept(item, old.get(key)) for key, item in parts.entries.items()})
    if isinstance(parts, Array) and isinstance(old, Array):
        return Array(list(map(_kept, parts.items, counterparts(parts, old.items))))
    return new
