"""A pipeline's YAML as text: as it was written where that can be, else written anew."""

import re
from collections.abc import Iterator, Mapping

import yaml

from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.model.bicep_text import Data, Expression, string_text
from bicepvm.model.paths import Path
from bicepvm.model.strings import quote
from bicepvm.scaffold.yaml_import.nodes import Node, read_documents
from bicepvm.scaffold.yaml_import.values import Values
from bicepvm.text import Source

_COMMENT = re.compile(r"(?:^|\s)#(.*)")
# Scalars, and the plain text that takes the place of each.
Edits = Mapping[Node, str]


def content_of(pipeline: Node, symbol: str, renamed: Edits, values: Values) -> Data:
    """A pipeline's `content`, with its secrets filled in from parameters."""
    edits = dict(renamed)
    parameters: dict[str, str] = {}
    for node, path in _scalars(pipeline, ()):
        if node not in edits and values.secrets.hides_in_pipeline(node):
            parameter = values.secret(node, symbol, path[-2:]).text
            marker = f"__{parameter}__"
            while marker in pipeline.source.text:
                marker = f"_{marker}_"
            edits[node], parameters[marker] = marker, parameter
    rewritten = _rewritten(pipeline, edits)
    text = _as_written(pipeline, edits)
    comments = _COMMENT.findall(text)
    if not _means(text, rewritten) or any(map(values.secrets.may_show_in_comment, comments)):
        text = rewritten
        if comments:
            values.warn(pipeline, "This pipeline is written anew, without its comments.")
    if not parameters:
        return text
    values.warn(
        pipeline,
        "Whoever can read this pipeline in DataStream will see the secrets in it. "
        "Supply a reference, such as $secret{id=...}, to keep them out.",
    )
    expression = string_text(text)
    for marker, parameter in parameters.items():
        # A JSON string is a YAML scalar, whatever the secret holds.
        listed = f"string([{parameter}])"
        as_json = f"substring({listed}, 1, length({listed}) - 2)"
        expression = f"replace({expression}, {quote(marker)}, {as_json})"
    return Expression(expression)


def _scalars(node: Node, path: Path) -> Iterator[tuple[Node, Path]]:
    if node.text is not None:
        yield node, path
    for item in node.items or ():
        yield from _scalars(item, path)
    for key, value in (node.entries or {}).items():
        yield from _scalars(value, (*path, key))


def _as_written(pipeline: Node, edits: Edits) -> str:
    """The pipeline's own text with the edits made, moved to the left margin."""
    source, position = pipeline.source.text, pipeline.start
    parts = []
    for node in sorted(edits, key=lambda each: each.start):
        if node.start >= position:
            ending = "\n" if source.endswith("\n", node.start, node.end) else ""
            parts += [source[position : node.start], edits[node], ending]
            position = node.end
    parts.append(source[position : pipeline.end])
    comment = re.compile(r"[ \t]+#.*").match(source, pipeline.end)
    if comment and source[pipeline.end - 1] != "\n":
        parts.append(comment[0])
    indent = pipeline.start - source.rfind("\n", 0, pipeline.start) - 1
    text = re.sub(rf"\r?\n {{0,{indent}}}", "\n", "".join(parts))
    return text.removesuffix("\r").removesuffix("\n") + "\n"


def _means(text: str, rewritten: str) -> bool:
    """Whether the text has the same data. It has not if an alias leads out of the pipeline."""
    try:
        return [_rewritten(each, {}) for each in read_documents(Source(text))] == [rewritten]
    except InputError:
        return False


def _rewritten(pipeline: Node, edits: Edits) -> str:
    """The pipeline's data, written anew."""
    events = [
        yaml.StreamStartEvent(),
        yaml.DocumentStartEvent(),
        *_events(pipeline, edits),
        yaml.DocumentEndEvent(),
        yaml.StreamEndEvent(),
    ]
    text: str = yaml.emit(events, allow_unicode=True, width=2**30)
    return text


def _events(node: Node, edits: Edits) -> Iterator[yaml.Event]:
    if node in edits:
        yield _scalar(edits[node], "")
    elif node.text is not None:
        yield _scalar(node.text, node.style, node.tag)
    elif node.items is not None:
        yield yaml.SequenceStartEvent(None, None, True)
        for item in node.items:
            yield from _events(item, edits)
        yield yaml.SequenceEndEvent()
    else:
        yield yaml.MappingStartEvent(None, None, True)
        for key, value in (node.entries or {}).items():
            yield _scalar(key, node.key_styles.get(key, ""))
            yield from _events(value, edits)
        yield yaml.MappingEndEvent()


def _scalar(text: str, style: str, tag: str | None = None) -> yaml.Event:
    return yaml.ScalarEvent(None, tag, (not tag and not style, not tag), text, style=style or None)
