"""From a name to its declaration, and from there to all its uses."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.binding.references import FILE_FUNCTIONS
from bicepvm.binding.symbols import Imported
from bicepvm.ide.across_files import (
    home_of,
    mentions_everywhere,
    own_spans,
    related_files,
    symbol_at,
)
from bicepvm.ide.document import Document, ParameterDocument, declared_by
from bicepvm.ide.pipelines.names import declaration_of, name_at
from bicepvm.ide.workspace import Workspace
from bicepvm.ide.written_members import Member, WrittenMembers
from bicepvm.model.strings import upper
from bicepvm.project.files import beside
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import key_text, span_of
from bicepvm.syntax.tree import Node
from bicepvm.text import Source, Span


class Location(NamedTuple):
    source: Source
    span: Span


class Highlight(NamedTuple):
    span: Span
    is_declaration: bool


def definition(workspace: Workspace, path: str, offset: int) -> list[Location]:
    """Where the name or property at the offset is declared."""
    document = workspace.document(path)
    if name := name_at(document, offset):
        called = declaration_of(workspace, document, name)
        return [Location(called.source, called.span)] if called else []
    word = document.word_at(offset)
    if not word:
        return []
    if file := _file_named_by(document, word):
        return [Location(file, Span(0, 0))]
    symbol = document.bindings.targets.get(word[-1])
    foreign = document.bindings.foreign.get(word[-1])
    if isinstance(symbol, Imported):
        foreign = symbol.file, symbol.original
    if foreign is not None:
        return [Location(foreign[0].bindings.file.source, span_of(foreign[1].node))]
    if symbol is None:
        return _Properties(document).declarations(word)
    if word[-1] is symbol.node:
        document, symbol = home_of(document, symbol)
    return [Location(document.source, span_of(symbol.node))]


def references(
    workspace: Workspace, path: str, offset: int, *, include_declaration: bool
) -> list[Location]:
    """Every use of the name or property at the offset, in every file."""
    document = workspace.document(path)
    word = document.word_at(offset)
    if not word:
        return []
    named = symbol_at(workspace, document, word[-1])
    if named is None:
        declared = _Properties(document).declarations(word)
        files = related_files(workspace, document) if declared else []
        found = [each for file in files for each in _Properties(file).mentions(word, declared)]
    else:
        everywhere = mentions_everywhere(workspace, *named)
        home, symbol = home_of(*named)
        declared = [Location(home.source, span_of(symbol.node))]
        found = [Location(file.source, each) for file, _, spans in everywhere for each in spans]
    places = set(map(_place, declared))
    return [each for each in found if include_declaration or _place(each) not in places]


def highlights(document: Document, offset: int) -> list[Highlight]:
    """Every mention of the name or property at the offset, in this file."""
    word = document.word_at(offset)
    if not word:
        return []
    symbol = document.bindings.targets.get(word[-1])
    if symbol is not None:
        spans = own_spans(document, symbol)
        return [Highlight(each, each.start == symbol.node.start) for each in spans]
    properties = _Properties(document)
    declared = properties.declarations(word)
    places = set(map(_place, declared))
    found = properties.mentions(word, declared) if declared else []
    return [Highlight(each.span, _place(each) in places) for each in found]


def _file_named_by(document: Document, word: list[Node]) -> Source | None:
    """The file whose path the word is."""
    node, parent = word[-1], word[-2]
    if isinstance(document, ParameterDocument) and node is document.using:
        return document.template.source if document.template else None
    if linked := document.bindings.links.get(node):
        return linked.bindings.file.source
    is_base = isinstance(parent, tree.Declaration) and parent.keyword == "extends"
    is_loaded = isinstance(parent, tree.Call) and parent.name.text in FILE_FUNCTIONS
    if isinstance(node, tree.Literal) and (is_base or is_loaded):
        path = beside(document.path, str(node.value))
        return Source("", path) if os.path.isfile(path) else None
    return None


def _place(location: Location) -> tuple[str, Span]:
    # A file that is not open is read anew each time, so sources are compared by their paths.
    return location.source.path, location.span


class _Properties:
    """Finds the declarations and the uses of properties, which have no symbols."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._members = {document.path: WrittenMembers(document.bindings)}

    def declarations(self, word: list[Node]) -> list[Location]:
        """Where the property that the word names is declared. One without a type is its own."""
        document, parent = self._document, word[-2]
        if key_text(word[-1], parent) is None:
            return []
        if isinstance(parent, tree.Step):
            assert isinstance(word[-3], tree.Access)
            return _keys(document, self._members[document.path].read_by(word[-3], parent))
        return self._in_declared_type(word) or [Location(document.source, span_of(word[-1]))]

    def _in_declared_type(self, word: list[Node]) -> list[Location]:
        declaration = word[1]
        if not isinstance(declaration, tree.Declaration) or word[2] is not declaration.value:
            return []
        symbol = declared_by(self._document.bindings, declaration)
        if symbol is None:
            return []
        home, symbol = home_of(self._document, symbol)
        members = self._members.setdefault(home.path, WrittenMembers(home.bindings))
        return _keys(home, members.declared_for(symbol, word[2:]))

    def mentions(self, like: list[Node], declared: list[Location]) -> list[Location]:
        """The keys of this file that are named `like` the word and have the same declaration."""
        name, places = upper(key_text(like[-1], like[-2]) or ""), set(map(_place, declared))
        spans = [
            span_of(word[-1])
            for word in _keys_named([self._document.file], name)
            if not places.isdisjoint(map(_place, self.declarations(word)))
        ]
        return [Location(self._document.source, each) for each in sorted(spans)]


def _keys(document: Document, members: list[Member]) -> list[Location]:
    return [Location(document.source, span_of(each.key)) for each in members if each.key]


def _keys_named(path: list[Node], folded_name: str) -> Iterator[list[Node]]:
    for child in path[-1].children():
        if child.parts:
            yield from _keys_named([*path, child], folded_name)
        elif (text := key_text(child, path[-1])) is not None and upper(text) == folded_name:
            yield [*path, child]
