"""An imported file's YAML, with aliases and merge keys resolved. No error quotes the input."""

from __future__ import annotations

from collections.abc import Iterator

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.embedded.yaml_nodes import LIST, MAP, NULL_WORDS, YamlNode, misread_plain_scalar
from bicepvm.embedded.yaml_reader import Cause, Unreadable, read_yaml
from bicepvm.text import Source, advice_near, with_lf

DEEPEST = 64
_REFUSALS = {
    Cause.TOO_DEEP: f"This nests more than {DEEPEST} levels deep. Flatten it.",
    Cause.UNKNOWN_ALIAS: "This alias names no anchor that ends before it. If it is text, quote it.",
    Cause.CONTROL_CHARACTER: "YAML cannot hold this control character. Remove it.",
}


class Node:
    """The value of a `YamlNode`: a scalar has `text`, a list `items`, a mapping `entries`.

    An alias is its anchor's node. `size` and `height` count every alias as written out.
    """

    def __init__(self, source: Source, written: YamlNode) -> None:
        self.source = source
        self.start, self.end = written.start, written.end
        self.tag, self.style = written.tag, written.style
        self.text = None if written.is_collection else written.text
        self.items: list[Node] | None = None
        self.entries: dict[str, Node] | None = None
        self.key_styles: dict[str, str] = {}
        self.size = 1 + len(written.text)
        self.height = 0

    @property
    def line(self) -> int:
        return self.source.line_of(self.start) + 1

    @property
    def place(self) -> str:
        return f"{self.source.path}:{self.line}"

    @property
    def is_null(self) -> bool:
        return self.text in NULL_WORDS and not self.style and self.tag != "tag:yaml.org,2002:str"

    def get(self, key: str) -> Node | None:
        found = (self.entries or {}).get(key)
        return None if found is None or found.is_null else found

    def text_of(self, key: str) -> str:
        found = self.get(key)
        return (found and found.text) or ""

    def children(self) -> list[Node]:
        return self.items or list((self.entries or {}).values())

    def as_list(self) -> list[Node]:
        """A list's items, or else the node alone."""
        return [self] if self.items is None else self.items

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending.extend(reversed(node.children()))

    def refusal(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def read_documents(source: Source) -> list[Node]:
    """Return each document of a file. Raises `InputError` if it cannot be imported."""
    source = Source(with_lf(source.text), source.path)
    roots = read_yaml(source.text)
    if isinstance(roots, Unreadable):
        raise _refusal(source, roots)
    documents, size = [], 0
    for root in roots:
        document = _resolve(source, root, {}, depth=0)
        size += document.size
        _check_size(document, size)
        documents.append(document)
    return documents


def _refusal(source: Source, failure: Unreadable) -> InputError:
    offset = failure.span.start
    line = source.line_of(offset)
    if failure.cause is not Cause.SYNTAX:
        return InputError(f"{source.path}:{line + 1}: {_REFUSALS[failure.cause]}")
    if source.text.startswith("\t", offset):
        advice = " Indent with spaces, not tabs."
    else:
        # A key that lacks its space is noticed only on the next line.
        advice = advice_near(source.text, line, above=1) or " Check the indentation and the quotes."
    place = f"{source.path}:{line + 1}:{offset - source.line_span(line).start + 1}"
    return InputError(f"{place}: This is not valid YAML ({failure.reason}).{advice}")


def _resolve(source: Source, written: YamlNode, finished: dict[YamlNode, Node], depth: int) -> Node:
    """Return a node's value. `finished` has those that end before it, for aliases to name."""
    node = Node(source, written)
    if written.anchored is not None:
        if written.anchored not in finished:
            raise node.refusal(_REFUSALS[Cause.UNKNOWN_ALIAS])
        _check_depth(node, depth + finished[written.anchored].height)
        return finished[written.anchored]
    _check_depth(node, depth)
    if not written.style and (advice := misread_plain_scalar(written.text)):
        raise node.refusal(advice)
    parts = []
    for each in written.parts:
        part = _resolve(source, each, finished, depth + 1)
        parts.append(part)
        node.size += part.size
        node.height = max(node.height, part.height + 1)
        _check_size(node, node.size)
    if written.kind == MAP:
        node.entries = _entries(parts)
        node.key_styles = {key.text or "": key.style for key in parts[::2]}
    elif written.kind == LIST:
        node.items = parts
    finished[written] = node
    return node


def _entries(parts: list[Node]) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    lines: dict[str, int] = {}
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        if key.text is None:
            raise key.refusal("A key must be text. Quote a value that starts with { or [.")
        if key.text == "<<" and not key.style:
            for merged in value.as_list():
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
        raise node.refusal(_REFUSALS[Cause.TOO_DEEP])


def _check_size(node: Node, size: int) -> None:
    if size > limits.TEMPLATE_BYTES:
        raise node.refusal(
            "With its aliases written out, this is more than a template can hold "
            f"({limits.TEMPLATE_BYTES // limits.MIB} MiB). Import it in parts."
        )
