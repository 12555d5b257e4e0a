"""What the editor said of itself in `initialize`."""

import os
from collections.abc import Iterable
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

_VS_CODE_FAMILY = ("visual studio code", "vscod", "code - oss", "code-server", "cursor", "windsurf")


class Client:
    """The editor's abilities. `encoding` is the one in which it counts columns."""

    def __init__(self, params: types.InitializeParams, encoding: str) -> None:
        self._capabilities = params.capabilities
        self.encoding = encoding
        name = params.client_info.name.lower() if params.client_info else ""
        self.is_vs_code = any(each in name for each in _VS_CODE_FAMILY)
        self.watches_files = self.capability(
            "workspace.did_change_watched_files.dynamic_registration"
        )

    def capability(self, dotted_name: str) -> Any:
        """The capability's value, or None if the editor did not name it."""
        found: Any = self._capabilities
        for name in dotted_name.split("."):
            if found is not None:
                found = getattr(found, name)
        return found

    def markup(self, markdown: str, formats_capability: str) -> types.MarkupContent:
        """The text in a format that the editor shows. Our Markdown also reads as plain text."""
        if types.MarkupKind.Markdown in (self.capability(formats_capability) or ()):
            return types.MarkupContent(types.MarkupKind.Markdown, markdown)
        return types.MarkupContent(types.MarkupKind.PlainText, markdown)


def paths_on_disk(uris: Iterable[str]) -> list[str]:
    """The absolute paths of those URIs that name a file or a folder."""
    return [path for path in map(path_on_disk, uris) if path]


def path_on_disk(uri: str) -> str | None:
    path = to_fs_path(uri)
    return os.path.abspath(path) if path else None
