"""What a processor, a field or a called name is, in Markdown."""

from bicepvm.catalog.descriptions import describe_setting, describe_type
from bicepvm.catalog.processors import PIPELINE, processor
from bicepvm.catalog.resource_types import GROK_PATTERNS
from bicepvm.catalog.settings import Setting
from bicepvm.embedded.languages.grok import standard_patterns
from bicepvm.embedded.pipeline_structure import kinds_text
from bicepvm.ide.declared import Declared
from bicepvm.ide.document import Document
from bicepvm.ide.hover import Hover
from bicepvm.ide.markdown import code_block, code_span
from bicepvm.ide.pipelines.names import declaration_of, name_at
from bicepvm.ide.pipelines.places import place_at, takes_processor
from bicepvm.ide.workspace import Workspace
from bicepvm.model.strings import quote
from bicepvm.text import shorten

_LONGEST_PATTERN = 500
_PIPELINE_KEYS = {
    "name": "The name by which other pipelines call this one.",
    "description": "What the pipeline is for.",
    "processors": "The steps that each event goes through, in order.",
    "if": "The pipeline runs only on events for which this is true.",
    "on_failure": "The steps that run when a processor fails and does not handle that itself.",
    "ignore_failure": "Lets the event go on when a processor fails.",
}


def describe(holder: Setting, key: str) -> str:
    """Markdown on a processor or a field; empty if it is unknown."""
    if takes_processor(holder):
        found = processor(key)
        if found is None:
            return ""
        fields = (
            code_span(name) + (" (required)" if each.required else "")
            for name, each in found.members.items()
            if each.suggest
        )
        title, about = code_block(f"processor {key}"), describe_type("processors", key)
        return f"{title}\n\n{about}\n\nFields: {', '.join(fields)}."
    field = holder.members.get(key)
    if field is None:
        return ""
    default = str(field.default).lower() if isinstance(field.default, bool) else field.default
    paragraphs = [
        _PIPELINE_KEYS[key] if holder is PIPELINE else describe_setting(field),
        f"{code_span(key)} takes {kinds_text(field)}." + (" Required." if field.required else ""),
        f"Values: {', '.join(code_span(str(v)) for v in field.values)}" if field.values else "",
        f"Default: {code_span(str(default))}" if default not in (None, "") else "",
    ]
    return "\n\n".join(filter(None, paragraphs))


def describe_declared(found: Declared) -> str:
    paragraphs = [code_block(f"{found.type.noun} {quote(found.name)}")]
    if found.kind and found.type is GROK_PATTERNS:
        paragraphs.append(code_span(shorten(found.kind, _LONGEST_PATTERN)))
    elif found.kind and found.type.settings:
        about = describe_type(found.type.settings, found.kind)
        paragraphs.append(f"Type {code_span(found.kind)}. {about}")
    return "\n\n".join(paragraphs)


def describe_standard_pattern(name: str) -> str:
    definition = shorten(standard_patterns()[name], _LONGEST_PATTERN)
    return f"A standard grok pattern: {code_span(definition)}"


def yaml_hover(workspace: Workspace, document: Document, offset: int) -> Hover | None:
    if name := name_at(document, offset):
        if found := declaration_of(workspace, document, name):
            return Hover(name.span, describe_declared(found))
        if name.type is GROK_PATTERNS and name.text in standard_patterns():
            return Hover(name.span, describe_standard_pattern(name.text))
        return None
    place, text = place_at(document, offset), document.source.text
    if place is None or place.key or not text.startswith(":", place.word.end):
        return None
    markdown = describe(place.holder, text[place.word.start : place.word.end])
    return Hover(place.word, markdown) if markdown else None
