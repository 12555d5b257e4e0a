"""The editor's open files: their URIs, versions and text, kept in step with the workspace."""

import os
from typing import NamedTuple
from urllib.parse import quote

from pygls.uris import from_fs_path, to_fs_path

from bicepvm.ide.workspace import Workspace
from bicepvm.text import Source, Spanned
from bicepvm_server.client import Client, folder_paths
from bicepvm_server.positions import Json, Positions


class OpenFile(NamedTuple):
    uri: str
    path: str
    version: int
    positions: Positions


class Files:
    """For the worker thread alone. `unchecked` are the open files whose diagnostics are due."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.workspace = Workspace(client.roots)
        self.unchecked: list[str] = []
        self.by_path: dict[str, OpenFile] = {}
        self._unsaved_paths: dict[str, str] = {}

    def find(self, uri: str) -> OpenFile | None:
        return self.by_path.get(self._unsaved_paths.get(uri) or _path_on_disk(uri) or "")

    def uri_of(self, path: str) -> str:
        """An open file's is spelled as the client spelled it."""
        return self.by_path[path].uri if path in self.by_path else from_fs_path(path)

    def locations(self, places: list[tuple[Source, Spanned]]) -> list[Json]:
        known = {path: file.positions for path, file in self.by_path.items()}
        for source, _ in places:
            if source.path not in known:
                known[source.path] = Positions(source.text, self.client.encoding)
        return [
            {"uri": self.uri_of(source.path), "range": known[source.path].range(span)}
            for source, span in places
        ]

    def open(self, params: Json) -> None:
        item = params["textDocument"]
        uri, path = item["uri"], _path_on_disk(item["uri"])
        if path is None:
            # It stands in the first root, whose configuration and templates it can then use.
            is_parameters = "param" in item["languageId"] or uri.endswith(".bicepparam")
            name = quote(uri, safe="") + (".bicepparam" if is_parameters else ".bicep")
            folder = next(iter(self.workspace.roots), os.curdir)
            path = self._unsaved_paths[uri] = os.path.abspath(os.path.join(folder, name))
        positions = Positions(item["text"], self.client.encoding)
        self._store(OpenFile(uri, path, item["version"], positions))

    def change(self, params: Json) -> None:
        item = params["textDocument"]
        if file := self.find(item["uri"]):
            positions = file.positions.changed(params["contentChanges"])
            self._store(file._replace(version=item["version"], positions=positions))

    def save(self, params: Json) -> None:
        if not self.client.watches_files:
            # Nobody will tell us what else has changed on disk, so look again.
            self._recheck(self.workspace.changed_on_disk("bicepvm.toml"))

    def close(self, params: Json) -> None:
        if file := self.find(params["textDocument"]["uri"]):
            del self.by_path[file.path]
            self._unsaved_paths.pop(file.uri, None)
            self._recheck(self.workspace.close(file.path))

    def change_on_disk(self, params: Json) -> None:
        for change in params["changes"]:
            if path := _path_on_disk(change["uri"]):
                self._recheck(self.workspace.changed_on_disk(path))

    def change_roots(self, params: Json) -> None:
        added, removed = (folder_paths(params["event"][key]) for key in ("added", "removed"))
        kept = [each for each in self.workspace.roots if each not in removed]
        self.workspace.roots = list(dict.fromkeys(kept + added))

    def _store(self, file: OpenFile) -> None:
        self.by_path[file.path] = file
        # The file that is being typed in comes first.
        self._recheck([file.path, *self.workspace.set_text(file.path, file.positions.text)])

    def _recheck(self, paths: list[str]) -> None:
        due = dict.fromkeys(paths + self.unchecked)
        self.unchecked = [each for each in due if each in self.by_path]


def _path_on_disk(uri: str) -> str | None:
    path = to_fs_path(uri)
    return os.path.abspath(path) if path else None
