"""Quick fixes and refactorings, as LSP's code actions."""

from collections.abc import Iterable, Iterator

from lsprotocol import types
from pygls.uris import from_fs_path

from bicepvm.diagnostics.diagnostic import origin_of
from bicepvm.diagnostics.finding import Edit
from bicepvm.ide import refactorings
from bicepvm.ide.quick_fixes import quick_fixes
from bicepvm.text import Span
from bicepvm_server.diagnostics import to_lsp
from bicepvm_server.files import Files, OpenFile

_Kind = types.CodeActionKind
KINDS = [_Kind.QuickFix, _Kind.RefactorExtract, _Kind.RefactorRewrite, _Kind.Refactor]
_HAS_PREFERRED = "text_document.code_action.is_preferred_support"
_FILE_OPERATIONS = "workspace.workspace_edit.resource_operations"


def code_actions(
    files: Files, file: OpenFile, params: types.CodeActionParams
) -> list[types.CodeAction]:
    if not files.client.takes_code_actions:
        return []
    span, context = file.positions.span(params.range), params.context
    actions = list(_fixes(files, file, span))
    # Otherwise a light bulb would follow the cursor everywhere.
    is_asked = context.only or context.trigger_kind == types.CodeActionTriggerKind.Invoked
    if is_asked or span.start < span.end:
        actions += _refactorings(files, file, span)
    # A kind includes those that begin with it.
    wanted = tuple(context.only or [""])
    return [each for each in actions if (each.kind or "").startswith(wanted)]


def _edit(file: OpenFile, edits: Iterable[Edit]) -> types.WorkspaceEdit:
    changes = [types.TextEdit(file.positions.range(each), each.text) for each in edits]
    return types.WorkspaceEdit(changes={file.uri: changes})


def _fixes(files: Files, file: OpenFile, span: Span) -> Iterator[types.CodeAction]:
    for fix in quick_fixes(files.workspace.document(file.path), span):
        action = types.CodeAction(fix.title, _Kind.QuickFix, edit=_edit(file, fix.edits))
        if files.client.capability(_HAS_PREFERRED):
            action.is_preferred = fix.is_preferred
        if fix.diagnostic:
            place = file.positions.range(origin_of(fix.diagnostic)[0])
            action.diagnostics = [to_lsp(files, fix.diagnostic, place)]
        yield action


def _refactorings(files: Files, file: OpenFile, span: Span) -> Iterator[types.CodeAction]:
    document, config = files.workspace.document(file.path), files.workspace.config(file.path)[0]
    for each in refactorings.extractions(document, span):
        yield types.CodeAction(each.title, _Kind.RefactorExtract, edit=_edit(file, each.edits))
    if fix := refactorings.conversion(document, span, config):
        yield types.CodeAction(fix.title, _Kind.RefactorRewrite, edit=_edit(file, fix.edits))
    can_create = "create" in (files.client.capability(_FILE_OPERATIONS) or ())
    is_saved = file.uri.startswith("file:")
    if can_create and is_saved and (new := refactorings.parameter_file(document, span)):
        uri, start = from_fs_path(new.path) or new.path, types.Position(0, 0)
        written = types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(uri),
            [types.TextEdit(types.Range(start, start), new.text)],
        )
        edit = types.WorkspaceEdit(document_changes=[types.CreateFile(uri), written])
        yield types.CodeAction("Write a parameter file", _Kind.Refactor, edit=edit)
