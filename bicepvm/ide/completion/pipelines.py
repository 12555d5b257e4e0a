"""Completion inside a pipeline's YAML: processors, their fields and values, and called names."""

from collections.abc import Iterator
from itertools import count

from bicepvm.catalog.processors import PIPELINE, processor_names
from bicepvm.catalog.resource_types import GROK_PATTERNS
from bicepvm.embedded.languages.grok import standard_patterns
from bicepvm.embedded.pipeline_structure import kinds_text
from bicepvm.ide.completion.item import BEST, FITTING, CompletionItem, placed
from bicepvm.ide.document import Document
from bicepvm.ide.pipelines.editing import required_fields
from bicepvm.ide.pipelines.help import describe, describe_declared, describe_standard_pattern
from bicepvm.ide.pipelines.names import CalledName, candidates, name_at
from bicepvm.ide.pipelines.places import YamlLine, YamlPlace, place_at, takes_processor
from bicepvm.ide.workspace import Workspace

# These are not required only because another field can take their place.
_USUAL_FIELDS = {"set": ("value",), "rename": ("field", "target_field")}


def yaml_items(
    workspace: Workspace, document: Document, offset: int, line: YamlLine, *, triggered: bool
) -> list[CompletionItem]:
    text, indent = document.source.text, " " * (len(line.before) - len(line.before.lstrip(" ")))
    if name := name_at(document, offset):
        if triggered and not line.before.endswith("%{"):
            return []
        return [placed(each, name.span, text, "") for each in _names(workspace, document, name)]
    place = place_at(document, offset)
    if place is None or (triggered and not line.before.endswith("- ")):
        return []
    if place.key:
        items = _values(place)
    elif takes_processor(place.holder):
        items = _processors(place, line)
    else:
        items = _fields(place, has_colon=text.startswith(":", place.word.end))
    return [placed(each, place.word, text, indent) for each in items]


def _names(workspace: Workspace, document: Document, name: CalledName) -> Iterator[CompletionItem]:
    for each in candidates(workspace, document, name.type):
        about = describe_declared(each)
        yield CompletionItem(each.name, "Reference", BEST, "", each.type.noun, about)
    if name.type is GROK_PATTERNS:
        for standard in standard_patterns():
            about = describe_standard_pattern(standard)
            yield CompletionItem(standard, "Constant", FITTING, "", "standard", about)


def _values(place: YamlPlace) -> Iterator[CompletionItem]:
    if field := place.holder.members.get(place.key):
        values = field.values or (["true", "false"] if field.kinds == "bool" else [])
        yield from (CompletionItem(str(each), "EnumMember", BEST) for each in values)


def _processors(place: YamlPlace, line: YamlLine) -> Iterator[CompletionItem]:
    """Each with its required fields, unless the line goes on."""
    is_listed = place.holder.kinds == "processors"
    dash = "- " if is_listed and not place.has_dash else ""
    margin = "\n    " if is_listed else "\n  "
    for name in processor_names():
        snippet = "" if ":" in line.after else f"{dash}{name}:{_fields_snippet(name, margin)}"
        about = describe(place.holder, name)
        yield CompletionItem(name, "Function", BEST, snippet, "processor", about)


def _fields_snippet(name: str, margin: str) -> str:
    stops = count(1)
    lines = required_fields(name, (), lambda: f"${next(stops)}")
    lines += [f"{each}: ${next(stops)}" for each in _USUAL_FIELDS.get(name, ())]
    return "".join(margin + each for each in lines)


def _fields(place: YamlPlace, *, has_colon: bool) -> Iterator[CompletionItem]:
    """Those that are not written yet."""
    for name, field in place.holder.members.items():
        if not field.suggest or name in place.siblings:
            continue
        is_list = field.kinds == "processors"
        snippet = f"{name}:\n  - " if is_list else f"{name}: "
        is_needed = field.required or (place.holder is PIPELINE and name == "processors")
        yield CompletionItem(
            name,
            "Property",
            BEST if is_needed else FITTING,
            "" if has_colon else snippet,
            kinds_text(field),
            describe(place.holder, name),
            retrigger=(is_list or bool(field.values)) and not has_colon,
        )
