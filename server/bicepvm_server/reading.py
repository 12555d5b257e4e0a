"""The requests that help to read. Each imports its feature when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from bicepvm.binding import symbols
from bicepvm.text import Span
from bicepvm_server.files import Files, OpenFile
from bicepvm_server.positions import Json

if TYPE_CHECKING:
    from bicepvm.ide.outline import OutlineItem

_SYMBOL_KINDS = {
    symbols.PARAMETER: types.SymbolKind.Field,
    symbols.VARIABLE: types.SymbolKind.Variable,
    symbols.RESOURCE: types.SymbolKind.Object,
    symbols.OUTPUT: types.SymbolKind.Interface,
    symbols.TYPE: types.SymbolKind.Struct,
}


def hover(files: Files, file: OpenFile, params: Json) -> Json | None:
    from bicepvm.ide.hover import hover

    found = hover(files.workspace.document(file.path), file.positions.offset(params["position"]))
    if found is None:
        return None
    contents = files.client.markup(found.markdown, "textDocument.hover.contentFormat")
    return {"contents": contents, "range": file.positions.range(found.span)}


def inlay_hints(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.inlay_hints import inlay_hints

    found = inlay_hints(files.workspace.document(file.path), file.positions.span(params["range"]))
    return [
        {"position": file.positions.position(each.offset), "label": each.label, "paddingLeft": True}
        for each in found
    ]


def definition(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.navigation import definition

    found = definition(files.workspace, file.path, file.positions.offset(params["position"]))
    return files.locations([(each.source, each.span) for each in found])


def references(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.navigation import references

    offset = file.positions.offset(params["position"])
    included = params.get("context", {}).get("includeDeclaration", True)
    found = references(files.workspace, file.path, offset, include_declaration=included)
    return files.locations([(each.source, each.span) for each in found])


def uses(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.navigation import highlights

    offset, kinds = file.positions.offset(params["position"]), types.DocumentHighlightKind
    return [
        {
            "range": file.positions.range(each.span),
            "kind": kinds.Write if each.is_declaration else kinds.Read,
        }
        for each in highlights(files.workspace.document(file.path), offset)
    ]


def outline(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.outline import document_symbols

    def nested(item: OutlineItem) -> Json:
        return {
            **_named(item),
            "detail": item.detail,
            "range": file.positions.range(item.span),
            "selectionRange": file.positions.range(item.name_span),
            "children": [nested(each) for each in item.children],
        }

    def flat(items: list[OutlineItem], container: str) -> Iterator[Json]:
        for item in items:
            location = {"uri": file.uri, "range": file.positions.range(item.span)}
            yield {**_named(item), "location": location, "containerName": container}
            yield from flat(list(item.children), item.name)

    found = document_symbols(files.workspace.document(file.path))
    if files.client.capability("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"):
        return [nested(each) for each in found]
    return list(flat(found, ""))


def workspace_symbols(files: Files, params: Json) -> list[Json]:
    from bicepvm.ide.outline import workspace_symbols

    found = workspace_symbols(files.workspace, params["query"])
    places = files.locations([(source, item.name_span) for source, item in found])
    return [
        {**_named(item), "location": place} for (_, item), place in zip(found, places, strict=True)
    ]


def _named(item: OutlineItem) -> Json:
    return {"name": item.name, "kind": _SYMBOL_KINDS.get(item.kind, types.SymbolKind.Property)}


def folds(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.outline import folding_ranges

    comment = {"kind": types.FoldingRangeKind.Comment}
    return [
        {"startLine": each.first_line, "endLine": each.last_line}
        | (comment if each.is_comment else {})
        for each in folding_ranges(files.workspace.document(file.path))
    ]


def selections(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.outline import selection_ranges

    document, chains = files.workspace.document(file.path), []
    for offset in map(file.positions.offset, params["positions"]):
        chain: Json = {}
        for span in reversed(selection_ranges(document, offset) or [Span(offset, offset)]):
            chain = {"range": file.positions.range(span), **({"parent": chain} if chain else {})}
        chains.append(chain)
    return chains


def tokens(files: Files, file: OpenFile, params: Json) -> Json:
    from bicepvm.ide.semantic_tokens import semantic_tokens

    data: list[int] = []
    last_line = last_column = 0
    for token in semantic_tokens(files.workspace.document(file.path)):
        start, end = map(file.positions.position, token.span)
        line, column = start["line"], start["character"]
        # Few editors can show a token that spans lines.
        if end["line"] == line:
            step = column - last_column if line == last_line else column
            length = end["character"] - column
            data += (line - last_line, step, length, token.type_index, token.modifier_bits)
            last_line, last_column = line, column
    return {"data": data}
