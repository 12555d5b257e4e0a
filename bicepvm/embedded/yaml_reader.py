"""The YAML reader: text in, nodes with their positions out."""

import re
from enum import Enum, auto
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from bicepvm.embedded.yaml_nodes import LIST, MAP, OPAQUE, PLAIN, QUOTED, YamlNode
from bicepvm.text import Span

if TYPE_CHECKING:
    import yaml

_DEEPEST = 100
_UNPRINTABLE = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"


class Cause(Enum):
    CONTROL_CHARACTER = auto()
    UNKNOWN_ALIAS = auto()
    TOO_DEEP = auto()
    SYNTAX = auto()


class Unreadable(NamedTuple):
    """Why and where reading stopped. Nothing in it quotes the text, which may hold a secret.

    For `SYNTAX`, `reason` has the parser's words, and `opened_at` the start of a quote, bracket
    or key that was left open.
    """

    cause: Cause
    span: Span
    reason: str = ""
    opened_at: int | None = None


def read_yaml(text: str) -> list[YamlNode] | Unreadable:
    """Return the root of each document in the text."""
    import yaml  # Slow to import, and many templates hold no YAML.

    if control := re.search(_UNPRINTABLE, text):
        return Unreadable(Cause.CONTROL_CHARACTER, Span(*control.span()))
    # libyaml does not count a byte order mark.
    offset = 1 if text.startswith("\ufeff") else 0
    try:
        return _compose(text[offset:], offset)
    except yaml.MarkedYAMLError as error:
        return _syntax_error(error, offset)


def _compose(text: str, offset: int) -> list[YamlNode] | Unreadable:
    """Build the nodes from the parser's events, as PyYAML's C composer has no bound on depth."""
    import yaml

    stream = YamlNode(LIST, 0, 0)
    unclosed = [stream]
    anchors: dict[str, YamlNode] = {}
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index + offset, event.end_mark.index + offset
        parent = unclosed[-1]
        if isinstance(event, yaml.ScalarEvent):
            kind = QUOTED if event.style else PLAIN
            node = YamlNode(OPAQUE if event.tag else kind, start, end, event.tag)
            # Most are the same few keys.
            node.text, node.style = intern(event.value), event.style or ""
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(unclosed) > _DEEPEST:
                return Unreadable(Cause.TOO_DEEP, Span(start, end))
            kind = MAP if isinstance(event, yaml.MappingStartEvent) else LIST
            node = YamlNode(kind, start, end, event.tag)
            unclosed.append(node)
        elif isinstance(event, yaml.CollectionEndEvent):
            # A block has no closing bracket, so its last part tells where it stops.
            is_block = start == end and parent.parts
            parent.end = parent.parts[-1].end if is_block else end
            unclosed.pop()
            continue
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                return Unreadable(Cause.UNKNOWN_ALIAS, Span(start, end))
            node = YamlNode(OPAQUE, start, end)
            node.anchored = anchors[event.anchor]
        else:
            continue
        parent.parts.append(node)
        if event.anchor and node.anchored is None:
            anchors[event.anchor] = node
    return stream.parts


def _syntax_error(error: "yaml.MarkedYAMLError", offset: int) -> Unreadable:
    # The pure-Python parser quotes the text. libyaml never does.
    reason = re.sub(
        r",? (but )?(found|got) ['\"].*| ['\"][^'\"]{2,}['\"]$", "", error.problem or ""
    )
    start = error.problem_mark.index + offset if error.problem_mark else 0
    cause = Cause.TOO_DEEP if "nesting depth" in reason else Cause.SYNTAX
    opened_at = None
    is_unclosed = re.search("flow|quoted scalar|simple key", error.context or "")
    if is_unclosed and error.context_mark and "escape" not in reason:
        opened_at = error.context_mark.index + offset
    return Unreadable(cause, Span(start, start + 1), reason, opened_at)
