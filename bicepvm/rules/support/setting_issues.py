"""Walks each resource's values against the catalogue, once, for all the rules on settings."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bicepvm.binding.origins import Origin, origin_in_body
from bicepvm.binding.symbols import Bindings
from bicepvm.catalog import setting_fit as fit
from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import CLUSTERS, DEVICES
from bicepvm.catalog.secret_properties import settings_for
from bicepvm.catalog.settings import NO_SETTINGS, Catalog, Setting
from bicepvm.diagnostics.finding import Fix, replacement
from bicepvm.evaluate.instances import Instance
from bicepvm.model.paths import Path, path_text
from bicepvm.model.strings import quote
from bicepvm.model.values import Array, Object, Unknown, Value, unfold
from bicepvm.syntax import tree

# Each costs a search for what was meant.
_MOST_ISSUES = 2_000
_RELATION_TYPES = ("director", "cluster")
_AN_OBJECT = Setting({"type": "object"})
_INNER: Path = ("properties",)


class IssueKind(Enum):
    MISSPELT_KEY = auto()
    MISPLACED_KEY = auto()
    UNLISTED_KEY = auto()
    MISSING_KEY = auto()
    MISSPELT_TYPE = auto()
    WRONG_KIND = auto()
    WRONG_VALUE = auto()
    UNLISTED_VALUE = auto()
    OUT_OF_RANGE = auto()


class SettingIssue(NamedTuple):
    """A setting or property that does not fit the catalogue.

    `path` starts inside the resource's `properties`. `meant` has the keys, places or values that
    were probably meant, and `wanted` all that would do. `holder` is the object that has the key.
    """

    kind: IssueKind
    instance: Instance
    path: Path
    origin: Origin
    value: Value
    meant: Sequence[str] = ()
    wanted: Sequence[str] = ()
    holder: Object | None = None
    is_secret: bool = False

    @property
    def name(self) -> str:
        """Its path for a message. A setting is named from the inner `properties`."""
        return path_text(self.path[1:] if str(self.path[0]).lower() == "properties" else self.path)

    @property
    def is_literal(self) -> bool:
        """Whether the value is written out at the setting itself."""
        node = self.origin.value
        return self.origin.is_exact and isinstance(node, tree.Literal) and node.value == self.value

    def value_fix(self) -> Fix | None:
        if self.meant and self.is_literal:
            return replacement(self.origin.value, quote(self.meant[0]))
        return None


def _possible(value: Value) -> Sequence[Value]:
    """Each value that an unknown condition may choose."""
    if isinstance(value, Unknown) and value.options:
        return [each for option in value.options for each in _possible(option)]
    return (unfold(value),)


def _items(value: Value) -> Iterator[tuple[int, Value]]:
    for each in _possible(value):
        if isinstance(each, Array):
            for at, item in enumerate(each.items):
                yield from ((at, one) for one in _possible(item))
        elif isinstance(each, Unknown) and each.sample is not None:
            yield 0, each.sample


def _places(holder: Setting, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The path of each setting that is not in a list."""
    for each in holder.members.values():
        if each.suggest:
            yield (*above, each.name)
            if each.kinds != "array":
                yield from _places(each, (*above, each.name))


class SettingChecker:
    """Checks the instances of one template in turn, and collects their `issues`."""

    def __init__(self, bindings: Bindings, catalog: Catalog) -> None:
        self._bindings = bindings
        self._catalog = catalog
        self._seen: set[object] = set()
        self.issues: list[SettingIssue] = []

    def _is_new(self, *what: object) -> bool:
        """Note that this was seen, and say if it is the first time. A loop repeats its mistakes."""
        count = len(self._seen)
        self._seen.add((self._instance.symbol, self._root, *what))
        return len(self._seen) > count and len(self.issues) < _MOST_ISSUES

    def _issue(self, kind: IssueKind, path: Path, value: Value) -> SettingIssue:
        origin = origin_in_body(self._bindings, self._instance.symbol, ("properties", *path))
        return SettingIssue(kind, self._instance, path, origin, value)

    def _add(
        self,
        kind: IssueKind,
        path: Path,
        value: Value,
        meant: Sequence[str] = (),
        wanted: Sequence[str] = (),
    ) -> None:
        if self._is_new(kind, path):
            self.issues.append(self._issue(kind, path, value)._replace(meant=meant, wanted=wanted))

    def check(self, instance: Instance, properties: Object) -> None:
        resource_type = instance.type
        self._instance, self._properties = instance, properties
        self._root = settings_for(self._catalog, resource_type, properties)
        for key, value in self._properties.entries.items():
            declared = resource_type.find(key)
            if declared is None:
                continue
            if declared.name == "properties" and self._root is not NO_SETTINGS:
                for each in _possible(value):
                    self._check_members(self._root, each, _INNER)
            elif declared.name == "type" and resource_type.settings:
                for each in _possible(value):
                    self._check_type(each)
            elif declared.suggestions:
                self._check_suggested((key,), value, declared.suggestions)
            elif declared.name == "relations":
                for at, item in _items(value):
                    if isinstance(item, Object):
                        self._check_suggested((key, at, "type"), item.get("type"), _RELATION_TYPES)
            elif resource_type is CLUSTERS and declared.name == "port":
                self._check_range((key,), value)
            elif resource_type is CLUSTERS and declared.name == "directors":
                for at, item in _items(value):
                    if isinstance(item, Object):
                        self._check_range((key, at, "port"), item.get("port"))

    def _check_type(self, name: Value) -> None:
        section = self._instance.type.settings
        if isinstance(name, str) and self._is_new("type", name):
            known = self._catalog.type_names(section)
            if not fit.is_listed(name, known):
                meant = fit.types_meant(name, known)
                kind = IssueKind.MISSPELT_TYPE if meant else IssueKind.UNLISTED_VALUE
                self._add(kind, ("type",), name, meant)

    def _check_suggested(self, path: Path, value: Value, known: Sequence[str]) -> None:
        for each in _possible(value):
            is_odd = isinstance(each, str) and each not in known and not fit.is_listed(each, known)
            if is_odd and self._is_new(path, each):
                meant = fit.values_meant(str(each), known)
                kind = IssueKind.WRONG_VALUE if meant else IssueKind.UNLISTED_VALUE
                self._add(kind, path, each, meant, known)

    def _check_range(self, path: Path, value: Value) -> None:
        for each in _possible(value):
            if isinstance(each, int | float) and not isinstance(each, bool):
                keys = tuple(step.lower() for step in path[-2:] if isinstance(step, str))
                if wanted := fit.broken_range(keys, each):
                    self._add(IssueKind.OUT_OF_RANGE, path, each, wanted=[wanted])

    def _check_members(self, holder: Setting, value: Value, path: Path) -> None:
        given = value.certain if isinstance(value, Unknown) else value
        if not isinstance(given, Object) or not self._is_new(holder, given):
            return
        for key, item in given.entries.items():
            setting = settings.member(holder, key)
            if setting.name != key and not holder.is_open and self._is_new(path, key, None):
                self.issues.append(self._unknown_key(holder, given, (*path, key), key))
            if setting is not NO_SETTINGS and not setting.secret:
                for each in _possible(item):
                    self._check_value(setting, each, (*path, key))
        if isinstance(value, Unknown):
            return  # It may have more keys than those that are certain.
        for setting in holder.members.values():
            if setting.required and given.get(setting.name) is None:
                self._add(IssueKind.MISSING_KEY, (*path, setting.name), None)

    def _check_value(self, setting: Setting, value: Value, path: Path) -> None:
        if not fit.fits_kind(setting, value):
            self._add(IssueKind.WRONG_KIND, path, value, wanted=setting.kinds.split("|"))
        elif not isinstance(value, str | int | float):
            if setting.members:
                self._check_members(setting, value, path)
                for at, item in _items(value):
                    self._check_item(setting, item, (*path, at))
        elif setting.values and not fit.is_listed(value, setting.values):
            if self._is_new(path, value):
                self._add_unlisted(setting, value, path)
        elif isinstance(value, str) and not setting.values and setting.name in fit.USUAL_VALUES:
            if meant := fit.usual_values_meant(setting.name, value):
                usual = [*fit.USUAL_VALUES[setting.name]]
                self._add(IssueKind.WRONG_VALUE, path, value, meant, usual)
        elif not isinstance(value, str) and not settings.is_always_secret(setting.name):
            self._check_range(path, value)

    def _check_item(self, setting: Setting, item: Value, path: Path) -> None:
        # An open list also takes plain names.
        if setting.kinds == "array" and not setting.is_open and not fit.fits_kind(_AN_OBJECT, item):
            self._add(IssueKind.WRONG_KIND, path, item, wanted=["object"])
        self._check_members(setting, item, path)

    def _add_unlisted(self, setting: Setting, value: Value, path: Path) -> None:
        known = [str(each) for each in setting.values]
        if not isinstance(setting.values[0], str):
            self._add(IssueKind.OUT_OF_RANGE, path, value, wanted=known)
            return
        meant = fit.values_meant(str(value), known) or fit.values_overlapping(str(value), known)
        is_closed = self._instance.type is DEVICES and setting.name == "protocol"
        kind = IssueKind.WRONG_VALUE if meant or is_closed else IssueKind.UNLISTED_VALUE
        self._add(kind, path, value, meant, known)

    def _unknown_key(self, holder: Setting, given: Object, path: Path, key: str) -> SettingIssue:
        """Decide whether a key that `holder` lacks is misplaced, misspelt or just not listed."""
        value = given.entries[key]
        suggested = {each.name: each for each in holder.members.values() if each.suggest}
        meant = fit.keys_meant(key, suggested)
        is_respelt = bool(meant) and fit.bare(meant[0]) == fit.bare(key)
        if not is_respelt and (places := self._places_for(key, path)):
            is_secret = any(map(self._is_secret_at, places))
            names = [path_text((*_INNER, *each)) for each in places]
            issue = self._issue(IssueKind.MISPLACED_KEY, path, value)
            return issue._replace(meant=names, is_secret=is_secret)
        if not meant and isinstance(value, str):
            # As `protocol: 'tcp'` where the setting that takes 'tcp' is `type`.
            lacking = (each for each in suggested.values() if given.spelling(each.name) is None)
            meant = [each.name for each in lacking if value in each.values and value != "none"]
            if len(meant) > 1 or key not in ("protocol", "type"):
                meant = []
        is_secret = any(suggested[each].secret or settings.is_always_secret(each) for each in meant)
        kind = IssueKind.MISSPELT_KEY if meant else IssueKind.UNLISTED_KEY
        return self._issue(kind, path, value)._replace(
            meant=meant, holder=given, is_secret=is_secret
        )

    def _places_for(self, key: str, path: Path) -> list[Path]:
        """Where else the key is known, and not given yet."""
        word, resource_type = fit.bare(key), self._instance.type
        places: list[Path] = [
            (*_INNER, *each)
            for each in _places(self._root)
            if word in (fit.bare(each[-1]), fit.bare("".join(each)))
        ]
        if len(path) == 2:
            places += self._places_in_lists(key)
            outer = [(name,) for name in resource_type.properties if fit.bare(name) == word]
            if outer == [_INNER]:
                return [_INNER]
            # A resource's `status` is text, and that of a group of settings is a bool.
            is_switch = isinstance(self._given(path), bool)
            if outer and not (is_switch and places):
                places = [outer[0]]
        return [each for each in places if self._given(each) is None]

    def _places_in_lists(self, key: str) -> Iterator[Path]:
        """Only lists that are given, and none of whose items has the key."""
        for each in self._root.members.values():
            if key in each.members and key not in ("name", "type"):
                items = [item for _, item in _items(self._given((*_INNER, each.name)))]
                if items and not any(isinstance(e, Object) and e.spelling(key) for e in items):
                    yield (*_INNER, each.name, 0, key)

    def _is_secret_at(self, path: Path) -> bool:
        setting = self._root
        for step in path[1:]:
            setting = settings.member(setting, step) if isinstance(step, str) else setting
        return setting.secret or settings.is_always_secret(setting.name)

    def _given(self, path: Path) -> Value:
        value: Value = self._properties
        for step in path:
            value = unfold(value)
            value = value.get(str(step)) if isinstance(value, Object) else None
        return value
