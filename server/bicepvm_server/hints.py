"""The requests for what the editor shows on the text: suggestions, hovers, hints and colours."""

from lsprotocol import types

from bicepvm.ide.completion import complete
from bicepvm.ide.hover import hover
from bicepvm.ide.inlay_hints import inlay_hints
from bicepvm.ide.semantic_tokens import semantic_tokens
from bicepvm.ide.signature_help import signature_help
from bicepvm_server.files import Files, OpenFile

_SUGGEST_AGAIN = types.Command(title="Suggest", command="editor.action.triggerSuggest")
_ITEM = "text_document.completion.completion_item"
_SIGNATURE = "text_document.signature_help.signature_information"


def completion_list(
    files: Files, file: OpenFile, params: types.CompletionParams
) -> types.CompletionList:
    client = files.client
    has_snippets = client.capability(f"{_ITEM}.snippet_support")
    cause = params.context.trigger_kind if params.context else None
    triggered = cause == types.CompletionTriggerKind.TriggerCharacter
    offset = file.positions.offset(params.position)
    found = complete(files.workspace, file.path, offset, triggered=triggered)
    # Editors sort by text, so each rank becomes its place among the ranks.
    ranks = sorted({each.rank for each in found})
    places = {rank: place for place, rank in enumerate(ranks)}
    ranges = {span: file.positions.range(span) for span in {each.span for each in found}}
    items = []
    for each in found:
        text = each.plain_text if each.snippet and not has_snippets else each.text
        item = types.CompletionItem(
            label=each.label,
            kind=types.CompletionItemKind[each.kind],
            detail=each.detail or None,
            sort_text=f"{places[each.rank]:05}{each.label}",
            filter_text=each.filter_text or None,
            text_edit=types.TextEdit(ranges[each.span], text),
        )
        if each.snippet and has_snippets:
            item.insert_text_format = types.InsertTextFormat.Snippet
        if each.documentation:
            item.documentation = client.markup(each.documentation, f"{_ITEM}.documentation_format")
        if each.retrigger and client.is_vs_code:
            item.command = _SUGGEST_AGAIN
        items.append(item)
    return types.CompletionList(is_incomplete=False, items=items)


def signatures(
    files: Files, file: OpenFile, params: types.SignatureHelpParams
) -> types.SignatureHelp | None:
    offset = file.positions.offset(params.position)
    found = signature_help(files.workspace.document(file.path), offset)
    if found is None:
        return None
    documentation = files.client.markup(found.documentation, f"{_SIGNATURE}.documentation_format")
    parameters = [types.ParameterInformation(each) for each in found.parameters]
    signature = types.SignatureInformation(found.label, documentation, parameters)
    return types.SignatureHelp([signature], active_signature=0, active_parameter=found.active)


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
