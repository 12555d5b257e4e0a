"""What stands at the cursor inside a pipeline's YAML.

It goes by indentation, as text that is being typed is rarely valid.
"""

import re
from typing import NamedTuple

from bicepvm.binding.origins import origin_in_body
from bicepvm.catalog.processors import PIPELINE, processor
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.catalog.settings import Setting
from bicepvm.embedded.pipeline_structure import kinds_text
from bicepvm.ide.document import Document
from bicepvm.ide.markdown import code_block, code_span
from bicepvm.rules.support.text_origins import TextTemplate, text_templates_of
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import nodes_at
from bicepvm.text import Span

_LINE = re.compile(r"( *)(- +)?(?:([\w.-]+):(?=\s|$))?")


class YamlPlace(NamedTuple):
    """The cursor's place. `holder` has the keys that fit there; `key` is set in a key's value."""

    word: Span
    holder: Setting
    key: str
    has_dash: bool
    siblings: set[str]


def takes_processor(holder: Setting) -> bool:
    return holder.kinds in ("processor", "processors")


def _yaml_at(document: Document, offset: int) -> TextTemplate | None:
    node, bindings = nodes_at(document.file, offset)[-1], document.bindings
    if not isinstance(node, tree.Literal) or not document.source.text.startswith("'''", node.start):
        return None
    for resource in bindings.resources:
        if resource.resource_type is PIPELINES or resource.resource_type is CHILD_PIPELINES:
            content = origin_in_body(bindings, resource, ("properties", "content")).value
            for written in text_templates_of(bindings, content):
                if node.start < written.start <= offset <= node.end - 3:
                    return written
    return None


def place_at(document: Document, offset: int) -> YamlPlace | None:
    written = _yaml_at(document, offset)
    if written is None:
        return None
    *above, before = written.text[: offset - written.start].split("\n")
    after, *below = written.text[offset - written.start :].split("\n")
    typed = re.fullmatch(r"( *)(- +)?(?:([\w.-]+): +)?([\w./-]*)", before)
    if typed is None:
        return None
    column = len(typed[1]) + len(typed[2] or "")
    holder: Setting | None = PIPELINE
    for key in _keys_above(above, len(typed[1]) + 1 if typed[2] else column):
        if holder is not None:
            holder = processor(key) if takes_processor(holder) else holder.members.get(key)
    if holder is None:
        return None
    rest = len(re.split(r"[^\w./-]", after, maxsplit=1)[0])
    siblings = _siblings(below, column, upwards=False)
    if not typed[2]:
        siblings |= _siblings(above[::-1], column, upwards=True)
    word = Span(offset - len(typed[4]), offset + rest)
    return YamlPlace(word, holder, typed[3] or "", bool(typed[2]), siblings)


def _parts(lines: list[str]) -> list[tuple[int, int, str]]:
    """The indentation, the key's column and the key of each line that says something."""
    found = (_LINE.match(each) for each in lines if each.strip()[:1] not in ("", "#"))
    return [(len(m[1]), len(m[1]) + len(m[2] or ""), m[3] or "") for m in found if m]


def _keys_above(lines: list[str], limit: int) -> list[str]:
    """The enclosing keys, outermost first.

    A list may stand in the column of its key, so a dash counts one deeper.
    """
    keys = []
    for indent, column, key in _parts(lines)[::-1]:
        if column < limit and key:
            keys.append(key)
        limit = min(limit, indent + 1 if column > indent else indent)
    return keys[::-1]


def _siblings(lines: list[str], wanted: int, *, upwards: bool) -> set[str]:
    """The keys in the `wanted` column, as far as the same mapping goes."""
    found = set()
    for indent, column, key in _parts(lines):
        if column == wanted and (upwards or indent == column):
            found.add(key)
        if indent < wanted:
            break
    return found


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
        return f"{code_block(f'processor {key}')}\n\nFields: {', '.join(fields)}."
    field = holder.members.get(key)
    if field is None:
        return ""
    default = str(field.default).lower() if isinstance(field.default, bool) else field.default
    paragraphs = [
        f"{code_span(key)} takes {kinds_text(field)}." + (" Required." if field.required else ""),
        f"Values: {', '.join(code_span(str(v)) for v in field.values)}" if field.values else "",
        f"Default: {code_span(str(default))}" if default not in (None, "") else "",
    ]
    return "\n\n".join(filter(None, paragraphs))


def yaml_hover(document: Document, offset: int) -> tuple[Span, str] | None:
    place, text = place_at(document, offset), document.source.text
    if place is None or place.key or not text.startswith(":", place.word.end):
        return None
    markdown = describe(place.holder, text[place.word.start : place.word.end])
    return (place.word, markdown) if markdown else None
