"""From a name to its declaration, and from there to all its uses."""

from collections.abc import Iterator
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Symbol
from bicepvm.ide.disk_state import identity_of
from bicepvm.ide.document import Document, ParameterDocument, TemplateDocument, declared_by
from bicepvm.ide.workspace import Workspace
from bicepvm.ide.written_members import Member, WrittenMembers
from bicepvm.model.strings import upper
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
    word = document.word_at(offset)
    if not word:
        return []
    if isinstance(document, ParameterDocument) and word[-1] is document.using:
        return [Location(document.template.source, Span(0, 0))] if document.template else []
    symbol = document.bindings.targets.get(word[-1])
    if symbol is None:
        return _Properties(document).declarations(word)
    if word[-1] is symbol.node:
        document, symbol = home_of(document, symbol)
    return [Location(document.source, span_of(symbol.node))]


def references(
    workspace: Workspace, path: str, offset: int, *, include_declaration: bool
) -> list[Location]:
    """Every use of the name or property at the offset, in a template and its parameter files."""
    document = workspace.document(path)
    word = document.word_at(offset)
    if not word:
        return []
    symbol = document.bindings.targets.get(word[-1])
    if symbol is None:
        declared = _Properties(document).declarations(word)
        files = _related(workspace, document) if declared else []
        found = [each for file in files for each in _Properties(file).mentions(word, declared)]
    else:
        everywhere = namesakes(workspace, document, symbol)
        home, symbol = everywhere[0]
        declared = [Location(home.source, span_of(symbol.node))]
        found = [each for file, namesake in everywhere for each in mentions_of(file, namesake)]
    places = set(map(_place, declared))
    return [each for each in found if include_declaration or _place(each) not in places]


def highlights(document: Document, offset: int) -> list[Highlight]:
    """Every mention of the name or property at the offset, in this file."""
    word = document.word_at(offset)
    if not word:
        return []
    symbol = document.bindings.targets.get(word[-1])
    if symbol is not None:
        found = mentions_of(document, symbol)
        return [Highlight(each.span, each.span.start == symbol.node.start) for each in found]
    properties = _Properties(document)
    declared = properties.declarations(word)
    places = set(map(_place, declared))
    found = properties.mentions(word, declared) if declared else []
    return [Highlight(each.span, _place(each) in places) for each in found]


def mentions_of(document: Document, symbol: Symbol) -> list[Location]:
    """A symbol's declaration and its uses, in the order of the text."""
    targets = document.bindings.targets.items()
    spans = {span_of(symbol.node), *(span_of(n) for n, each in targets if each is symbol)}
    return [Location(document.source, each) for each in sorted(spans)]


def home_of(document: Document, symbol: Symbol) -> tuple[Document, Symbol]:
    """The template's own parameter for one in a parameter file. Any other symbol is at home."""
    if isinstance(document, ParameterDocument) and document.template:
        declared = document.template.bindings.scope.get(symbol.name)
        if declared is not None and declared.kind == symbol.kind == symbols.PARAMETER:
            return document.template, declared
    return document, symbol


def namesakes(
    workspace: Workspace, document: Document, symbol: Symbol
) -> list[tuple[Document, Symbol]]:
    """The symbol at home first, then what stands for it in each parameter file."""
    home, declared = home_of(document, symbol)
    found = [(home, declared)]
    if declared.kind == symbols.PARAMETER and home.bindings.scope.get(declared.name) is declared:
        for file in _related(workspace, document)[1:]:
            given = file.bindings.of_kind(symbols.PARAMETER)
            found += [(file, each) for each in given if each.name == declared.name]
    return found if isinstance(home, TemplateDocument) else found[:1]


def _related(workspace: Workspace, document: Document) -> list[Document]:
    """A template, then its parameter files."""
    template = document.template if isinstance(document, ParameterDocument) else document
    if template is None:
        return [document]
    files: list[Document] = [template] if document is template else [template, document]
    own = identity_of(document.path)
    others = workspace.parameter_files_of(template.path)
    return files + [each for each in others if identity_of(each.path) != own]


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
