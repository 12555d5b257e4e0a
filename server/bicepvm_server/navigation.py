"""The requests for finding one's way: definitions, uses, symbols, folds and selections."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from bicepvm.binding import symbols
from bicepvm.ide import navigation, outline
from bicepvm.ide.outline import OutlineItem
from bicepvm.text import Span
from bicepvm_server.files import Files, OpenFile

_CAN_NEST = "text_document.document_symbol.hierarchical_document_symbol_support"
_SYMBOL_KINDS = {
    symbols.PARAMETER: types.SymbolKind.Field,
    symbols.VARIABLE: types.SymbolKind.Variable,
    symbols.RESOURCE: types.SymbolKind.Object,
    symbols.OUTPUT: types.SymbolKind.Interface,
    symbols.TYPE: types.SymbolKind.Struct,
}


def definition(
    files: Files, file: OpenFile, params: types.DefinitionParams
) -> list[types.Location]:
    offset = file.positions.offset(params.position)
    return files.locations(navigation.definition(files.workspace, file.path, offset))


def references(files: Files, file: OpenFile, params: types.ReferenceParams) -> list[types.Location]:
    offset = file.positions.offset(params.position)
    included = params.context.include_declaration
    found = navigation.references(files.workspace, file.path, offset, include_declaration=included)
    return files.locations(found)


def highlights(
    files: Files, file: OpenFile, params: types.DocumentHighlightParams
) -> list[types.DocumentHighlight]:
    offset = file.positions.offset(params.position)
    kinds = types.DocumentHighlightKind
    found = []
    for each in navigation.highlights(files.workspace.document(file.path), offset):
        kind = kinds.Write if each.is_declaration else kinds.Read
        found.append(types.DocumentHighlight(file.positions.range(each.span), kind))
    return found


def document_symbols(
    files: Files, file: OpenFile, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    found = outline.document_symbols(files.workspace.document(file.path))
    if files.client.capability(_CAN_NEST):
        return [_nested_symbol(each, file) for each in found]
    return list(_flat_symbols(found, file, container=""))


def _nested_symbol(item: OutlineItem, file: OpenFile) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=item.name,
        kind=_kind_of(item),
        detail=item.detail,
        range=file.positions.range(item.span),
        selection_range=file.positions.range(item.name_span),
        children=[_nested_symbol(each, file) for each in item.children],
    )


def _flat_symbols(
    items: Iterable[OutlineItem], file: OpenFile, container: str
) -> Iterator[types.SymbolInformation]:
    for item in items:
        location = types.Location(file.uri, file.positions.range(item.span))
        yield types.SymbolInformation(location, item.name, _kind_of(item), container_name=container)
        yield from _flat_symbols(item.children, file, item.name)


def workspace_symbols(
    files: Files, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    found = outline.workspace_symbols(files.workspace, params.query)
    locations = files.locations([(source, item.name_span) for source, item in found])
    return [
        types.SymbolInformation(location, item.name, _kind_of(item))
        for (_, item), location in zip(found, locations, strict=True)
    ]


def _kind_of(item: OutlineItem) -> types.SymbolKind:
    return _SYMBOL_KINDS.get(item.kind, types.SymbolKind.Property)


def folding_ranges(
    files: Files, file: OpenFile, params: types.FoldingRangeParams
) -> list[types.FoldingRange]:
    ranges = []
    for each in outline.folding_ranges(files.workspace.document(file.path)):
        kind = types.FoldingRangeKind.Comment if each.is_comment else None
        ranges.append(types.FoldingRange(each.first_line, each.last_line, kind=kind))
    return ranges


def selection_ranges(
    files: Files, file: OpenFile, params: types.SelectionRangeParams
) -> list[types.SelectionRange]:
    """For each position, the innermost range around it, which links to ever wider ones."""
    document = files.workspace.document(file.path)
    selections = []
    for offset in map(file.positions.offset, params.positions):
        *inner, widest = outline.selection_ranges(document, offset) or [Span(offset, offset)]
        selection = types.SelectionRange(file.positions.range(widest))
        for span in reversed(inner):
            selection = types.SelectionRange(file.positions.range(span), parent=selection)
        selections.append(selection)
    return selections
