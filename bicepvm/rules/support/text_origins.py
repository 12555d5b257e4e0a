"""Traces evaluated text back to the ''' string that it was made from."""

import re
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.origins import MOST_HOPS, OriginWalker, is_variable
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.embedded.yaml_nodes import STAND_IN
from bicepvm.model import types
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Span


class TextTemplate(NamedTuple):
    """A string literal, and the placeholders that `replace()` or `format()` fills in."""

    literal: tree.Literal
    text: str
    placeholders: tuple[str, ...]

    @property
    def start(self) -> int:
        """Where the text of a ''' string starts in the source."""
        return self.literal.end - 3 - len(self.text)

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
        written, position = self.start, 0
        start = end = None
        for index in range(0, len(pieces), 2):
            kept = pieces[index]
            before = pieces[index - 1] if index else ""
            is_last = index == len(pieces) - 1
            found = evaluated.rfind(kept, position) if is_last else evaluated.find(kept, position)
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
        return Span(start, max(start, written if end is None else end))


def text_templates_of(bindings: Bindings, expression: Node) -> list[TextTemplate]:
    """The literals that the expression's text may come from."""
    walker = OriginWalker(bindings, follows=_is_readable, most_lookups=10 * MOST_HOPS)
    found = []
    pending: list[tuple[Node, tuple[str, ...]]] = [(expression, ())]
    for _ in range(MOST_HOPS):
        if not pending:
            break
        node, placeholders = pending.pop()
        if isinstance(node, tree.Literal) and isinstance(node.value, str):
            found.append(TextTemplate(node, node.value, placeholders))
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


def _is_readable(symbol: Symbol) -> bool:
    """Whether a name's declared value may be looked at. That of a secure parameter may not."""
    if symbol.kind == symbols.PARAMETER:
        return not types.holds_secure(symbol.type)
    return is_variable(symbol)
