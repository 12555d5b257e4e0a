"""The edits that the fixes of several rules make."""

import re

from bicepvm.binding.symbols import Resource
from bicepvm.diagnostics.finding import Edit
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import Spanned, line_ending


def depends_on_addition(
    text: str, waiting: Resource, awaited: Resource, after: Node | None
) -> Edit | None:
    """Extend a `dependsOn` that is written as an array, or start one after the given property."""
    waits = waiting.field("dependsOn")
    if isinstance(waits, tree.ArrayLiteral):
        if not waits.items:
            return Edit(waits.start + 1, waits.start + 1, awaited.label)
        return Edit(waits.items[-1].end, waits.items[-1].end, f", {awaited.label}")
    if waits is not None or after is None:
        return None
    indent = text[text.rfind("\n", 0, after.start) + 1 : after.start]
    line_break = line_ending(text)
    gap = ", " if indent.strip() else line_break + indent
    return Edit(after.end, after.end, f"{gap}dependsOn: [{awaited.label}]")


def removal(text: str, span: Spanned) -> Edit:
    """Remove an item with its comma, and its line if nothing else is on that."""
    start, end = span.start, span.end
    before = text[max(0, start - 200) : start]
    if comma := re.compile(r"[ \t]*,[ \t]*").match(text, end):
        end = comma.end()
    elif before.rstrip(" \t").endswith(","):
        return Edit(start - len(before) + before.rindex(","), end, "")
    indent = before.rpartition("\n")[2]
    if not indent.strip() and (rest := re.compile(r"[ \t]*\r?\n").match(text, end)):
        start, end = start - len(indent), rest.end()
    return Edit(start, end, "")
