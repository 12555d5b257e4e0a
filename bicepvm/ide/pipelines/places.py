"""What stands at the cursor inside a pipeline's YAML.

It goes by indentation, as text that is being typed is rarely valid.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.binding.origins import origin_in_body
from bicepvm.binding.symbols import Resource
from bicepvm.catalog.processors import PIPELINE, processor
from bicepvm.catalog.resource_types import CHILD_PIPELINES, PIPELINES
from bicepvm.catalog.settings import Setting
from bicepvm.ide.document import Document, PipelineDocument
from bicepvm.rules.support.text_origins import text_templates_of
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import nodes_at
from bicepvm.text import Span

_LINE = re.compile(r"( *)(- +)?(?:([\w.-]+):(?=\s|$))?")
_OPENINGS = ("'''", "'''\n", "'''\r\n")


class YamlLine(NamedTuple):
    """The cursor's line, in two parts, with the lines around it."""

    above: list[str]
    before: str
    after: str
    below: list[str]

    @property
    def keys(self) -> list[str]:
        """The keys that enclose the cursor, outermost first."""
        head = _LINE.match(self.before)
        assert head is not None
        keys = _keys_above(self.above, len(head[1]) + 1 if head[2] else len(head[1]))
        return [*keys, head[3]] if head[3] else keys


class LineStart(NamedTuple):
    """`column` is where the line's text begins, after any dash. `key` may be empty."""

    indent: int
    column: int
    key: str


class YamlPlace(NamedTuple):
    """The cursor's place. `holder` has the keys that fit there; `key` is set in a key's value."""

    word: Span
    holder: Setting
    key: str
    has_dash: bool
    siblings: set[str]


def takes_processor(holder: Setting) -> bool:
    return holder.kinds in ("processor", "processors")


def pipelines_in(document: Document) -> list[Resource]:
    kinds = (PIPELINES, CHILD_PIPELINES)
    return [each for each in document.bindings.resources if each.resource_type in kinds]


def yaml_spans(document: Document, pipeline: Resource) -> Iterator[Span]:
    """The insides of the multi-line strings that a pipeline's content is made from."""
    content = origin_in_body(document.bindings, pipeline, ("properties", "content")).value
    for written in text_templates_of(document.bindings, content):
        if written.file is None and document.source.text.endswith(_OPENINGS, 0, written.start):
            yield Span(written.start, written.starts[-1])


def _yaml_at(document: Document, offset: int) -> Span | None:
    text = document.source.text
    if isinstance(document, PipelineDocument):
        return Span(0, len(text))
    node = nodes_at(document.file, offset)[-1]
    is_string = isinstance(node, tree.Literal | tree.Interpolation)
    if not is_string or not text.startswith(("'''", "$"), node.start):
        return None
    spans = (span for each in pipelines_in(document) for span in yaml_spans(document, each))
    return next((each for each in spans if each.start <= offset <= each.end), None)


def line_at(document: Document, offset: int) -> YamlLine | None:
    """None outside a pipeline's YAML."""
    span, text = _yaml_at(document, offset), document.source.text
    if span is None:
        return None
    *above, before = text[span.start : offset].split("\n")
    after, *below = text[offset : span.end].split("\n")
    return YamlLine(above, before, after, below)


def place_at(document: Document, offset: int) -> YamlPlace | None:
    """None also where no key or plain value is being typed."""
    line = line_at(document, offset)
    typed = line and re.fullmatch(r"( *)(- +)?(?:([\w.-]+): +)?([\w./-]*)", line.before)
    if line is None or not typed:
        return None
    indent, dash, own_key, begun = typed.groups("")
    column = len(indent) + len(dash)
    holder: Setting | None = PIPELINE
    for key in line.keys[:-1] if own_key else line.keys:
        if holder is not None:
            holder = processor(key) if takes_processor(holder) else holder.members.get(key)
    if holder is None:
        return None
    rest = len(re.split(r"[^\w./-]", line.after, maxsplit=1)[0])
    siblings = keys_in_column(line.below, column, upwards=False)
    if not dash:
        siblings |= keys_in_column(line.above[::-1], column, upwards=True)
    word = Span(offset - len(begun), offset + rest)
    return YamlPlace(word, holder, own_key, bool(dash), siblings)


def line_parts(lines: list[str]) -> list[LineStart]:
    """How each line that says something starts."""
    found = (_LINE.match(each) for each in lines if each.strip()[:1] not in ("", "#"))
    return [LineStart(len(m[1]), len(m[1]) + len(m[2] or ""), m[3] or "") for m in found if m]


def _keys_above(lines: list[str], limit: int) -> list[str]:
    """The enclosing keys, outermost first.

    A list may stand in the column of its key, so a dash counts one deeper.
    """
    keys = []
    for indent, column, key in line_parts(lines)[::-1]:
        if column < limit and key:
            keys.append(key)
        limit = min(limit, indent + 1 if column > indent else indent)
    return keys[::-1]


def keys_in_column(lines: list[str], wanted: int, *, upwards: bool) -> set[str]:
    """The keys in the `wanted` column, as far as the same mapping goes."""
    found = set()
    for indent, column, key in line_parts(lines):
        if column == wanted and (upwards or indent == column):
            found.add(key)
        if indent < wanted:
            break
    return found
