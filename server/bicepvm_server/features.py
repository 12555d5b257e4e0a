"""Every request that we answer, with the capability that announces it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lsprotocol import types

from bicepvm.ide import TRIGGER_CHARACTERS
from bicepvm_server import reading, writing
from bicepvm_server.client import Client
from bicepvm_server.positions import Json


class Feature(NamedTuple):
    """`answer` takes the files, the file asked about (unless `is_for_workspace`) and the params.

    Editors repeat what `is_asked_again` after an edit, so an overtaken request can be dropped.
    """

    method: str
    capability: str
    answer: Callable[..., Any]
    is_asked_again: bool = False
    is_for_workspace: bool = False


FEATURES = (
    Feature(types.TEXT_DOCUMENT_COMPLETION, "completionProvider", writing.completion),
    Feature(
        types.TEXT_DOCUMENT_SIGNATURE_HELP,
        "signatureHelpProvider",
        writing.signature_help,
    ),
    Feature(
        types.TEXT_DOCUMENT_CODE_ACTION,
        "codeActionProvider",
        writing.code_actions,
        is_asked_again=True,
    ),
    Feature(types.TEXT_DOCUMENT_PREPARE_RENAME, "renameProvider", writing.prepare_rename),
    Feature(types.TEXT_DOCUMENT_RENAME, "renameProvider", writing.rename),
    Feature(types.TEXT_DOCUMENT_FORMATTING, "documentFormattingProvider", writing.formatting),
    Feature(types.TEXT_DOCUMENT_HOVER, "hoverProvider", reading.hover),
    Feature(types.TEXT_DOCUMENT_DEFINITION, "definitionProvider", reading.definition),
    Feature(types.TEXT_DOCUMENT_REFERENCES, "referencesProvider", reading.references),
    Feature(
        types.TEXT_DOCUMENT_SELECTION_RANGE,
        "selectionRangeProvider",
        reading.selections,
    ),
    Feature(
        types.TEXT_DOCUMENT_INLAY_HINT,
        "inlayHintProvider",
        reading.inlay_hints,
        is_asked_again=True,
    ),
    *(
        Feature(method, capability, answer, is_asked_again=True)
        for method, capability, answer in (
            (types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, "documentHighlightProvider", reading.uses),
            (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, "documentSymbolProvider", reading.outline),
            (types.TEXT_DOCUMENT_FOLDING_RANGE, "foldingRangeProvider", reading.folds),
            (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, "semanticTokensProvider", reading.tokens),
        )
    ),
    Feature(
        types.WORKSPACE_SYMBOL,
        "workspaceSymbolProvider",
        reading.workspace_symbols,
        is_for_workspace=True,
    ),
)


def capabilities(client: Client) -> Json:
    from bicepvm.ide.semantic_tokens import TOKEN_MODIFIERS, TOKEN_TYPES

    can_prepare = client.capability("textDocument.rename.prepareSupport")
    return {
        **{each.capability: True for each in FEATURES},
        "positionEncoding": client.encoding,
        "textDocumentSync": {
            "openClose": True,
            "change": types.TextDocumentSyncKind.Incremental,
            "save": True,
        },
        "workspace": {"workspaceFolders": {"supported": True, "changeNotifications": True}},
        "completionProvider": {"triggerCharacters": TRIGGER_CHARACTERS},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "codeActionProvider": {"codeActionKinds": [types.CodeActionKind.QuickFix]},
        "renameProvider": {"prepareProvider": True} if can_prepare else True,
        "semanticTokensProvider": {
            "legend": {"tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS},
            "full": True,
        },
    }
