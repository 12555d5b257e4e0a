"""The requests that help to write. Each imports its feature when it is first asked for."""

from lsprotocol import types

from bicepvm.project.files import is_parameter_file
from bicepvm.text import Source, Span
from bicepvm_server.diagnostics import shown
from bicepvm_server.files import Files, OpenFile
from bicepvm_server.positions import Json
from bicepvm_server.replies import refusal

_SUGGEST_AGAIN = {"title": "Suggest", "command": "editor.action.triggerSuggest"}
_COMPLETION_ITEM = "textDocument.completion.completionItem"


def completion(files: Files, file: OpenFile, params: Json) -> Json:
    from bicepvm.ide.completion import complete

    client, items = files.client, []
    has_snippets = client.capability(f"{_COMPLETION_ITEM}.snippetSupport")
    cause = (params.get("context") or {}).get("triggerKind")
    triggered = cause == types.CompletionTriggerKind.TriggerCharacter
    offset = file.positions.offset(params["position"])
    found = complete(files.workspace, file.path, offset, triggered=triggered)
    # Editors sort by text, so each rank becomes its place among the ranks.
    places = {rank: place for place, rank in enumerate(sorted({each.rank for each in found}))}
    for each in found:
        text = each.plain_text if each.is_snippet and not has_snippets else each.text
        item: Json = {
            "label": each.label,
            "kind": types.CompletionItemKind[each.kind],
            "sortText": f"{places[each.rank]:05}{each.label}",
            "textEdit": {"range": file.positions.range(each.span), "newText": text},
        }
        if each.is_snippet and has_snippets:
            item["insertTextFormat"] = types.InsertTextFormat.Snippet
        if each.detail:
            item["detail"] = each.detail
        if each.documentation:
            formats = f"{_COMPLETION_ITEM}.documentationFormat"
            item["documentation"] = client.markup(each.documentation, formats)
        if each.filter_text:
            item["filterText"] = each.filter_text
        if each.retrigger and client.is_vs_code:
            item["command"] = _SUGGEST_AGAIN
        items.append(item)
    return {"isIncomplete": False, "items": items}


def signature_help(files: Files, file: OpenFile, params: Json) -> Json | None:
    from bicepvm.ide.signature_help import signature_help

    offset = file.positions.offset(params["position"])
    found = signature_help(files.workspace.document(file.path), offset)
    if found is None:
        return None
    formats = "textDocument.signatureHelp.signatureInformation.documentationFormat"
    signature = {
        "label": found.label,
        "documentation": files.client.markup(found.documentation, formats),
        "parameters": [{"label": each} for each in found.parameters],
    }
    return {"signatures": [signature], "activeSignature": 0, "activeParameter": found.active}


def code_actions(files: Files, file: OpenFile, params: Json) -> list[Json]:
    from bicepvm.ide.quick_fixes import quick_fixes

    kind, wanted = types.CodeActionKind.QuickFix, params.get("context", {}).get("only")
    if wanted and kind not in wanted and types.CodeActionKind.Empty not in wanted:
        return []
    actions = []
    document = files.workspace.document(file.path)
    for fix in quick_fixes(document, file.positions.span(params["range"])):
        edits = [{"range": file.positions.range(each), "newText": each.text} for each in fix.edits]
        action = {
            "title": fix.title,
            "kind": kind,
            "isPreferred": fix.is_preferred,
            "diagnostics": [shown(fix.diagnostic, file)] if fix.diagnostic else [],
            "edit": {"changes": {file.uri: edits}},
        }
        actions.append(action)
    return actions


def prepare_rename(files: Files, file: OpenFile, params: Json) -> Json | None:
    from bicepvm.ide.rename import RenameError, prepare_rename

    try:
        span = prepare_rename(files.workspace, file.path, file.positions.offset(params["position"]))
    except RenameError as error:
        raise refusal(types.LSPErrorCodes.RequestFailed, str(error)) from None
    return None if span is None else file.positions.range(span)


def rename(files: Files, file: OpenFile, params: Json) -> Json | None:
    from bicepvm.ide.rename import RenameError, rename

    offset, name = file.positions.offset(params["position"]), params["newName"]
    try:
        found = rename(files.workspace, file.path, offset, name)
    except RenameError as error:
        raise refusal(types.LSPErrorCodes.RequestFailed, str(error)) from None
    changes: dict[str, list[Json]] = {}
    for place in files.locations([(each.source, each.span) for each in found]):
        changes.setdefault(place["uri"], []).append({"range": place["range"], "newText": name})
    return {"changes": changes} if changes else None


def formatting(files: Files, file: OpenFile, params: Json) -> list[Json] | None:
    from bicepvm.syntax.formatter import format_text

    text = file.positions.text
    formatted = format_text(Source(text, file.path), is_parameter_file=is_parameter_file(file.path))
    if formatted is None:
        return None
    if formatted == text:
        return []
    return [{"range": file.positions.range(Span(0, len(text))), "newText": formatted}]
