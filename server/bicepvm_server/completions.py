"""A completion list as LSP's JSON.

It is written as plain data: a large file has a thousand items, and converting lsprotocol's objects
takes four times as long as finding them.
"""

from functools import cache

from lsprotocol import types

from bicepvm.ide.completion.item import CompletionItem
from bicepvm.text import Span
from bicepvm_server.client import Client
from bicepvm_server.positions import Positions

Json = dict[str, object]

_SUGGEST_AGAIN = {"title": "Suggest", "command": "editor.action.triggerSuggest"}
_HAS_SNIPPETS = "text_document.completion.completion_item.snippet_support"
_FORMATS = "text_document.completion.completion_item.documentation_format"


def completion_list(found: list[CompletionItem], client: Client, positions: Positions) -> Json:
    @cache
    def range_of(span: Span) -> Json:
        start, end = (
            {"line": e.line, "character": e.character} for e in map(positions.position, span)
        )
        return {"start": start, "end": end}

    has_snippets = client.capability(_HAS_SNIPPETS)
    items = []
    for each in found:
        text = each.plain_text if each.snippet and not has_snippets else each.text
        item: Json = {
            "label": each.label,
            "kind": client.completion_kind(types.CompletionItemKind[each.kind]),
            "sortText": f"{each.rank}{each.label}",
            "filterText": each.filter_text,
            "textEdit": {"range": range_of(each.span), "newText": text},
        }
        if each.detail:
            item["detail"] = each.detail
        if each.snippet and has_snippets:
            item["insertTextFormat"] = types.InsertTextFormat.Snippet
        if each.documentation:
            item["documentation"] = client.documentation(each.documentation, _FORMATS)
        if each.declares:
            place = range_of(Span(each.declares.start, each.declares.end))
            item["additionalTextEdits"] = [{"range": place, "newText": each.declares.text}]
        if each.retrigger and client.is_vs_code:
            item["command"] = _SUGGEST_AGAIN
        items.append(item)
    return {"isIncomplete": False, "items": items}
