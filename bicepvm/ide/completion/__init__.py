"""Completion: decides what kind of place the cursor is in, and suggests what fits there."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from bicepvm.ide.completion import declarations, paths, values
from bicepvm.ide.completion.context import CompletionContext, context_at
from bicepvm.ide.completion.item import CompletionItem, placed
from bicepvm.ide.completion.pipelines import yaml_items
from bicepvm.ide.document import ParameterDocument
from bicepvm.ide.pipelines.places import line_at
from bicepvm.ide.workspace import Workspace
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import is_type_position

_Suggester = Callable[[CompletionContext], Iterable[CompletionItem]]
_RESOURCE_HEAD = (
    r"\s*(resource|module|test)\s+\w+\s+'[^']*'\s*(existing\s*)?(=\s*(if\s*\(.*\)\s*)?)?"
)
_TEMPLATE_HEADS: dict[str, _Suggester] = {
    r"\s*@(sys\.)?": declarations.decorator_items,
    r"\s*resource\s+\w+\s+": declarations.resource_type_items,
    rf"{_RESOURCE_HEAD}\[\s*": declarations.resource_loop_items,
    _RESOURCE_HEAD: declarations.resource_head_items,
}
_PARAMETER_HEADS: dict[str, _Suggester] = {
    r"\s*using\s+": partial(paths.path_items, (".bicep",)),
    r"\s*extends\s+": partial(paths.path_items, (".bicepparam",)),
    r"\s*param\s+": declarations.parameter_items,
}
# In a file that may use others.
_PATH_HEADS: dict[str, _Suggester] = {
    r"\s*module\s+\w+\s+|\s*(import\b.*|\})\s*from\s+": partial(paths.path_items, (".bicep",)),
    r"\s*test\s+\w+\s+": partial(paths.path_items, (".bicep", ".bicepparam")),
    r".*\bloadJsonContent\(\s*": partial(paths.path_items, (".json", ".jsonc")),
    r".*\bloadYamlContent\(\s*": partial(paths.path_items, (".yml", ".yaml", ".json")),
    r".*\bload(TextContent|FileAsBase64)\(\s*": partial(paths.path_items, ("",)),
}
# After anything else, a list that opens unasked would take the Enter meant to end the line.
_INVITING = (".", ".?", "::", "@", "${")


def complete(
    workspace: Workspace, path: str, offset: int, *, triggered: bool = False
) -> list[CompletionItem]:
    """The completion list at an offset.

    `triggered` says that the editor asks because of the character just typed, not the user.
    """
    if triggered and _is_after_idle_space(workspace.source(path).text, offset):
        return []
    document = workspace.document(path)
    if line := line_at(document, offset):
        return yaml_items(workspace, document, offset, line, triggered=triggered)
    found = context_at(document, offset)
    if found is None:
        return []
    before = found.line_before
    is_inviting = found.in_string or before.endswith(_INVITING)
    if document.source.text.endswith(" ", 0, offset):
        is_inviting = isinstance(document, ParameterDocument) and before.lstrip() == "param "
    if triggered and not is_inviting:
        return []
    indent = before[: len(before) - len(before.lstrip())]
    # Of two with one label the first wins, as an inner name hides an outer one.
    distinct: dict[str, CompletionItem] = {}
    for item in _in_head(found) or _in_tree(found):
        distinct.setdefault(item.label, item)
    text = found.document.source.text
    return [placed(each, found.word, text, indent) for each in distinct.values()]


def _is_after_idle_space(text: str, offset: int) -> bool:
    """Whether a space was typed that opens no list. Most are, and none is worth an analysis."""
    return text.endswith(" ", 0, offset) and not text.endswith(("- ", "param "), 0, offset)


def _in_head(context: CompletionContext) -> Iterable[CompletionItem] | None:
    """The places that the start of the line gives away, where the parser has given up."""
    heads = _PARAMETER_HEADS if isinstance(context.document, ParameterDocument) else _TEMPLATE_HEADS
    if context.document.project is not None:
        heads = heads | _PATH_HEADS
    for pattern, items in heads.items():
        if re.fullmatch(pattern, context.line_before):
            return items(context)
    return None


def _in_tree(context: CompletionContext) -> Iterable[CompletionItem]:
    """The places that the marker's position in the tree tells apart."""
    marker, declaration = context.marker, context.declaration
    if context.path[1:] and isinstance(context.path[1], tree.Import):
        return paths.import_items(context, context.path[1])
    if declaration is None:
        begins_line = not context.line_before.strip() and not context.in_string
        return declarations.statement_items(context) if begins_line else ()
    if marker is None:
        return _in_skipped_text(context)
    parent = context.path[-2]
    if marker is declaration.name or marker in getattr(parent, "variables", ()):
        return ()
    if isinstance(parent, tree.TypedName) and marker is parent.name:
        return ()
    if is_type_position(context.path):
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
