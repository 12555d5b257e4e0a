"""What the editor said of itself in `initialize`."""

import os
from typing import Any

from pygls.uris import to_fs_path

from bicepvm_server.positions import ENCODINGS, Json

_VS_CODE_FAMILY = ("visual studio code", "vscod", "code - oss", "code-server", "cursor", "windsurf")


class Client:
    def __init__(self, params: Json) -> None:
        self._params = params
        offered = self.capability("general.positionEncodings") or ()
        self.encoding: str = next((each for each in offered if each in ENCODINGS), "utf-16")
        name = (params.get("clientInfo") or {}).get("name", "").lower()
        self.is_vs_code = any(each in name for each in _VS_CODE_FAMILY)
        self.watches_files = self.capability("workspace.didChangeWatchedFiles.dynamicRegistration")

    def capability(self, dotted_name: str) -> Any:
        found = self._params.get("capabilities")
        for name in dotted_name.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        return found

    def markup(self, markdown: str, formats_capability: str) -> Json:
        """Our Markdown is light enough to read as plain text."""
        is_rendered = "markdown" in (self.capability(formats_capability) or ())
        return {"kind": "markdown" if is_rendered else "plaintext", "value": markdown}

    @property
    def roots(self) -> list[str]:
        root = self._params.get("rootUri")
        return folder_paths(self._params.get("workspaceFolders") or [{"uri": root or ""}])


def folder_paths(folders: list[Json]) -> list[str]:
    paths = (to_fs_path(each["uri"]) for each in folders)
    return [os.path.abspath(each) for each in paths if each]
