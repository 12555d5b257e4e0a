"""Reads the plainest block YAML, which saves importing PyYAML: a quarter of a whole check.

It declines whatever it is not sure of, mistakes included. A property test holds it to libyaml.
"""

import re

from bicepvm.embedded.yaml_nodes import DEEPEST, LIST, MAP, PLAIN, QUOTED, Yaml

_LINE = re.compile(
    r"( *)(?:#[ -~]*|(- +)?(?:(\w[\w.-]{0,99}):(?: +|(?=[\r\n])|\Z))?([ -~]*))(?:\r?\n|\Z)",
    re.ASCII,
)
_DASH, _KEY = "dash", "key"
# A dash, a key or a value, with its column. A value beside its key has none.
_Token = tuple[str, int, Yaml]


class _DeclinedError(Exception):
    pass


def read_plain(text: str) -> Yaml | None:
    try:
        pending = _tokens(text)[::-1]
        root = _block(pending, 0) if pending and pending[-1][0] == _KEY else None
    except _DeclinedError:
        return None
    return None if pending else root


def _tokens(text: str) -> list[_Token]:
    found: list[_Token] = []
    position = 0
    while position < len(text):
        line = _LINE.match(text, position)
        if line is None:
            raise _DeclinedError
        indent, dash, key, value = line.groups()
        if dash:
            found.append((_DASH, len(indent), Yaml(LIST, line.start(2), line.start(2) + 1)))
        if key:
            found.append((_KEY, line.start(3) - position, Yaml(PLAIN, *line.span(3), key)))
        if value and (key or dash):
            found.append(("", -1, _scalar(value.rstrip(), line.start(4))))
        elif value or (dash and not key):
            raise _DeclinedError
        position = line.end()
    return found


def _scalar(written: str, start: int) -> Yaml:
    first, inner, end = written[0], written[1:-1], start + len(written)
    if written in ("[]", "{}"):
        return Yaml(LIST if first == "[" else MAP, start, start + 1, "", [])
    if first in "'\"":
        is_escaped = first in inner or (first == '"' and "\\" in inner)
        if len(written) > 1 and written[-1] == first and not is_escaped:
            return Yaml(QUOTED, start, end, inner)
    elif (
        (first.isalnum() or first in "_/.$(") and ": " not in f"{written} " and " #" not in written
    ):
        return Yaml(PLAIN, start, end, written)
    raise _DeclinedError


def _block(pending: list[_Token], depth: int) -> Yaml:
    kind, column, first = pending[-1]
    if not kind:
        return pending.pop()[2]
    if depth >= DEEPEST // 2:
        raise _DeclinedError
    parts = []
    while pending and pending[-1][1] == column and pending[-1][0] == kind:
        node = pending.pop()[2]
        if kind == _KEY:
            parts.append(node)
        following, at, _ = pending[-1] if pending else (_KEY, 0, node)
        if not following or at > column or (at == column and following == _DASH):
            parts.append(_block(pending, depth + 1))
        else:
            parts.append(Yaml(PLAIN, node.end + 1, node.end + 1))
    return Yaml(MAP if kind == _KEY else LIST, first.start, first.start + 1, "", parts)
