"""The requests that are answered with edits: quick fixes, renaming and formatting."""

from lsprotocol import types

from bicepvm.ide.quick_fixes import quick_fixes
from bicepvm.ide.rename import prepare_rename, rename
from bicepvm.project.files import is_parameter_file
from bicepvm.syntax.formatter import format_text
from bicepvm.text import Source, Span
from bicepvm_server.diagnostics import to_lsp
from bicepvm_server.files import Files, OpenFile


def code_actions(
    files: Files, file: OpenFile, params: types.CodeActionParams
) -> list[types.CodeAction]:
    kind, wanted = types.CodeActionKind.QuickFix, params.context.only
    if wanted and kind not in wanted and types.CodeActionKind.Empty not in wanted:
        return []
    actions = []
    for fix in quick_fixes(files.workspace.document(file.path), file.positions.span(params.range)):
        edits = [types.TextEdit(file.positions.range(each), each.text) for each in fix.edits]
        action = types.CodeAction(
            title=fix.title,
            kind=kind,
            is_preferred=fix.is_preferred,
            diagnostics=[to_lsp(fix.diagnostic, file)] if fix.diagnostic else [],
            edit=types.WorkspaceEdit(changes={file.uri: edits}),
        )
        actions.append(action)
    return actions


def rename_range(
    files: Files, file: OpenFile, params: types.PrepareRenameParams
) -> types.Range | None:
    span = prepare_rename(files.workspace, file.path, file.positions.offset(params.position))
    return None if span is None else file.positions.range(span)


def rename_edit(
    files: Files, file: OpenFile, params: types.RenameParams
) -> types.WorkspaceEdit | None:
    offset = file.positions.offset(params.position)
    found = rename(files.workspace, file.path, offset, params.new_name)
    changes: dict[str, list[types.TextEdit]] = {}
    for place in files.locations(found):
        changes.setdefault(place.uri, []).append(types.TextEdit(place.range, params.new_name))
    return types.WorkspaceEdit(changes=changes) if changes else None


def formatting(
    files: Files, file: OpenFile, params: types.DocumentFormattingParams
) -> list[types.TextEdit] | None:
    text = file.positions.text
    formatted = format_text(Source(text, file.path), is_parameter_file=is_parameter_file(file.path))
    if formatted is None:
        return None
    if formatted == text:
        return []
    return [types.TextEdit(file.positions.range(Span(0, len(text))), formatted)]
