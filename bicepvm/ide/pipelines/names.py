"""The names by which a pipeline calls grok patterns, other pipelines, lookups and targets."""

import re
from typing import NamedTuple

from bicepvm.catalog.resource_types import (
    CHILD_PIPELINES,
    GROK_PATTERNS,
    LOOKUPS,
    PIPELINES,
    TARGETS,
)
from bicepvm.catalog.schema import ResourceType
from bicepvm.ide.declared import Declared, declared_in
from bicepvm.ide.document import Document, TemplateDocument
from bicepvm.ide.pipelines.places import line_at
from bicepvm.ide.workspace import Workspace
from bicepvm.text import Span

# By a processor and its field.
_CALLED = {
    ("pipeline", "name"): PIPELINES,
    ("lookup", "lookup_file"): LOOKUPS,
    ("reroute", "destination"): TARGETS,
    ("commit", "destination"): TARGETS,
}


class CalledName(NamedTuple):
    """A name at the cursor, which may be empty yet, and the type of what it names."""

    type: ResourceType
    span: Span
    text: str


def name_at(document: Document, offset: int) -> CalledName | None:
    line = line_at(document, offset)
    if line is None:
        return None
    keys = line.keys
    if "grok" in keys[-3:] and re.search(r"%\{\w*$", line.before):
        called, others = GROK_PATTERNS, r"\W"
    elif len(keys) > 1 and (keys[-2], keys[-1]) in _CALLED:
        called, others = _CALLED[keys[-2], keys[-1]], r"[^\w.-]"
    else:
        return None
    head, tail = re.split(others, line.before)[-1], re.split(others, line.after)[0]
    return CalledName(called, Span(offset - len(head), offset + len(tail)), head + tail)


def candidates(workspace: Workspace, document: Document, called: ResourceType) -> list[Declared]:
    """The resources of that type in the templates that deploy the file, and in the file itself."""
    templates = workspace.root_templates(document.path)
    if isinstance(document, TemplateDocument) and all(each is not document for each in templates):
        templates.append(document)
    kinds = (called, CHILD_PIPELINES) if called is PIPELINES else (called,)
    found: dict[str, Declared] = {}
    for each in (declared for template in templates for declared in declared_in(template)):
        if each.type in kinds and each.name:
            found.setdefault(each.name, each)
    return list(found.values())


def declaration_of(workspace: Workspace, document: Document, name: CalledName) -> Declared | None:
    """A call may give a name with its file's suffix."""
    spellings = (name.text, re.sub(r"\.\w+$", "", name.text))
    return next(
        (e for e in candidates(workspace, document, name.type) if e.name in spellings), None
    )
