"""The editor's open files: their URIs, versions and text, kept in step with the workspace."""

import os
from collections.abc import Callable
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
    """`check` is told of each file whose diagnostics are due, the most urgent last.

    `path_of` and `name_unsaved` are for the thread that reads messages, the rest for the worker.
    """

    def __init__(self, client: Client, workspace: Workspace, check: Callable[[str], None]) -> None:
        self.client = client
        self.workspace = workspace
        self._check = check
        self.by_path: dict[str, OpenFile] = {}
        self._unsaved_paths: dict[str, str] = {}

    def path_of(self, uri: str) -> str:
        return _path_on_disk(uri) or self._unsaved_paths.get(uri, "")

    def name_unsaved(self, item: Json) -> None:
        """Such a file stands in the first root, whose configuration and templates it can use."""
        uri = item["uri"]
        if _path_on_disk(uri) is None:
            is_parameters = "param" in item["languageId"] or uri.endswith(".bicepparam")
            name = quote(uri, safe="") + (".bicepparam" if is_parameters else ".bicep")
            folder = next(iter(self.workspace.roots), os.curdir)
            self._unsaved_paths[uri] = os.path.abspath(os.path.join(folder, name))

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

    def open(self, path: str, params: Json) -> None:
        item = params["textDocument"]
        positions = Positions(item["text"], self.client.encoding)
        self._store(OpenFile(item["uri"], path, item["version"], positions))

    def change(self, path: str, params: Json) -> None:
        if file := self.by_path.get(path):
            positions = file.positions.changed(params["contentChanges"])
            version = params["textDocument"]["version"]
            self._store(file._replace(version=version, positions=positions))

    def close(self, path: str) -> None:
        if self.by_path.pop(path, None):
            self._recheck(self.workspace.close(path))

    def save(self, params: Json) -> None:
        if not self.client.watches_files:
            # Nobody will tell us what else has changed on disk, so look again.
            self._recheck(self.workspace.changed_on_disk("bicepvm.toml"))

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
        for path in reversed(paths):
            self._check(path)


def _path_on_disk(uri: str) -> str | None:
    path = to_fs_path(uri)
    return os.path.abspath(path) if path else None
