"""Turns nodes into a template's data, and a pipeline into its text. Secrets become parameters."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import yaml

from bicepvm import limits
from bicepvm.catalog import settings
from bicepvm.catalog.secret_properties import is_reference
from bicepvm.catalog.settings import Setting
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.model.paths import Path, path_text
from bicepvm.model.strings import quote, upper
from bicepvm.scaffold.yaml_import.nodes import Node, read_documents
from bicepvm.scaffold.yaml_import.secrets import Secrets
from bicepvm.text import Source

SWITCHES = {
    **dict.fromkeys(("true", "yes", "on", "y"), True),
    **dict.fromkeys(("false", "no", "off", "n"), False),
}
# As Go's YAML reads them, which is after it has dropped each `_`. To it, 0755 is octal.
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]*|0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+)")
_OTHER_NUMBER = re.compile(r"[-+]?(?:[0-9]+|\.inf)|\.nan", re.IGNORECASE)
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?")
_STANDARD_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = ("str", "int", "float", "bool", "null", "map", "seq", "timestamp")
_LONGEST_NUMBER = 40
_COMMENT = re.compile(r"(?:^|\s)#(.*)")
# Scalars, and the plain text that takes the place of each.
Edits = Mapping[Node, str]


class Values:
    """Converts nodes, and records parameters and warnings in the template."""

    def __init__(self, builder: TemplateBuilder, *, allows_references: bool) -> None:
        self.builder = builder
        self.secrets = Secrets(allows_references=allows_references)

    def warn(self, node: Node, message: str) -> None:
        self.builder.warn(f"{node.place}: {self.secrets.masked(message)}")

    def secret(self, node: Node, symbol: str, path: Path) -> Expression:
        """Declare a secure parameter in place of the node."""
        steps = [step for step in path if not self.secrets.show_in(str(step))]
        name = self.builder.symbol(symbol, *map(str, steps[-3:]))
        about = f"The secret in {path_text(tuple(steps))} of {symbol}."
        message = f"This value is left out as a secret. Supply it as '{name}'."
        if is_reference(node.text):
            message += " To keep such references, set allow-secret-references in bicepvm.toml."
        self.warn(node, message)
        return self.builder.parameter(name, about, None, secure=True)

    def text(self, node: Node, symbol: str, key: str) -> Data:
        if node.text is None:
            raise node.refusal(f"'{key}' must be text, not a list or a mapping.")
        return self.secret(node, symbol, (key,)) if self.secrets.hides(node) else node.text

    def settings(self, node: Node, known: Setting, symbol: str) -> Data:
        """The data of an entry's `properties`."""
        if node.entries is None:
            raise node.refusal("'properties' must be a mapping of settings.")
        return self.data(node, known, symbol)

    def data(self, node: Node, setting: Setting, symbol: str, path: Path = ()) -> Data:
        if node.tag and node.tag.removeprefix(_STANDARD_TAG) not in _PLAIN_TAGS:
            self.warn(node, "The YAML tag is left out, and its value is taken as it stands.")
        if node.items is not None:
            return [self.data(n, setting, symbol, (*path, i)) for i, n in enumerate(node.items)]
        if node.entries is None:
            if self.secrets.hides(node):
                return self.secret(node, symbol, path)
            return None if node.is_null else self._scalar(node, setting.kinds.split("|"))
        entries: dict[str, Data] = {}
        seen: set[str] = set()
        for key, value in node.entries.items():
            if upper(key) in seen:
                self.warn(
                    value,
                    "This key is left out: it differs from an earlier one only in case, "
                    "and a template's keys ignore case.",
                )
            else:
                seen.add(upper(key))
                entries[key] = self.data(value, settings.member(setting, key), symbol, (*path, key))
        return entries

    def _scalar(self, node: Node, kinds: list[str]) -> Data:
        """A scalar's value. The `kinds` that its setting takes decide where YAML is ambiguous."""
        text = node.text or ""
        tag = (node.tag or "").removeprefix(_STANDARD_TAG)
        is_quoted = node.style and tag not in ("int", "float", "bool")
        if is_quoted or tag == "str" or kinds == ["string"]:
            return text
        if text.lower() in ("true", "false") or ("bool" in kinds and text.lower() in SWITCHES):
            return SWITCHES[text.lower()]
        number: int | float | None = None
        digits = text if text.startswith("_") else text.replace("_", "")
        if len(digits) <= _LONGEST_NUMBER:
            if _DECIMAL.fullmatch(digits):
                # In any other setting, 1.10 may be a version.
                if "number" in kinds or repr(float(digits)) == digits:
                    number = float(digits)
            elif _INTEGER.fullmatch(digits):
                number = int(digits, 0)
        if isinstance(number, float) and math.isfinite(number):
            return number
        if isinstance(number, int) and limits.INT_MIN <= number <= limits.INT_MAX:
            return number
        if any(form.fullmatch(digits) for form in (_INTEGER, _DECIMAL, _OTHER_NUMBER)):
            self.warn(node, "This number is kept as text, as a template would not hold it exactly.")
        return text


class Content(NamedTuple):
    """A pipeline's text, and the parameter for each marker that stands for a secret in it."""

    text: str
    parameters: dict[str, str]

    def filled(self, written: str) -> Expression:
        """The expression that puts the secrets into `written`, an expression for the text."""
        for marker, parameter in self.parameters.items():
            # A JSON string is a YAML scalar, whatever the secret holds.
            listed = f"string([{parameter}])"
            as_json = f"substring({listed}, 1, length({listed}) - 2)"
            written = f"replace({written}, {quote(marker)}, {as_json})"
        return Expression(written)


def content_of(pipeline: Node, symbol: str, renamed: Edits, values: Values) -> Content:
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
    if parameters:
        values.warn(
            pipeline,
            "Whoever can read this pipeline in DataStream will see the secrets in it. "
            "Supply a reference, such as $secret{id=...}, to keep them out.",
        )
    return Content(text, parameters)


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
