"""The requests for what the editor shows on the text: hovers, inlay hints and colours."""

from lsprotocol import types

from bicepvm.ide.hover import hover
from bicepvm.ide.inlay_hints import inlay_hints
from bicepvm.ide.semantic_tokens import semantic_tokens
from bicepvm_server.files import Files, OpenFile


def hover_card(files: Files, file: OpenFile, params: types.HoverParams) -> types.Hover | None:
    found = hover(files.workspace.document(file.path), file.positions.offset(params.position))
    if found is None:
        return None
    contents = files.client.markup(found.markdown, "text_document.hover.content_format")
    return types.Hover(contents, file.positions.range(found.span))


def inlays(files: Files, file: OpenFile, params: types.InlayHintParams) -> list[types.InlayHint]:
    found = inlay_hints(files.workspace.document(file.path), file.positions.span(params.range))
    return [
        types.InlayHint(file.positions.position(each.offset), each.label, padding_left=True)
        for each in found
    ]


def tokens(
    files: Files, file: OpenFile, params: types.SemanticTokensParams
) -> types.SemanticTokens:
    """Semantic tokens as LSP packs them: five numbers each, placed relative to the one before."""
    data: list[int] = []
    previous = types.Position(0, 0)
    for token in semantic_tokens(files.workspace.document(file.path)):
        start, end = map(file.positions.position, token.span)
        # Few editors can show a token that spans lines.
        if end.line != start.line:
            continue
        down = start.line - previous.line
        right = start.character if down else start.character - previous.character
        length = end.character - start.character
        data += [down, right, length, token.type_index, token.modifier_bits]
        previous = start
    return types.SemanticTokens(data)
