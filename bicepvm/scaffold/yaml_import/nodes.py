"""Reads YAML into nodes that keep each scalar's text and place. No error quotes the input."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.embedded.yaml_nodes import misread_plain_scalar
from bicepvm.text import Source, advice_near, with_lf

DEEPEST = 64
_TOO_DEEP = f"This nests more than {DEEPEST} levels deep. Flatten it."
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(eq=False)
class Node:
    """A scalar has `text`, a list `items`, a mapping `entries`. An alias is its anchor's node.

    `size` and `height` are what they would be with every alias written out.
    """

    source: Source
    line: int
    start: int
    end: int
    tag: str | None
    text: str | None = None
    style: str = ""
    items: list[Node] | None = None
    entries: dict[str, Node] | None = None
    key_styles: dict[str, str] = field(default_factory=dict)
    size: int = 1
    height: int = 0

    @property
    def place(self) -> str:
        return f"{self.source.path}:{self.line}"

    @property
    def is_null(self) -> bool:
        return self.text in _NULLS and not self.style and self.tag != "tag:yaml.org,2002:str"

    def get(self, key: str) -> Node | None:
        found = (self.entries or {}).get(key)
        return None if found is None or found.is_null else found

    def text_of(self, key: str) -> str:
        found = self.get(key)
        return (found and found.text) or ""

    def children(self) -> list[Node]:
        return self.items or list((self.entries or {}).values())

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.children()))

    def refusal(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def read_documents(source: Source) -> list[Node]:
    source = Source(with_lf(source.text), source.path)
    try:
        return list(_Reader(source).documents())
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"{source.path}:{mark.line + 1}:{mark.column + 1}" if mark else source.path
        if "nesting depth" in (error.problem or ""):
            raise InputError(f"{place}: {_TOO_DEEP}") from None
        # The reasons of libyaml are fixed texts; those of the Python parser quote the input.
        reason = "" if _LOADER is yaml.SafeLoader else f" ({error.problem})"
        advice = _advice(source.text, mark.line, mark.index) if mark else ""
        raise InputError(f"{place}: This is not valid YAML{reason}.{advice}") from None
    except (yaml.YAMLError, UnicodeError):
        found = yaml.reader.Reader.NON_PRINTABLE.search(source.text)
        line = source.text.count("\n", 0, found.start() if found else 0) + 1
        raise InputError(
            f"{source.path}:{line}: YAML cannot hold this control character. Remove it."
        ) from None


def _advice(text: str, line: int, offset: int) -> str:
    if text.startswith("\t", offset):
        return " Indent with spaces, not tabs."
    # A key that lacks its space is noticed only on the next line.
    return advice_near(text, line, above=1) or " Check the indentation and the quotes."


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._events: Iterator[yaml.Event] = yaml.parse(source.text, Loader=_LOADER)
        self._anchors: dict[str | None, Node] = {}

    def documents(self) -> Iterator[Node]:
        size = 0
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                self._anchors.clear()
                document = self._node(next(self._events), 0)
                size += document.size
                _check_size(document, size)
                yield document

    def _node(self, event: yaml.Event, depth: int) -> Node:
        start, end = event.start_mark, event.end_mark
        assert start and end and isinstance(event, yaml.NodeEvent)
        tag = getattr(event, "tag", None)
        node = Node(self._source, start.line + 1, start.index, end.index, tag)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise node.refusal(
                    "This alias names no anchor that ends before it. If it is text, quote it."
                )
            _check_depth(node, depth + self._anchors[event.anchor].height)
            return self._anchors[event.anchor]
        _check_depth(node, depth)
        if isinstance(event, yaml.ScalarEvent):
            node.text, node.style = event.value, event.style or ""
            node.size += len(event.value)
            if not node.style and (advice := misread_plain_scalar(event.value)):
                raise node.refusal(advice)
        else:
            self._fill(node, depth, is_mapping=isinstance(event, yaml.MappingStartEvent))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _fill(self, node: Node, depth: int, *, is_mapping: bool) -> None:
        parts: list[Node] = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            parts.append(part := self._node(event, depth + 1))
            node.size += part.size
            node.height = max(node.height, part.height + 1)
            node.end = max(node.end, part.end)
            _check_size(node, node.size)
        # A block ends only where the next one starts, so its last part tells where it stops.
        if event.start_mark and event.end_mark and event.end_mark.index > event.start_mark.index:
            node.end = event.end_mark.index
        if is_mapping:
            node.entries = _entries(parts)
            node.key_styles = {key.text or "": key.style for key in parts[::2]}
        else:
            node.items = parts


def _entries(parts: list[Node]) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    lines: dict[str, int] = {}
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        if key.text is None:
            raise key.refusal("A key must be text. Quote a value that starts with { or [.")
        if key.text == "<<" and not key.style:
            for merged in [value] if value.items is None else value.items:
                if merged.entries is None:
                    raise key.refusal("Only mappings can be merged with <<.")
                entries = {**merged.entries, **entries}
        elif key.text in lines:
            raise key.refusal(f"This key is already on line {lines[key.text]}. Remove one.")
        else:
            entries[key.text], lines[key.text] = value, key.line
    return entries


def _check_depth(node: Node, depth: int) -> None:
    if depth > DEEPEST:
        raise node.refusal(_TOO_DEEP)


def _check_size(node: Node, size: int) -> None:
    if size > limits.TEMPLATE_BYTES:
        raise node.refusal(
            "With its aliases written out, this is more than a template can hold "
            f"({limits.TEMPLATE_BYTES // limits.MIB} MiB). Import it in parts."
        )
