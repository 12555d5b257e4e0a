"""The devices, targets, pipelines and routes of a configuration: their names and links."""

import re
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from bicepvm.catalog.listeners import Listener, listener_of
from bicepvm.catalog.resource_types import ADVANCED_ROUTES, DEVICES, DIRECTORS, PIPELINES, TARGETS
from bicepvm.catalog.schema import ResourceType
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.model.plain import from_plain
from bicepvm.model.values import Object
from bicepvm.scaffold.yaml_import.nodes import Node
from bicepvm.scaffold.yaml_import.values import SWITCHES, Values

SECTIONS = {
    "pipelines": PIPELINES,
    "devices": DEVICES,
    "targets": TARGETS,
    "routes": ADVANCED_ROUTES,
}
_LONGEST_NAMES = {TARGETS: 64, ADVANCED_ROUTES: 50}
_SHORTEST_ROUTE_NAME = 3


class Entry(NamedTuple):
    """One item of the configuration, with its name and its symbol in the template."""

    node: Node
    written_name: str
    name: str
    symbol: str

    @property
    def id(self) -> Expression:
        return Expression(f"{self.symbol}.id")


class Entries:
    """All the entries, by resource type. It keeps their names apart, and their ports."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self.of: dict[ResourceType, list[Entry]] = {each: [] for each in SECTIONS.values()}
        self._taken: set[tuple[ResourceType, str]] = set()
        self._tries: Counter[tuple[ResourceType, str]] = Counter()
        self._chains: dict[tuple[str, ...], Expression] = {}
        self._outside: dict[str, Entry] = {}
        self._relations: list[Data] = []
        self._listeners: Counter[Listener] = Counter()

    def add(self, kind: ResourceType, node: Node, default_name: str = "") -> None:
        written = node.text_of("name") or default_name
        is_usable = written and not self._values.secrets.show_in(written)
        name = self.free_name(kind, written if is_usable else kind.noun.split()[-1])
        if name != written:
            self._values.warn(
                node,
                f"This {kind.noun} is named '{name}' in the template: "
                + ("its own name is taken or not allowed." if is_usable else "it needs a name."),
            )
        self.of[kind].append(Entry(node, written, name, self._values.builder.symbol(name)))

    def free_name(self, kind: ResourceType, wanted: str) -> str:
        """Take the allowed, unused name that is closest to the one wanted."""
        if kind is PIPELINES:
            stem = re.sub("[^a-z0-9_]+", "_", wanted.lower())
        else:
            # A slash parts the two halves of a quick route's name.
            stem = "".join(c if c.isprintable() and c != "/" else "-" for c in wanted.strip())
        stem = stem or "unnamed"
        if kind is ADVANCED_ROUTES and len(stem) < _SHORTEST_ROUTE_NAME:
            stem += "_route"
        longest = _LONGEST_NAMES.get(kind, 256)
        name = stem = stem[:longest]
        while (kind, name.lower()) in self._taken:
            self._tries[kind, stem] += 1
            suffix = f"_{self._tries[kind, stem] + 1}"
            name = stem[: longest - len(suffix)] + suffix
        self._taken.add((kind, name.lower()))
        return name

    def referred(self, holder: Node, section: str) -> tuple[list[Entry], bool]:
        """What the holder's list names, by name, pattern or id, and whether all was found."""
        kind, listed = SECTIONS[section], holder.get(section)
        if listed is None:
            return [], True
        found: dict[Entry, None] = {}
        is_complete = True
        for item in listed.as_list():
            name = item.text or item.text_of("name")
            matches = self._matching(kind, name or item.text_of("id"), item)
            if not matches and kind is PIPELINES and self._is_plain_name(name):
                matches = [self._outside_pipeline(name, item)]
            self.warn_of_others(item, "name", "id")
            if not matches:
                is_complete = False
                self._values.warn(
                    item,
                    f"The reference is left out: these files have no such {kind.noun}. "
                    "Import its file too, or refer to it as an 'existing' resource.",
                )
            found.update(dict.fromkeys(matches))
        return list(found), is_complete

    def _matching(self, kind: ResourceType, wanted: str, reference: Node) -> list[Entry]:
        if not wanted:
            return []
        if "*" not in wanted:
            with_id = [each for each in self.of[kind] if each.node.text_of("id") == wanted]
            return self.named(kind, wanted, reference) or self._one_of(with_id, reference)
        matches = [each for each in self.of[kind] if fnmatchcase(each.written_name, wanted)]
        nearest = _nearest(matches, reference)
        taken = {each.written_name for each in nearest}
        if others := [each for each in matches if each.written_name not in taken]:
            self._values.warn(
                reference,
                f"This pattern is matched in the nearest files only, so '{others[0].name}' at "
                f"{others[0].node.place} is not among its matches. Add it if it is meant.",
            )
        return nearest

    def named(self, kind: ResourceType, wanted: str, reference: Node) -> list[Entry]:
        """The entry that a name means at the reference, if there is one."""
        found = [each for each in self.of[kind] if wanted and each.written_name == wanted]
        return self._one_of(found, reference)

    def _one_of(self, candidates: list[Entry], reference: Node) -> list[Entry]:
        nearest = _nearest(candidates, reference)
        if len(nearest) > 1:
            first, second = (each.node.place for each in nearest[:2])
            message = f"This could mean what is at {first} or at {second}. The first is taken."
            self._values.warn(reference, message)
        return nearest[:1]

    def _is_plain_name(self, name: str) -> bool:
        """Whether it is neither a pattern, an id, a variable nor a secret."""
        is_word = re.fullmatch(r"[\w .-]+", name) and not name.isdecimal()
        return bool(is_word) and not self._values.secrets.show_in(name)

    def _outside_pipeline(self, written: str, reference: Node) -> Entry:
        """An `existing` pipeline, for a name that the files do not define."""
        if written not in self._outside:
            name = self.free_name(PIPELINES, written)
            symbol = self._values.builder.symbol(name)
            self._values.builder.existing(symbol, PIPELINES, name)
            self._outside[written] = Entry(reference, written, name, symbol)
            self._values.warn(
                reference,
                f"These files have no such pipeline, so the template refers to '{name}' as "
                "'existing'. The tenant must have it, or import its file too.",
            )
        return self._outside[written]

    def pipeline_id(self, owner: Entry, pipelines: list[Entry]) -> dict[str, Data]:
        """The `pipelineId` property, if any. A new pipeline calls an endpoint's several in turn."""
        if len(pipelines) < 2:
            return {"pipelineId": pipelines[0].id} if pipelines else {}
        names = tuple(each.name for each in pipelines)
        if names not in self._chains:
            name = self.free_name(PIPELINES, f"{owner.name}_pipelines")
            symbol = self._values.builder.symbol(name)
            calls = "".join(f'  - pipeline:\n      name: "{each}"\n' for each in names)
            properties = {"content": f"processors:\n{calls}"}
            called = [each.symbol for each in pipelines]
            self._values.builder.resource(symbol, PIPELINES, name, properties, depends_on=called)
            self._chains[names] = Expression(f"{symbol}.id")
        self._values.warn(
            owner.node,
            f"'{owner.name}' can have only one pipeline, so a new one calls its "
            f"{len(names)} pipelines in turn.",
        )
        return {"pipelineId": self._chains[names]}

    def status(self, entry: Entry) -> str:
        node = entry.node.get("status")
        if node is None:
            return "active"
        word = (node.text or "").lower()
        is_on = {**SWITCHES, "active": True, "passive": False, "1": True, "0": False}.get(word)
        if is_on is None:
            self._values.warn(node, "This status is neither true nor false, so it is 'passive'.")
        return "active" if is_on else "passive"

    def warn_of_others(self, node: Node, *known: str) -> None:
        """Warn of each key that is not `known`."""
        for key, value in (node.entries or {}).items():
            if key not in known and not value.is_null:
                # What is not a plain word may be a value that lost its key.
                what = f"'{key}'" if re.fullmatch("[A-Za-z_]{1,24}", key) else "This key"
                self._values.warn(value, f"{what} is left out: a template has no place for it.")

    def relations_of(self, device: Entry) -> Data:
        """A device's relations. A second listener on a port goes on another director."""
        inner = device.node.get("properties")
        where = {key.lower(): n.text for key, n in ((inner and inner.entries) or {}).items()}
        properties = Object({"type": device.node.text_of("type"), "properties": from_plain(where)})
        index = 0
        if listener := listener_of(properties):
            index = self._listeners[listener]
            self._listeners[listener] += 1
        if index:
            self._values.warn(
                device.node,
                f"'{device.name}' listens on the port of an earlier device, so it is put on "
                "another director. To keep them together, change its port and its relations.",
            )
        return [self._relation(index)]

    def relations_of_all(self) -> Data:
        self._relation(0)
        return list(self._relations)

    def _relation(self, index: int) -> Data:
        """The relation to the director of this number: `existing`, and named by a parameter."""
        if index == len(self._relations):
            about = "The name of a director that exists."
            symbol = self._values.builder.existing_by_parameter(DIRECTORS, about, None)
            self._relations.append({"id": Expression(f"{symbol}.id"), "type": "director"})
        return self._relations[index]


def _nearest(entries: list[Entry], reference: Node) -> list[Entry]:
    """Those in the reference's own file, or else in the nearest folder above it that has any."""
    if len(entries) < 2:
        return entries
    own = Path(reference.source.path).resolve()
    paths = {each: Path(each).resolve() for each in {entry.node.source.path for entry in entries}}
    for place in (own, *own.parents):
        inside = {name for name, path in paths.items() if path.is_relative_to(place)}
        if inside:
            return [each for each in entries if each.node.source.path in inside]
    return entries
