"""What a pipeline calls by name, and which of the template's resources that may be."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.catalog.resource_types import (
    CHILD_PIPELINES,
    GROK_PATTERNS,
    LOOKUPS,
    PIPELINES,
    TARGETS,
)
from bicepvm.catalog.schema import ResourceType
from bicepvm.embedded.pipeline_structure import Processor
from bicepvm.embedded.yaml_nodes import STAND_IN, YamlNode
from bicepvm.evaluate.instances import Instance
from bicepvm.rules.support.context import RuleContext
from bicepvm.rules.support.yaml_documents import Document
from bicepvm.text import Span

_PIPELINE = r"""^(?:\{\{\s*IngestPipeline\s+["'])?([\w-]+)(?:\.ya?ml)?(?:["']\s*\}\})?$"""
_LOOKUP = r"^([\w -]+)(?:\.\w+)?$"
_TARGET = r"^([\w .-]+)$"
_PATTERN = r"%\{(\w+)[:}]"


class Call(NamedTuple):
    """A name by which a pipeline's YAML calls a pipeline, lookup, grok pattern or target.

    `declared` has the template's resources of that type, by the name that calls them.
    """

    document: Document
    processor: Processor
    type: ResourceType
    name: str
    span: Span
    declared: dict[str, Instance]


def calls(context: RuleContext) -> Iterator[Call]:
    declared: dict[object, dict[str, Instance]] = {}
    for each in context.instances:
        if isinstance(each.name, str):
            family = each.parent if each.type is CHILD_PIPELINES else each.type.name
            name = re.sub(r"\.\w+$", "", each.name) if each.type is LOOKUPS else each.name
            declared.setdefault(family, {}).setdefault(name, each)
    for document in context.documents:
        caller = document.instance
        for processor in document.yaml.processors:
            for called, node, pattern in _mentions(processor):
                known = declared.get(called.name, {})
                if called is PIPELINES:
                    known = known | declared.get(caller.parent or caller, {})
                if not known:
                    continue
                local = processor.body.get("pattern_definitions")
                for name in re.findall(pattern, node.text):
                    if STAND_IN not in name and not (local and local.get(name)):
                        span = _span(document.text, node, name, called is GROK_PATTERNS)
                        yield Call(document, processor, called, name, span, known)


def _mentions(processor: Processor) -> Iterator[tuple[ResourceType, YamlNode, str]]:
    if processor.name == "pipeline" and (node := processor.body.get("name")):
        yield PIPELINES, node, _PIPELINE
    elif processor.name == "lookup" and (node := processor.body.get("lookup_file")):
        yield LOOKUPS, node, _LOOKUP
    elif processor.name in ("reroute", "commit") and (node := processor.body.get("destination")):
        yield TARGETS, node, _TARGET
    elif processor.name == "grok" and (node := processor.body.get("patterns")):
        for each in node.as_list():
            yield GROK_PATTERNS, each, _PATTERN


def _span(text: str, node: YamlNode, name: str, is_pattern: bool) -> Span:
    before = r"(?<=%\{)" if is_pattern else r"(?<![\w-])"
    found = re.compile(rf"{before}{re.escape(name)}(?![\w-])").search(text, node.start, node.end)
    return Span(*found.span()) if found else Span(node.start, node.end)
