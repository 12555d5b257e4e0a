"""Completion: decides what kind of place the cursor is in, and suggests what fits there."""

import re
from collections.abc import Iterable

from bicepvm.ide.completion import declarations, values
from bicepvm.ide.completion.context import CompletionContext, context_at
from bicepvm.ide.completion.item import CompletionItem, placed
from bicepvm.ide.completion.processors import yaml_items
from bicepvm.ide.document import ParameterDocument
from bicepvm.ide.pipeline_yaml import place_at
from bicepvm.ide.workspace import Workspace
from bicepvm.syntax import tree

_RESOURCE_HEAD = r"\s*resource\s+\w+\s+'[^']*'\s*(existing\s*)?(=\s*(if\s*\(.*\)\s*)?)?"
# After anything else, a list that opens unasked would take the Enter meant to end the line.
_INVITING = (".", ".?", "::", "@", "${")


def complete(
    workspace: Workspace, path: str, offset: int, *, triggered: bool = False
) -> list[CompletionItem]:
    """The completion list at an offset.

    `triggered` says that the editor asks because of the character just typed, not the user.
    """
    document = workspace.document(path)
    if place := place_at(document, offset):
        items = () if triggered else yaml_items(place, document.source.text)
        return [placed(each, place.word, document.source.text, "") for each in items]
    found = context_at(document, offset)
    if found is None:
        return []
    before = found.line_before
    if triggered and not found.in_string and not before.endswith(_INVITING):
        return []
    indent = before[: len(before) - len(before.lstrip())]
    # Of two with one label the first wins, as an inner name hides an outer one.
    distinct: dict[str, CompletionItem] = {}
    for item in _in_head(found) or _in_tree(found):
        distinct.setdefault(item.label, item)
    text = found.document.source.text
    return [placed(each, found.word, text, indent) for each in distinct.values()]


def _in_head(context: CompletionContext) -> Iterable[CompletionItem] | None:
    """The places that the start of the line gives away, where the parser has given up."""
    before = context.line_before
    if isinstance(context.document, ParameterDocument):
        if re.fullmatch(r"\s*using\s+", before):
            return declarations.template_items(context)
        return (
            declarations.parameter_items(context) if re.fullmatch(r"\s*param\s+", before) else None
        )
    if re.fullmatch(r"\s*@(sys\.)?", before):
        return declarations.decorator_items(context)
    if re.fullmatch(r"\s*resource\s+\w+\s+", before):
        return declarations.resource_type_items(context)
    if re.fullmatch(rf"{_RESOURCE_HEAD}\[\s*", before):
        return declarations.resource_loop_items(context)
    return (
        declarations.resource_head_items(context) if re.fullmatch(_RESOURCE_HEAD, before) else None
    )


def _in_tree(context: CompletionContext) -> Iterable[CompletionItem]:
    """The places that the marker's position in the tree tells apart."""
    marker, declaration = context.marker, context.declaration
    if declaration is None:
        begins_line = not context.line_before.strip() and not context.in_string
        return declarations.statement_items(context) if begins_line else ()
    if marker is None:
        return _in_skipped_text(context)
    parent = context.path[-2]
    if marker is declaration.name or marker in getattr(parent, "variables", ()):
        return ()
    if declaration.type in context.path and not any(
        isinstance(n, tree.Decorator) for n in context.path
    ):
        is_key = isinstance(parent, tree.TypeMember) and marker is parent.key
        return () if is_key or context.in_string else declarations.type_items(context)
    if isinstance(parent, tree.Property) and marker is parent.key:
        return [*values.key_items(context), *_nested_resources(context)]
    if isinstance(parent, tree.Step) and (parent.operator != "[" or context.in_string):
        return values.member_items(context)
    return values.value_items(context)


def _nested_resources(context: CompletionContext) -> Iterable[CompletionItem]:
    """Whole child declarations, on an empty line directly in a resource's body."""
    if context.in_string or context.line_after.strip():
        return ()
    if context.resource is None or context.resource.body is not context.path[-3]:
        return ()
    return declarations.resource_snippets(context, context.resource)


def _in_skipped_text(context: CompletionContext) -> Iterable[CompletionItem]:
    """The places in a loop's head, which the parser skips until it is whole."""
    if re.search(r"\bfor\s+(\w+|\([\w\s,]*\))\s+$", context.line_before):
        return [CompletionItem("in", "Keyword", 0)]
    is_loop_body = context.resource and context.resource.loop and context.resource.body is None
    if is_loop_body and context.line_before.rstrip().endswith((":", ")")):
        return declarations.resource_head_items(context)
    return ()
