"""Text that the editor writes into a pipeline: a new line's indentation, and required fields."""

import re
from collections.abc import Callable, Collection

from bicepvm.catalog.processors import processor
from bicepvm.diagnostics.finding import Edit
from bicepvm.ide.document import Document
from bicepvm.ide.pipelines.places import keys_in_column, line_at, line_parts
from bicepvm.text import line_ending

_STEP = 2


def indentation(document: Document, offset: int) -> Edit | None:
    """The edit that indents the line which Enter has just begun.

    The extension's `pipeline-configuration.json` has the same rules, as VS Code applies those
    with the key itself, and drops an answer that the next key overtakes.
    """
    line = line_at(document, offset)
    if line is None or line.before.strip() or not line.above:
        return None
    previous = line_parts(line.above[-1:])
    if not previous:
        return None
    indent, column, key = previous[0]
    wanted = column if key else indent
    if key and re.search(r":(?:\s+[|>][+-]?)?(?:\s+#.*)?\s*$", line.above[-1]):
        wanted += _STEP
    blank = len(line.after) - len(line.after.lstrip(" \t"))
    return Edit(offset - len(line.before), offset + blank, " " * wanted)


def required_fields(name: str, given: Collection[str], gap: Callable[[], str]) -> list[str]:
    """The lines of a processor's required fields that are not given. `gap` fills each value."""
    found, lines = processor(name), []
    for key, field in found.members.items() if found else ():
        if not field.required or key in given:
            continue
        if field.kinds == "array" and field.language:
            # A pattern starts with a character that YAML takes for its own.
            lines += [f"{key}:", f"  - '{gap()}'"]
        elif field.kinds in ("array", "processors"):
            lines += [f"{key}:", f"  - {gap()}"]
        elif field.kinds in ("object", "processor"):
            lines += [f"{key}:", f"  {gap()}"]
        else:
            lines.append(f"{key}: {gap()}")
    return lines


def missing_fields(document: Document, offset: int) -> Edit | None:
    """The edit that completes the processor whose name starts at the offset, in block style."""
    line = line_at(document, offset)
    head = re.fullmatch(r"(\w+):\s*?(?:\s#[^\r]*)?(?=\r?$)\r?", line.after) if line else None
    if line is None or head is None:
        return None
    own, below = len(line.before), line_parts(line.below[:100])
    column = own + _STEP
    if below and below[0].indent > own:
        if not below[0].key:
            # Its fields are in flow style, which block lines cannot join.
            return None
        column = below[0].indent
    given = keys_in_column(line.below, column, upwards=False)
    newline, end = line_ending(document.source.text), offset + len(line.after.rstrip("\r"))
    lines = required_fields(head[1], given, lambda: "")
    return Edit(end, end, "".join(newline + " " * column + e for e in lines)) if lines else None
