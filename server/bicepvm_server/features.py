"""Every request that the server answers. pygls derives the capabilities from this table."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lsprotocol import types

from bicepvm.ide.semantic_tokens import TOKEN_MODIFIERS, TOKEN_TYPES
from bicepvm.model.budget import Cancelled
from bicepvm_server import edits, hints, navigation
from bicepvm_server.files import Files


class Feature(NamedTuple):
    """One kind of request. `handler` takes the files, the file asked about, and the params.

    Editors repeat what `is_asked_again` after an edit, so an overtaken request can be dropped.
    """

    method: str
    handler: Callable[..., Any]
    options: object = None
    is_asked_again: bool = False

    def answer(self, files: Files, params: Any) -> Any:
        if self.method == types.WORKSPACE_SYMBOL:
            # The one request that is not about a file.
            return self.handler(files, params)
        file = files.find(params.text_document.uri)
        if file is None or files.workspace.is_excluded(file.path):
            return None
        if self.is_asked_again and file.is_outdated:
            raise Cancelled
        return self.handler(files, file, params)


_COMPLETION = types.CompletionOptions(trigger_characters=[".", ":", "?", "@", "'", "/", "{"])
_SIGNATURES = types.SignatureHelpOptions(trigger_characters=["(", ","])
_ACTIONS = types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
_LEGEND = types.SemanticTokensLegend(TOKEN_TYPES, TOKEN_MODIFIERS)

FEATURES = (
    Feature(types.TEXT_DOCUMENT_COMPLETION, hints.completion_list, _COMPLETION),
    Feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, hints.signatures, _SIGNATURES),
    Feature(types.TEXT_DOCUMENT_CODE_ACTION, edits.code_actions, _ACTIONS, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_PREPARE_RENAME, edits.rename_range),
    Feature(types.TEXT_DOCUMENT_RENAME, edits.rename_edit),
    Feature(types.TEXT_DOCUMENT_FORMATTING, edits.formatting),
    Feature(types.TEXT_DOCUMENT_HOVER, hints.hover_card),
    Feature(types.TEXT_DOCUMENT_INLAY_HINT, hints.inlays, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, hints.tokens, _LEGEND, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_DEFINITION, navigation.definition),
    Feature(types.TEXT_DOCUMENT_REFERENCES, navigation.references),
    Feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, navigation.highlights, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, navigation.document_symbols, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_FOLDING_RANGE, navigation.folding_ranges, is_asked_again=True),
    Feature(types.TEXT_DOCUMENT_SELECTION_RANGE, navigation.selection_ranges),
    Feature(types.WORKSPACE_SYMBOL, navigation.workspace_symbols),
)
