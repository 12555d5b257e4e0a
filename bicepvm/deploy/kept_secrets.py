"""`--keep-secrets`: a secret property that is stored stays, whatever the template supplies."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import counterparts, with_secrets_as
from bicepvm.deploy.tenant import Withheld
from bicepvm.model.values import HIDDEN, Array, Object, Value, marks_of, unfold


class _Staying(Withheld):
    """Tells a secret property from a secure value in an ordinary one, which is withheld too."""

    __slots__ = ("stored",)

    def __init__(self, stored: Value) -> None:
        super().__init__()
        self.stored = stored


def with_secrets_kept(
    catalog: Catalog, resource_type: ResourceType, desired: Object, stored: Object
) -> Object:
    kept = _kept(desired, with_secrets_as(catalog, resource_type, stored, _marked))
    assert isinstance(kept, Object)
    return kept


def _marked(secret: Value) -> Value:
    return _Staying(secret) if isinstance(secret, Withheld) else secret


def _kept(new: Value, old: Value) -> Value:
    if isinstance(new, Withheld) or not marks_of(old) & HIDDEN:
        return new
    if isinstance(old, _Staying):
        return old.stored
    parts = unfold(new)
    if isinstance(parts, Object) and isinstance(old, Object):
        return Object({key: _kept(item, old.get(key)) for key, item in parts.entries.items()})
    if isinstance(parts, Array) and isinstance(old, Array):
        return Array(list(map(_kept, parts.items, counterparts(parts, list(old.items)))))
    return new
