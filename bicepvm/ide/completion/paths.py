"""Completion of the paths of other files, and of what those export."""

import os
from collections.abc import Iterator
from pathlib import PurePath

from bicepvm.ide.completion.context import CompletionContext
from bicepvm.ide.completion.item import BEST, FITTING, CompletionItem
from bicepvm.ide.completion.names import export_items
from bicepvm.ide.file_search import search
from bicepvm.model.strings import quote
from bicepvm.syntax import tree

# A list is made as the user types, and a file may lie at the top of a whole disk.
_MOST_FOLDERS = 300


def path_items(suffixes: tuple[str, ...], context: CompletionContext) -> Iterator[CompletionItem]:
    """The files with those suffixes that this one may name. Those below its folder rank first."""
    document = context.document
    folder = os.path.dirname(document.path)
    root = document.project.files.root if document.project else None
    for path in search([folder, root or os.path.dirname(folder)], suffixes, _MOST_FOLDERS).paths:
        written = PurePath(os.path.relpath(path, folder)).as_posix()
        if path != document.path and not os.path.basename(path).startswith("."):
            yield CompletionItem(quote(written), "File", FITTING if "../" in written else BEST)


def import_items(context: CompletionContext, statement: tree.Import) -> Iterator[CompletionItem]:
    """Between an import's braces: the exports that it does not list yet."""
    file = context.bindings.links.get(statement.path) if statement.path else None
    listed = {each.name.text for each in statement.items if each.name}
    is_alias = any(each.alias is context.marker for each in statement.items)
    if file is not None and context.marker is not None and not is_alias:
        yield from (each for each in export_items(context, file) if each.label not in listed)
