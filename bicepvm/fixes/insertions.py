"""Writes new properties and declarations in the layout that the file has."""

from bicepvm.diagnostics.finding import Edit
from bicepvm.fixes.context import FixContext
from bicepvm.model import kinds, types
from bicepvm.model.bicep_text import Data, Expression, bicep_text, property_texts
from bicepvm.model.strings import literal_text
from bicepvm.syntax import tree

_MOST_PARTS = 200
_PREAMBLE = ("targetScope", "metadata", "using", "type")


def placeholder(wanted: types.Type) -> Data:
    """The least value of the type."""
    parts_left = _MOST_PARTS

    def least(each: types.Type) -> Data:
        nonlocal parts_left
        parts_left -= 1
        rules = []
        while isinstance(each, types.Declared):
            rules.append(each)
            each = each.target
        allowed = [item for rule in rules if rule.allowed for item in rule.allowed]
        first = next((a for a in each.alternatives if a is not types.NULL), types.NULL)
        if parts_left < 0 or first is types.NULL:
            return None
        if allowed and isinstance(allowed[0], str | int) and first.kinds != kinds.ARRAY:
            return Expression(literal_text(allowed[0]))
        if isinstance(first, types.LiteralType):
            return Expression(literal_text(first.value))
        if isinstance(first, types.ObjectType):
            return {key: least(member) for key, member in required_members(first).items()}
        if isinstance(first, types.TupleType):
            return [least(item) for item in first.items]
        if first.kinds == kinds.INT:
            lowest = [rule.min_value for rule in rules if rule.min_value is not None]
            highest = [rule.max_value for rule in rules if rule.max_value is not None]
            return min([max([0, *lowest]), *highest])
        if first.kinds == kinds.ARRAY:
            return []
        return False if first.kinds == kinds.BOOL else ""

    return least(wanted)


def required_members(wanted: types.ObjectType) -> dict[str, types.Type]:
    return {key: each for key, each in wanted.properties.items() if not each.kinds & kinds.NULL}


def add_properties(
    context: FixContext, node: tree.ObjectLiteral, entries: dict[str, Data], *, first: bool = False
) -> Edit:
    """An edit that adds properties to an object, at its end or else `first`."""
    source, text, unit = context.source, context.text, context.indent_unit
    outer, inside = context.indent_at(node.start), node.start + 1
    if text[inside : node.end].strip() == "}":
        return Edit(node.start, node.end, bicep_text(entries, outer, unit))
    members = sorted(node.children(), key=lambda each: each.start)
    line_end = source.line_span(source.line_of(node.start)).end
    rest = text[inside:line_end].strip()
    if rest and not rest.startswith("//"):
        written = ", ".join(property_texts(entries, None, unit))
        if first or not node.properties or node.incomplete:
            return Edit(inside, inside, f" {written}," if members else f" {written}")
        end = node.properties[-1].end
        return Edit(end, end, f", {written}")
    indent = context.indent_at(members[0].start) if members else outer + unit
    lines = [indent + each for each in property_texts(entries, indent, unit)]
    last_line = source.line_starts[source.line_of(node.end)]
    if not first and not node.incomplete and text[last_line : node.end].strip() == "}":
        return Edit(last_line, last_line, "".join(f"{each}\n" for each in lines))
    return Edit(line_end, line_end, "".join(f"\n{each}" for each in lines))


def add_declaration(context: FixContext, written: str, before: int) -> Edit:
    """An edit that declares after the last parameter above `before`, or after the preamble."""
    statements = context.bindings.file.statements
    above = [s for s in statements if isinstance(s, tree.Declaration) and s.end <= before]
    parameters = [s for s in above if s.keyword == "param"]
    anchors = parameters or [s for s in above if s.keyword in _PREAMBLE]
    if not anchors:
        start = _start_with_comments(context, statements[0].start) if statements else 0
        return Edit(start, start, f"{written}\n\n")
    anchor = anchors[-1]
    end = _end_of_line(context, anchor.end)
    is_close = anchor.keyword == "param" and not anchor.decorators and written[0] != "@"
    return Edit(end, end, ("\n" if is_close else "\n\n") + written)


def _end_of_line(context: FixContext, offset: int) -> int:
    """The end of the line, or of the one where a comment that runs on from it ends."""
    end = context.source.line_span(context.source.line_of(offset)).end
    running_on = (c.end for c in context.bindings.file.comments if c.start < end < c.end)
    later = next(running_on, None)
    return end if later is None else context.source.line_span(context.source.line_of(later)).end


def _start_with_comments(context: FixContext, offset: int) -> int:
    """Where a declaration starts, with the comments directly above it."""
    source = context.source
    line = source.line_of(offset)
    for comment in reversed(context.bindings.file.comments):
        if comment.end <= offset and source.line_of(comment.end) >= line - 1:
            line = source.line_of(comment.start)
    return source.line_starts[line]
