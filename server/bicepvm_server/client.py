"""The editor's abilities. The server sends only what the editor has declared."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from bicepvm.ide.markdown import plain_text

_VS_CODE_FAMILY = ("visual studio code", "vscod", "code - oss", "code-server", "cursor", "windsurf")


class Client:
    """The editor's abilities. `encoding` is the one in which it counts columns.

    `warn` shows its user a message.
    """

    def __init__(
        self, params: types.InitializeParams, encoding: str, warn: Callable[[str], None]
    ) -> None:
        self.warn = warn
        self._capabilities = params.capabilities
        self.encoding = encoding
        name = params.client_info.name.lower() if params.client_info else ""
        self.is_vs_code = any(each in name for each in _VS_CODE_FAMILY)
        self.watches_files = self.capability(
            "workspace.did_change_watched_files.dynamic_registration"
        )
        self.takes_code_actions = (
            self.capability("text_document.code_action.code_action_literal_support") is not None
        )

    def capability(self, dotted_name: str) -> Any:
        """The capability's value, or None if the editor did not name it."""
        found: Any = self._capabilities
        for name in dotted_name.split("."):
            if found is not None:
                found = getattr(found, name)
        return found

    def markup(self, markdown: str, formats_capability: str) -> types.MarkupContent:
        """The text in the format that the editor prefers, which it names first."""
        formats = self.capability(formats_capability)
        if formats and formats[0] == types.MarkupKind.Markdown:
            return types.MarkupContent(types.MarkupKind.Markdown, markdown)
        return types.MarkupContent(types.MarkupKind.PlainText, plain_text(markdown))

    def documentation(self, markdown: str, formats_capability: str) -> types.MarkupContent | str:
        """As `markup`, but a bare string for an editor that names no format."""
        content = self.markup(markdown, formats_capability)
        return content if self.capability(formats_capability) else content.value

    def symbol_kind(self, kind: types.SymbolKind, kinds_capability: str) -> types.SymbolKind:
        """The kind, or one of LSP's first version in place of one that the editor lacks."""
        if kind <= types.SymbolKind.Array or kind in (self.capability(kinds_capability) or ()):
            return kind
        return types.SymbolKind.Class

    def completion_kind(self, kind: types.CompletionItemKind) -> types.CompletionItemKind:
        """The kind, or one of LSP's first version in place of one that the editor lacks."""
        if kind <= types.CompletionItemKind.Reference:
            return kind
        declared = self.capability("text_document.completion.completion_item_kind.value_set")
        return kind if kind in (declared or ()) else types.CompletionItemKind.Value
