"""Puts the documents of a configuration together as one template."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import PurePath
from typing import NamedTuple

from bicepvm import graphs, limits
from bicepvm.catalog.resource_types import (
    ADVANCED_ROUTES,
    DEVICES,
    PIPELINES,
    QUICK_ROUTES,
    TARGETS,
)
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import NO_SETTINGS
from bicepvm.check.templates import check_template
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model.bicep_text import Data, Expression, string_text
from bicepvm.model.strings import quote
from bicepvm.project.config import Config
from bicepvm.scaffold.yaml_import.entries import SECTIONS, Entries, Entry
from bicepvm.scaffold.yaml_import.nodes import Node, read_documents
from bicepvm.scaffold.yaml_import.values import Values, content_of
from bicepvm.text import Source

_ABOUT = "Imported from a DataStream YAML configuration."
# The keys of a device, a target and a route alike.
_KEYS = ("id", "name", "description", "pipelines", "status", "properties")
_CALLED = re.compile(r'(?:\{\{\s*IngestPipeline\s+")?(.*?)(?:\.ya?ml)?(?:"\s*\}\})?', re.DOTALL)


class Imported(NamedTuple):
    """A template, and the text of each file that it loads, by that file's name."""

    text: str
    warnings: list[str]
    files: dict[str, str]


def import_configuration(
    sources: Sequence[Source], config: Config, pipelines_at: str | None = None
) -> Imported:
    """One template for these YAML files. Raises `InputError` if it would not pass a check.

    With `pipelines_at`, it loads its pipelines from that folder, as a path from its own.
    """
    imported = _imported(sources, TemplateBuilder(_ABOUT), config)
    _check(imported.text, config)
    if pipelines_at is None:
        return imported
    # The check was of the template that a build would make of this one.
    return _imported(sources, TemplateBuilder(_ABOUT), config, pipelines_at)


def import_declarations(source: Source, config: Config, taken: Iterable[str]) -> Imported:
    """As `import_configuration`, for a template that has the symbols `taken` already."""
    imported = _imported([source], TemplateBuilder("", taken), config)
    _check(imported.text, config)
    # What was left out must stay in sight.
    notes = "".join(f"// {' '.join(each.split())}\n" for each in imported.warnings)
    return imported._replace(text=notes + imported.text)


def _imported(
    sources: Sequence[Source],
    builder: TemplateBuilder,
    config: Config,
    pipelines_at: str | None = None,
) -> Imported:
    documents = [node for each in sources for node in read_documents(each) if not node.is_null]
    importer = _Importer(builder, config, pipelines_at)
    importer.write(documents)
    if not builder.written and not builder.warnings:
        raise InputError("There is nothing to import: no devices, targets, pipelines or routes.")
    return Imported(builder.text(), list(builder.warnings), importer.files)


def _check(text: str, config: Config) -> None:
    if len(text.encode()) > limits.TEMPLATE_BYTES:
        raise InputError(
            f"The template would be over the limit of {limits.TEMPLATE_BYTES // limits.MIB} MiB. "
            "Import the configuration in parts."
        )
    # Only the backend's errors count here, and not a warning that the project has made one.
    for found in check_template(
        Source(text), ParameterSources(), config._replace(rules=(), policies=())
    ):
        if found.severity is Severity.ERROR:
            raise InputError(
                f"The template would have the error {found.code}, so none is written. "
                "Import the configuration in parts to find what causes it."
            )


def _listed(document: Node) -> Iterator[tuple[ResourceType, Node]]:
    """The items of a document, each with the resource type that it becomes."""
    if document.entries is None:
        raise document.refusal("Expected a mapping with devices, targets, pipelines or routes.")
    if "processors" in document.entries:
        yield PIPELINES, document
        return
    for key, kind in SECTIONS.items():
        section = document.get(key)
        if section is None:
            continue
        if section.items is None:
            raise section.refusal(f"'{key}' must be a list. Start each of its items with '- '.")
        for item in section.items:
            if item.entries is None:
                raise item.refusal(f"Each of '{key}' must be a mapping, with a name.")
            yield kind, item


class _Importer:
    """Declares the entries of a configuration in a template."""

    def __init__(self, builder: TemplateBuilder, config: Config, pipelines_at: str | None) -> None:
        self.files: dict[str, str] = {}
        self._pipelines_at = pipelines_at
        self._catalog = config.catalog
        self._builder = builder
        self._values = Values(builder, allows_references=config.allow_secret_references)
        self._entries = Entries(self._values)
        self._awaited: dict[Entry, list[Entry]] = {}
        # A device and a target can be joined by only one quick route.
        self._joined: set[tuple[Entry, Entry]] = set()

    def write(self, documents: list[Node]) -> None:
        listed = [each for document in documents for each in _listed(document)]
        if not listed:
            return
        if len(listed) > limits.RESOURCES:
            raise listed[limits.RESOURCES][1].refusal(
                f"A template holds at most {limits.RESOURCES} resources. Import them in parts."
            )
        # All secrets are found first, since one may be repeated before it is met.
        for document in documents:
            self._values.secrets.find(document, NO_SETTINGS, skipping=SECTIONS)
        for kind, node in listed:
            self._values.secrets.find(node, NO_SETTINGS, skipping=("properties",))
            if inner := node.get("properties"):
                known = self._catalog.settings_of(kind.settings, node.text_of("type"))
                self._values.secrets.find(inner, known)
        for kind, node in listed:
            stem = PurePath(node.source.path).stem.strip("<>")
            self._entries.add(kind, node, stem if node in documents else "")
        for document in documents:
            if "processors" not in (document.entries or {}):
                self._entries.warn_of_others(document, *SECTIONS)
        for kind, entries in self._entries.of.items():
            for entry in entries:
                if kind is PIPELINES:
                    self._pipeline(entry)
                elif kind is ADVANCED_ROUTES:
                    self._route(entry)
                else:
                    self._endpoint(kind, entry)
                self._check_count(entry)

    def _endpoint(self, kind: ResourceType, entry: Entry) -> None:
        """Declare a device or a target."""
        node, values = entry.node, self._values
        type_name = node.text_of("type")
        if not type_name:
            raise node.refusal(f"This {kind.noun} has no 'type'. Add one.")
        properties: dict[str, Data] = {"type": type_name}
        texts = {"description": "description"} | ({"if": "filter"} if kind is TARGETS else {})
        own_keys = ["tags"] if kind is DEVICES else []
        self._entries.warn_of_others(node, *_KEYS, "type", *texts, *own_keys)
        for key, name in texts.items():
            if text := node.get(key):
                properties[name] = values.text(text, entry.symbol, key)
        properties["status"] = self._entries.status(entry)
        if kind is DEVICES:
            if tags := node.get("tags"):
                properties["tags"] = [values.text(n, entry.symbol, "tags") for n in tags.as_list()]
            properties["relations"] = self._entries.relations_of(entry)
        pipelines, _ = self._entries.referred(node, "pipelines")
        properties |= self._entries.pipeline_id(entry, pipelines)
        if inner := node.get("properties"):
            known = self._catalog.settings_of(kind.settings, type_name)
            properties["properties"] = values.settings(inner, known, entry.symbol)
        self._builder.resource(entry.symbol, kind, entry.name, properties)

    def _pipeline(self, entry: Entry) -> None:
        """Declare a pipeline, after those that it calls."""
        renamed: dict[Node, str] = {}
        if (name := entry.node.get("name")) and name.text != entry.name:
            renamed[name] = entry.name
        awaited = self._awaited[entry] = []
        for node in entry.node.walk():
            call = node.get("pipeline")
            name = call and call.get("name")
            written = name and _CALLED.fullmatch(name.text or "")
            if not name or not written:
                continue
            for called in self._entries.named(PIPELINES, written[1], name):
                if called.name != called.written_name:
                    renamed[name] = called.name
                if called not in awaited and not self._waits_for(called, entry):
                    awaited.append(called)
        found = content_of(entry.node, entry.symbol, renamed, self._values)
        content: Data = found.filled(string_text(found.text)) if found.parameters else found.text
        if self._pipelines_at is not None:
            self.files[f"{entry.name}.yml"] = found.text
            path = posixpath.normpath(f"{self._pipelines_at}/{entry.name}.yml")
            content = found.filled(f"loadTextContent({quote(path)})")
        after = [each.symbol for each in awaited]
        self._builder.resource(
            entry.symbol, PIPELINES, entry.name, {"content": content}, depends_on=after
        )

    def _waits_for(self, first: Entry, second: Entry) -> bool:
        """Whether `first` depends on `second`. Pipelines may call in a circle; resources cannot."""
        return second in graphs.reachable([first], lambda each: self._awaited.get(each, ()))

    def _route(self, route: Entry) -> None:
        """Declare quick routes where they can say it, and advanced routes otherwise."""
        node, entries = route.node, self._entries
        entries.warn_of_others(node, *_KEYS, "if", "devices", "targets")
        devices, has_devices = entries.referred(node, "devices")
        targets, has_targets = entries.referred(node, "targets")
        pipelines, has_pipelines = entries.referred(node, "pipelines")
        if not (has_pipelines and (devices or has_devices) and (targets or has_targets)):
            # Without them it would pass on other events, or unprocessed ones.
            self._values.warn(node, f"The route '{route.name}' is left out, for what it lacks.")
            return
        status = entries.status(route)
        has_settings = node.get("if") or node.get("properties")
        is_plain = status == "active" and not has_settings and len(pipelines) < 2
        pairs = ((device, target) for device in devices for target in targets)
        if is_plain and devices and targets and self._joined.isdisjoint(pairs):
            for device in devices:
                for target in targets:
                    self._quick(device, target, entries.pipeline_id(route, pipelines))
                self._check_count(route)
            if description := node.get("description"):
                self._values.warn(description, "A quick route has no description: it is left out.")
        else:
            self._advanced(route, devices, pipelines, targets, {"status": status})

    def _quick(self, device: Entry, target: Entry, pipeline: dict[str, Data]) -> None:
        self._joined.add((device, target))
        properties = {"deviceId": device.id, "targetId": target.id, **pipeline}
        symbol = self._builder.symbol(device.symbol, "to", target.symbol)
        self._builder.resource(symbol, QUICK_ROUTES, f"{device.name}/{target.name}", properties)

    def _advanced(
        self,
        route: Entry,
        devices: list[Entry],
        pipelines: list[Entry],
        targets: list[Entry],
        shared: dict[str, Data],
    ) -> None:
        values, builder = self._values, self._builder
        if description := route.node.get("description"):
            shared["description"] = values.text(description, route.symbol, "description")
        if condition := self._filter(route, devices):
            shared["filter"] = condition
        if inner := route.node.get("properties"):
            shared["properties"] = values.settings(inner, NO_SETTINGS, route.symbol)
        shared["relations"] = self._entries.relations_of_all()
        if len(targets) > 1:
            values.warn(route.node, f"'{route.name}' becomes one advanced route for each target.")
        if len(pipelines) > 1:
            values.warn(
                route.node,
                f"'{route.name}' becomes one advanced route for each pipeline. A route's pipelines "
                "run independently, so its targets get each event once from each of them.",
            )
        nothing: Sequence[Entry | None] = [None]
        for pipeline, target in product(pipelines or nothing, targets or nothing):
            properties, parts = dict(shared), [route.name]
            if pipeline:
                properties["pipelineId"] = pipeline.id
                if len(pipelines) > 1:
                    parts.append(pipeline.name)
            if target:
                properties["defaultTargetId"] = target.id
                if len(targets) > 1:
                    parts.append(target.name)
            name, symbol = route.name, route.symbol
            if len(parts) > 1:
                name = self._entries.free_name(ADVANCED_ROUTES, "_".join(parts))
                symbol = builder.symbol(name)
            builder.resource(symbol, ADVANCED_ROUTES, name, properties)
            self._check_count(route)

    def _filter(self, route: Entry, devices: list[Entry]) -> Data:
        """An advanced route's filter: its own condition, and a test for its devices."""
        node = route.node.get("if")
        condition = self._values.text(node, route.symbol, "if") if node else None
        if not devices:
            return condition
        self._values.warn(
            route.node,
            f"An advanced route has no list of devices, so the filter of '{route.name}' tests "
            "device.name. Confirm that your events have that field.",
        )
        names = (each.name.replace("\\", "\\\\").replace("'", "\\'") for each in devices)
        chosen = " || ".join(f"device.name == '{each}'" for each in names)
        if isinstance(condition, Expression):
            return Expression(f"concat({quote(f'({chosen}) && (')}, {condition.text}, ')')")
        return f"({chosen}) && ({condition})" if condition else chosen

    def _check_count(self, entry: Entry) -> None:
        """Refuse the import once this entry has taken it past the limit on resources."""
        if self._builder.written > limits.RESOURCES:
            raise entry.node.refusal(
                f"This makes more than the {limits.RESOURCES} resources that a template can hold. "
                "Import the configuration in parts."
            )
