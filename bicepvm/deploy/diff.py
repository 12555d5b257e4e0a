"""The difference between a resource's stored and desired properties, as data."""

import json
from collections.abc import Hashable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from bicepvm import limits
from bicepvm.catalog import settings
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.secret_properties import settings_for
from bicepvm.catalog.settings import NO_SETTINGS, Catalog, Setting
from bicepvm.deploy.desired import items_of
from bicepvm.deploy.reports import Delta, DeltaKind
from bicepvm.deploy.tenant import Withheld
from bicepvm.model.budget import Budget
from bicepvm.model.equality import equal, identity
from bicepvm.model.paths import Path, step_text
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import quote, well_formed
from bicepvm.model.values import (
    EMPTY_OBJECT,
    HIDDEN,
    HIDDEN_TEXT,
    UNKNOWN,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    marks_of,
    reveal_all,
)
from bicepvm.text import with_lf

ROOT = "properties"


class Difference(NamedTuple):
    """Two values that differ, under the property `key`. It holds secrets, unlike its `delta`.

    `item` is the item that they belong to, if the property is a set. `below` leads on from there.
    """

    key: str
    old: Value
    new: Value
    item: Value = None
    below: Path = ()

    def inside(self, step: str | int, old: Value, new: Value) -> "Difference":
        return Difference(self.key, old, new, self.item, (*self.below, step))

    @property
    def path(self) -> str:
        key = step_text(self.key) if self.key else ""
        item = "" if self.item is None else _item_text(self.item)
        return "".join([ROOT, key, item, *map(step_text, self.below)])

    @property
    def delta(self) -> Delta:
        return delta_of(self.old, self.new, self.path)


def additions(value: Value, path: Path = ()) -> Iterator[tuple[Path, Value]]:
    """What a create sets: each value that is not an object with entries."""
    if isinstance(value, Object) and value.entries:
        for key, item in value.entries.items():
            yield from additions(item, (*path, key))
    else:
        yield path, value


def delta_of(old: Value, new: Value, path: str) -> Delta:
    """The delta of two values that differ. Null stands for one that is absent."""
    if old is None:
        return Delta(path, DeltaKind.ADD, None, to_plain(new))
    if new is None:
        return Delta(path, DeltaKind.REMOVE, to_plain(old), None)
    # Where one side is a secret, the other is or was one too.
    before = HIDDEN_TEXT if marks_of(new) & HIDDEN else to_plain(old)
    is_hidden = isinstance(old, Secret) and not isinstance(new, Unknown)
    return Delta(path, DeltaKind.CHANGE, before, HIDDEN_TEXT if is_hidden else to_plain(new))


class Sameness:
    """Compares values. `is_blind`: a secret differed only as the tenant cannot compare it."""

    def __init__(self) -> None:
        self.is_blind = False
        # Both sides are within the limits on size already.
        self._budget = Budget(limits.INT_MAX)

    def is_same(self, old: Value, new: Value) -> bool:
        if old is new:
            return True
        if marks_of(new) & UNKNOWN:
            return False
        if isinstance(old, Withheld):
            matches = old.matches(new)
            self.is_blind |= matches is None
            return bool(matches)
        if isinstance(old, Secret):
            old = reveal_all(old)
        if isinstance(old, str) and isinstance(new, str):
            return old == well_formed(new)
        return equal(old, reveal_all(new), self._budget)


class Comparison(Sameness):
    """Finds the `differences` from a resource's stored properties to the desired ones."""

    def __init__(
        self, catalog: Catalog, resource_type: ResourceType, stored: Object, desired: Object
    ) -> None:
        super().__init__()
        self.differences: list[Difference] = []
        for key in _keys(stored, desired):
            old, new = stored.get(key), desired.get(key)
            if old is new:
                continue
            declared = resource_type.properties.get(key)
            if declared is not None and declared.document:
                old, new = _same_line_ends(old, new)
            are_lists = isinstance(old, Array | None) and isinstance(new, Array | None)
            if declared is not None and declared.is_set and are_lists:
                self._sets(key, items_of(old), items_of(new))
                continue
            holder = NO_SETTINGS
            if key == ROOT:
                holder = settings_for(catalog, resource_type, desired)
                if old is None and isinstance(new, Object):
                    old = EMPTY_OBJECT
            self._compare(Difference(key, old, new), holder)

    def _compare(self, pair: Difference, holder: Setting) -> None:
        old, new = pair.old, pair.new
        if isinstance(old, Object) and isinstance(new, Object):
            for key in _keys(old, new):
                member = settings.member(holder, key)
                if new.spelling(key) is not None or not _holds_default(old.get(key), member):
                    self._compare(pair.inside(key, old.get(key), new.get(key)), member)
        elif isinstance(old, Array) and isinstance(new, Array) and _pair_up(old, new):
            for index, (before, after) in enumerate(zip_longest(old.items, new.items)):
                self._compare(pair.inside(index, before, after), holder)
        elif not self.is_same(old, new) and not _differ_in_line_ends_only(old, new):
            self.differences.append(pair)

    def _sets(self, name: str, old: Sequence[Value], new: Sequence[Value]) -> None:
        unmatched: dict[Hashable, list[Value]] = {}
        for item in old:
            unmatched.setdefault(self._key(item), []).append(item)
        withheld = [each for each in old if isinstance(_identifier(each), Withheld)]
        seen: set[Hashable] = set()
        for item in new:
            key = self._key(item)
            twin = next(
                (w for w in withheld if self.is_same(_identifier(w), _identifier(item))), None
            )
            if key in seen:
                continue
            seen.add(key)
            before = unmatched.pop(key if twin is None else self._key(twin), [None])[0]
            self._compare(Difference(name, before, item, item), NO_SETTINGS)
        for item, *_ in unmatched.values():
            self.differences.append(Difference(name, item, None, item))

    def _key(self, item: Value) -> Hashable:
        identifier = _identifier(item)
        if isinstance(identifier, Withheld) or marks_of(identifier) & UNKNOWN:
            return object, id(item)
        return identity(reveal_all(identifier), self._budget)


def _keys(old: Object, new: Object) -> list[str]:
    return [*new.entries, *(key for key in old.entries if new.spelling(key) is None)]


def _same_line_ends(old: Value, new: Value) -> tuple[Value, Value]:
    """A template saved with CRLF does not change the text that it deployed with LF."""
    if isinstance(old, str) and isinstance(new, str) and ("\r" in old or "\r" in new):
        return with_lf(old), with_lf(new)
    return old, new


def _differ_in_line_ends_only(old: Value, new: Value) -> bool:
    """Only for text of several lines: in one, such as a delimiter, the break is the point."""
    before, after = _same_line_ends(old, new)
    return isinstance(before, str) and before == after and "\n" in before.strip("\n")


def _pair_up(old: Array, new: Array) -> bool:
    """Lists of objects, and lists with secrets, are compared item by item; others whole."""
    has_null = any(each is None for array in (old, new) for each in array.items)
    is_rich = old.depth > 1 or new.depth > 1 or bool((old.marks | new.marks) & HIDDEN)
    return is_rich and (not has_null or len(old.items) == len(new.items))


def _holds_default(value: Value, setting: Setting) -> bool:
    if isinstance(value, Object) and setting.members:
        return all(_holds_default(v, settings.member(setting, k)) for k, v in value.entries.items())
    return value is not None and type(value) is type(setting.default) and value == setting.default


def _identifier(item: Value) -> Value:
    return item.get("id") if isinstance(item, Object) and item.spelling("id") else item


def _item_text(item: Value) -> str:
    identifier = _identifier(item)
    if isinstance(identifier, Array | Object):
        return "[…]"
    plain = to_plain(identifier)
    shown = plain if isinstance(plain, str) else json.dumps(plain)
    text = quote(identifier) if isinstance(identifier, str) else shown
    return f"[{text}]" if identifier is item else f"[id={text}]"
