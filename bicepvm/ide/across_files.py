"""Follows a symbol through a project: to the file that declares it, and to all that use it.

Each analysis has its own symbols, so those of two files are matched by path, kind and name.
"""

from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.binder import BASE
from bicepvm.binding.symbols import Imported, Linked, Symbol
from bicepvm.diagnostics.diagnostic import BicepvmError
from bicepvm.ide.disk_state import identity_of
from bicepvm.ide.document import Document, ParameterDocument, TemplateDocument
from bicepvm.ide.workspace import Workspace
from bicepvm.project.files import is_parameter_file
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import span_of
from bicepvm.syntax.tree import Node
from bicepvm.text import Span


class Mentions(NamedTuple):
    """The places where one file names a symbol. `symbol` stands for it there, if any does."""

    document: Document
    symbol: Symbol | None
    spans: list[Span]


def foreign_at(document: Document, node: Node) -> tuple[Linked, Symbol] | None:
    """The other file's symbol that a word names. An alias is this file's own."""
    symbol = document.bindings.targets.get(node)
    if isinstance(symbol, Imported) and symbol.name == symbol.original.name:
        return symbol.file, symbol.original
    return document.bindings.foreign.get(node)


def home_of(document: Document, symbol: Symbol) -> tuple[Document, Symbol]:
    """The template's own parameter for one in a parameter file. Any other symbol is at home."""
    if isinstance(document, ParameterDocument) and document.template:
        declared = document.template.bindings.scope.get(symbol.name)
        if declared is not None and declared.kind == symbol.kind == symbols.PARAMETER:
            return document.template, declared
    return document, symbol


def symbol_at(
    workspace: Workspace, document: Document, node: Node
) -> tuple[Document, Symbol] | None:
    """What a word names, and the file that has that symbol."""
    if foreign := foreign_at(document, node):
        home = workspace.document_at(foreign[0].path)
        twins = (each for each in home.bindings.symbols if _is_twin(each, foreign[1]))
        return next(((home, each) for each in twins), None)
    symbol = document.bindings.targets.get(node)
    return (document, symbol) if symbol else None


def _is_twin(one: Symbol, other: Symbol) -> bool:
    return (one.kind, one.name) == (other.kind, other.name)


def own_spans(document: Document, symbol: Symbol) -> list[Span]:
    """A symbol's declaration and its uses in its file, in the order of the text."""
    uses = (node for node, each in document.bindings.targets.items() if each is symbol)
    return sorted({span_of(symbol.node), *map(span_of, uses)})


def mentions_everywhere(workspace: Workspace, document: Document, symbol: Symbol) -> list[Mentions]:
    """Those in the symbol's own file first."""
    home, declared = home_of(document, symbol)
    found = [Mentions(home, declared, own_spans(home, declared))]
    if not isinstance(home, TemplateDocument):
        return found
    if declared.kind == symbols.PARAMETER:
        files = related_files(workspace, document)[1:]
        for file in [*files, *_bases_of(workspace, files)]:
            found += _in_parameter_file(file, declared.name)
    if declared.is_exported or declared.kind in (symbols.PARAMETER, symbols.OUTPUT):
        for user in workspace.users_of(home.path):
            found += _in_user(user, home.path, declared)
    return found


def related_files(workspace: Workspace, document: Document) -> list[Document]:
    """A template, then its parameter files."""
    template = document.template if isinstance(document, ParameterDocument) else document
    if template is None:
        return [document]
    files: list[Document] = [template] if document is template else [template, document]
    own = identity_of(document.path)
    others = workspace.parameter_files_of(template.path)
    return files + [each for each in others if identity_of(each.path) != own]


def _bases_of(workspace: Workspace, files: list[Document]) -> list[Document]:
    """The other parameter files that these extend."""
    known = {identity_of(each.path) for each in files}
    paths = {identity_of(p): p for each in files for p in each.inputs if is_parameter_file(p)}
    bases = []
    for identity in sorted(paths.keys() - known):
        try:
            bases.append(workspace.document_at(paths[identity]))
        except BicepvmError:
            continue
    return bases


def _in_parameter_file(file: Document, name: str) -> list[Mentions]:
    given = [each for each in file.bindings.of_kind(symbols.PARAMETER) if each.name == name]
    found = [Mentions(file, each, own_spans(file, each)) for each in given]
    base = file.bindings.scope.get(BASE)
    if base is not None and base.declaration is None:
        accesses = (each for each in file.file.walk() if isinstance(each, tree.Access))
        steps = (each.steps[0] for each in accesses if file.bindings.targets.get(each.base) is base)
        keys = [name_span(each.key) for each in steps if each.key and each.property_name == name]
        found.append(Mentions(file, None, keys))
    return found


def _in_user(user: Document, path: str, declared: Symbol) -> list[Mentions]:
    """In a file that has the one at `path` as a module, or imports from it."""
    wanted, keys, found = identity_of(path), [], []
    for node, (file, symbol) in user.bindings.foreign.items():
        if not _is_twin(symbol, declared) or identity_of(file.path) != wanted:
            continue
        local = user.bindings.targets.get(node)
        if local is not None and local.node is node:
            found.append(Mentions(user, local, own_spans(user, local)))
        else:
            keys.append(name_span(node))
    return [*found, Mentions(user, None, sorted(keys))]


def name_span(word: Node) -> Span:
    """Without the quotes of a key that has them."""
    is_quoted = isinstance(word, tree.Literal)
    return Span(word.start + 1, word.end - 1) if is_quoted else span_of(word)
