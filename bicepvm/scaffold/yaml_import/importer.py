"""Puts the documents of a configuration together as one template."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from bicepvm import graphs, limits
from bicepvm.catalog.resource_types import ADVANCED_ROUTES, DEVICES, PIPELINES, TARGETS
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import NO_SETTINGS, Catalog
from bicepvm.check.templates import check_template
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.finding import Severity
from bicepvm.evaluate.supplied import ParameterSources
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model.bicep_text import Data
from bicepvm.project.config import Config
from bicepvm.scaffold.yaml_import.content import content_of
from bicepvm.scaffold.yaml_import.entries import SECTIONS, Entries, Entry
from bicepvm.scaffold.yaml_import.nodes import Node, read_documents
from bicepvm.scaffold.yaml_import.routes import Routes, check_count
from bicepvm.scaffold.yaml_import.values import Values
from bicepvm.text import Source

_KEYS = ("id", "name", "type", "description", "pipelines", "status", "properties")
_CALLED = re.compile(r'(?:\{\{\s*IngestPipeline\s+")?(.*?)(?:\.ya?ml)?(?:"\s*\}\})?', re.DOTALL)


class Imported(NamedTuple):
    text: str
    warnings: list[str]


def import_configuration(sources: Sequence[Source], catalog: Catalog) -> Imported:
    """One template for these YAML files. Raises `InputError` if it would not pass a check."""
    documents = [node for each in sources for node in read_documents(each) if not node.is_null]
    builder = TemplateBuilder("Imported from a DataStream YAML configuration.")
    _Importer(builder, catalog).write(documents)
    if not builder.written and not builder.warnings:
        raise InputError("There is nothing to import: no devices, targets, pipelines or routes.")
    text = builder.text()
    if len(text.encode()) > limits.TEMPLATE_BYTES:
        raise InputError(
            f"The template would be over the limit of {limits.TEMPLATE_BYTES // limits.MIB} MiB. "
            "Import the configuration in parts."
        )
    for found in check_template(Source(text), ParameterSources(), Config()):
        if found.severity is Severity.ERROR:
            raise InputError(
                f"The template would have the error {found.code}, so none is written. "
                "Import the configuration in parts to find what causes it."
            )
    return Imported(text, builder.warnings)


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
    def __init__(self, builder: TemplateBuilder, catalog: Catalog) -> None:
        self._catalog = catalog
        self._builder = builder
        self._values = Values(builder)
        self._entries = Entries(self._values)
        self._awaited: dict[Entry, list[Entry]] = {}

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
        routes = Routes(self._values, self._entries)
        for kind, entries in self._entries.of.items():
            for entry in entries:
                if kind is PIPELINES:
                    self._pipeline(entry)
                elif kind is ADVANCED_ROUTES:
                    routes.write(entry)
                else:
                    self._endpoint(kind, entry)
                check_count(self._values, entry)

    def _endpoint(self, kind: ResourceType, entry: Entry) -> None:
        """Declare a device or a target."""
        node, values = entry.node, self._values
        type_name = node.text_of("type")
        if not type_name:
            raise node.refusal(f"This {kind.noun} has no 'type'. Add one.")
        properties: dict[str, Data] = {"type": type_name}
        texts = {"description": "description"} | ({"if": "filter"} if kind is TARGETS else {})
        own_keys = ["tags"] if kind is DEVICES else []
        self._entries.warn_of_others(node, *_KEYS, *texts, *own_keys)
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
            for called in self._entries.named(PIPELINES, written[1]):
                if called.name != called.written_name:
                    renamed[name] = called.name
                if called not in awaited and not self._waits_for(called, entry):
                    awaited.append(called)
        content = content_of(entry.node, entry.symbol, renamed, self._values)
        after = [each.symbol for each in awaited]
        self._builder.resource(
            entry.symbol, PIPELINES, entry.name, {"content": content}, depends_on=after
        )

    def _waits_for(self, first: Entry, second: Entry) -> bool:
        """Whether `first` depends on `second`. Pipelines may call in a circle; resources cannot."""
        return second in graphs.reachable([first], lambda each: self._awaited.get(each, ()))
