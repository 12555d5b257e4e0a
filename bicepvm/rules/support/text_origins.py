"""Traces evaluated text back to the string, or the loaded file, that it was made from."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.origins import MOST_HOPS, OriginWalker, is_variable
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.embedded.yaml_nodes import STAND_IN
from bicepvm.model import types
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import LoadedSource, Span

# Stands in a text for an expression whose value goes there.
_HOLE = "\0"
# How one character of a string in single quotes is written.
_CHARACTER = r"(?s)\\u\{[0-9a-fA-F]+\}|\\.|."


class TextTemplate(NamedTuple):
    """Written text, and the placeholders in it that are filled in when it is evaluated.

    Each character is written from its entry in `starts` to that in `ends`, in the template or else
    in `file`. `starts` has a last entry for the end. `is_verbatim`: it has no escapes.
    """

    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    is_verbatim: bool
    placeholders: tuple[str, ...] = ()
    file: LoadedSource | None = None

    @property
    def start(self) -> int:
        return self.starts[0]

    def _pieces(self) -> list[str]:
        """Kept text and placeholders in turn."""
        if not self.placeholders:
            return [self.text]
        longest_first = sorted(self.placeholders, key=len, reverse=True)
        return re.split(f"({'|'.join(map(re.escape, longest_first))})", self.text)

    def with_stand_ins(self) -> str | None:
        """Return the text with a stand-in for each placeholder.

        None if a placeholder starts a line, and so may stand for any amount of YAML.
        """
        text = STAND_IN.join(self._pieces()[::2])
        return None if re.search(rf"(?m)^ *{STAND_IN}", text) else text

    def place(self, evaluated: str, span: Span) -> Span | None:
        """Where that part of the evaluated text is written. None if it is not made from this."""
        pieces = self._pieces()
        written = position = 0
        start = end = None
        for index in range(0, len(pieces), 2):
            kept = pieces[index]
            before = pieces[index - 1] if index else ""
            is_last = index == len(pieces) - 1
            found = (
                evaluated.rfind(kept, position)
                if is_last and index
                else evaluated.find(kept, position)
            )
            if found < 0 or (found and not index):
                return None
            position = found + len(kept)
            if start is None and (span.start < position or (is_last and span.start == position)):
                # A span that starts in a filled-in value starts at its placeholder.
                start = written
                if span.start >= found:
                    start += len(before) + span.start - found
            written += len(before)
            if end is None and span.end <= position:
                end = written + max(span.end - found, 0)
            written += len(kept)
        if start is None or position != len(evaluated):
            return None
        end = written if end is None else end
        return Span(self.starts[start], self.ends[end - 1] if end > start else self.starts[start])


def verbatim(text: str, start: int) -> TextTemplate:
    end = start + len(text)
    return TextTemplate(text, range(start, end + 1), range(start + 1, end + 1), is_verbatim=True)


def text_templates_of(
    bindings: Bindings, expression: Node, loaded: Mapping[str, LoadedSource] = MappingProxyType({})
) -> list[TextTemplate]:
    """The texts that the expression's may come from. `loaded` has the files that parameters are."""
    walker = OriginWalker(bindings, follows=_is_readable, most_lookups=10 * MOST_HOPS)
    found = []
    pending: list[tuple[Node, tuple[str, ...]]] = [(expression, ())]
    for _ in range(MOST_HOPS):
        if not pending:
            break
        node, placeholders = pending.pop()
        symbol = bindings.targets.get(node)
        if symbol and symbol.kind == symbols.PARAMETER and symbol.name in loaded:
            file = loaded[symbol.name]
            found.append(verbatim(file.text, 0)._replace(placeholders=placeholders, file=file))
        elif written := _written_text(node, bindings.file.source.text):
            found.append(written._replace(placeholders=written.placeholders + placeholders))
        elif isinstance(node, tree.Call) and node.name.text == "replace" and node.arguments[2:]:
            old = OriginWalker(bindings).past_names(node.arguments[1])
            if isinstance(old, tree.Literal) and isinstance(old.value, str) and old.value:
                pending.append((node.arguments[0], (*placeholders, old.value)))
        elif isinstance(node, tree.Call) and node.name.text == "format" and node.arguments:
            holes = (f"{{{at}}}" for at in range(min(len(node.arguments) - 1, MOST_HOPS)))
            pending.append((node.arguments[0], (*placeholders, *holes, "{{", "}}")))
        else:
            pending += [(each, placeholders) for each in reversed(walker.sources(node))]
    return found


def _written_text(node: Node, source: str) -> TextTemplate | None:
    """Of a string, with or without holes, and of a `concat` that has one."""
    if isinstance(node, tree.Literal) and isinstance(node.value, str):
        if source.startswith(("'''", "$"), node.start):
            return verbatim(node.value, node.end - 3 - len(node.value))
        return _escaped(node.value, source, node.start + 1)
    parts: list[TextTemplate | None] = []
    if isinstance(node, tree.Interpolation):
        start = node.start + 1
        for at, (text, hole) in enumerate(zip(node.texts, [*node.holes, None], strict=True)):
            if node.text_ends:
                parts.append(verbatim(text, node.text_ends[at] - len(text)))
            else:
                parts.append(_escaped(text, source, start))
            if hole is not None:
                parts.append(_hole(hole))
                start = source.find("}", hole.end) + 1
    elif isinstance(node, tree.Call) and node.name.text == "concat":
        parts = [_written_text(each, source) or _hole(each) for each in node.arguments]
    known = [each for each in parts if each is not None]
    if len(known) < len(parts) or all(each.text in ("", _HOLE) for each in known):
        return None
    starts = [at for each in known for at in each.starts[:-1]] + [known[-1].starts[-1]]
    ends = [at for each in known for at in each.ends]
    is_verbatim = all(each.is_verbatim or each.text == _HOLE for each in known)
    return TextTemplate("".join(each.text for each in known), starts, ends, is_verbatim, (_HOLE,))


def _hole(node: Node) -> TextTemplate:
    return TextTemplate(_HOLE, (node.start, node.end), (node.end,), is_verbatim=False)


def _escaped(text: str, source: str, start: int) -> TextTemplate | None:
    if source.startswith(text, start) and "\\" not in text:
        return verbatim(text, start)._replace(is_verbatim=False)
    found = re.compile(_CHARACTER).finditer(source, start)
    ends = [each.end() for each, _ in zip(found, text, strict=False)]
    return (
        TextTemplate(text, [start, *ends], ends, is_verbatim=False)
        if len(ends) == len(text)
        else None
    )


def _is_readable(symbol: Symbol) -> bool:
    """Whether a name's declared value may be looked at. That of a secure parameter may not."""
    if symbol.kind == symbols.PARAMETER:
        return not types.holds_secure(symbol.type)
    return is_variable(symbol)
