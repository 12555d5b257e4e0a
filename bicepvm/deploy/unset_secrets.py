"""Secure parameters that a read-only job leaves without a value: what is stored stands for them."""

from collections.abc import Iterable

from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.secret_properties import leaves
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.desired import counterparts
from bicepvm.deploy.tenant import Withheld
from bicepvm.model.paths import Path
from bicepvm.model.values import (
    HIDDEN,
    RUNTIME,
    SECURE,
    UNKNOWN,
    Array,
    Object,
    Unknown,
    Value,
    marks_of,
)


def is_unset(value: Value) -> bool:
    """Whether it is unknown only for lack of a secret."""
    if not isinstance(value, Unknown):
        return False
    return bool(value.marks & (HIDDEN | SECURE)) and not value.marks & RUNTIME


def with_unset_hidden(value: Value) -> Value:
    """The value, with each unset secret shown as any other secret is."""
    if not marks_of(value) & UNKNOWN:
        return value
    if isinstance(value, Object):
        return Object({key: with_unset_hidden(item) for key, item in value.entries.items()})
    if isinstance(value, Array):
        return Array([with_unset_hidden(item) for item in value.items])
    return Withheld() if is_unset(value) else value


class UnsetSecrets:
    """Puts the stored value in the place of each one that needs an unset parameter."""

    def __init__(self, catalog: Catalog, parameters: Iterable[Value]) -> None:
        self._catalog = catalog
        self._unset = [each for each in parameters if marks_of(each) & UNKNOWN]

    def kept(
        self, resource_type: ResourceType, desired: Object, stored: Object
    ) -> tuple[Object, list[Path]]:
        """Return the state, and the paths at which more than a secret went uncompared."""
        if not self._unset:
            return desired, []
        paths: list[Path] = []
        state = self._kept(desired, stored, (), paths)
        assert isinstance(state, Object)
        secret = {e.path for e in leaves(self._catalog, resource_type, desired) if e.is_secret}
        return state, [each for each in paths if each not in secret]

    def _kept(self, new: Value, old: Value, path: Path, uncompared: list[Path]) -> Value:
        if not marks_of(new) & UNKNOWN:
            return new
        if is_unset(new) and old is not None:
            is_only_secret = marks_of(new) & HIDDEN and any(new is each for each in self._unset)
            if not is_only_secret or isinstance(old, Object | Array):
                uncompared.append(path)
            return old
        if isinstance(new, Object) and isinstance(old, Object):
            return Object(
                {
                    key: self._kept(item, old.get(key), (*path, key), uncompared)
                    for key, item in new.entries.items()
                }
            )
        if isinstance(new, Array) and isinstance(old, Array):
            pairs = enumerate(zip(new.items, counterparts(new, old.items), strict=True))
            return Array([self._kept(*pair, (*path, at), uncompared) for at, pair in pairs])
        return with_unset_hidden(new)
