"""The editor's open files: their URIs and their text."""

import os
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import from_fs_path, to_fs_path

from bicepvm.ide.workspace import Workspace
from bicepvm.model.budget import Cancellation
from bicepvm.text import Source, Spanned
from bicepvm_server.client import Client
from bicepvm_server.positions import Positions


def paths_on_disk(uris: Iterable[str]) -> list[str]:
    """The absolute paths of those URIs that name a file or a folder."""
    return [path for path in map(path_on_disk, uris) if path]


def path_on_disk(uri: str) -> str | None:
    path = to_fs_path(uri)
    return os.path.abspath(path) if path else None


class OpenFile(NamedTuple):
    """One version of an open file. `cancellation` is requested when a later one is received."""

    uri: str
    path: str
    version: int
    positions: Positions
    cancellation: Cancellation

    @property
    def is_outdated(self) -> bool:
        return self.cancellation.is_requested


class Files:
    """The open files. Each change returns the paths to check again, the most urgent first.

    `changed` collects the paths of the files that have changed, open or not.
    """

    def __init__(self, client: Client, workspace: Workspace) -> None:
        self.client = client
        self.workspace = workspace
        self.by_path: dict[str, OpenFile] = {}
        self.changed: list[str] = []
        self._unsaved_paths: dict[str, str] = {}

    def configure(self, settings: object) -> list[str]:
        """Take the setting `environment`, which editors send by itself or under `bicepvm`."""
        ours = settings.get("bicepvm", settings) if isinstance(settings, dict) else None
        if not isinstance(ours, dict) or "environment" not in ours:
            return []
        return self.workspace.choose_environment(str(ours["environment"] or ""))

    def path_of(self, uri: str) -> str:
        """That of a file which need not be open. Empty if the URI names none."""
        return path_on_disk(uri) or self._unsaved_paths.get(uri, "")

    def find(self, uri: str) -> OpenFile | None:
        """The open file with this URI, however the editor spells it."""
        return self.by_path.get(self.path_of(uri))

    def locations(self, places: Iterable[tuple[Source, Spanned]]) -> list[types.Location]:
        """Places in any files, open or not. An open file's URI is spelled as the editor did."""
        known = {path: (file.uri, file.positions) for path, file in self.by_path.items()}
        locations = []
        for source, span in places:
            if source.path not in known:
                positions = Positions(source.text, self.client.encoding)
                known[source.path] = (from_fs_path(source.path) or source.path, positions)
            uri, positions = known[source.path]
            locations.append(types.Location(uri, positions.range(span)))
        return locations

    def open(
        self, params: types.DidOpenTextDocumentParams, cancellation: Cancellation
    ) -> list[str]:
        item = params.text_document
        path = path_on_disk(item.uri) or self._name_unsaved(item)
        positions = Positions(item.text, self.client.encoding)
        return self._store(OpenFile(item.uri, path, item.version, positions, cancellation))

    def change(
        self, params: types.DidChangeTextDocumentParams, cancellation: Cancellation
    ) -> list[str]:
        item = params.text_document
        file = self.find(item.uri)
        if file is None:
            return []
        positions = file.positions.changed(params.content_changes)
        self.changed.append(file.path)
        return self._store(OpenFile(file.uri, file.path, item.version, positions, cancellation))

    def close(self, params: types.DidCloseTextDocumentParams) -> list[str]:
        file = self.find(params.text_document.uri)
        if file is None:
            return []
        del self.by_path[file.path]
        if file.version > 1:
            # Its edits may be thrown away.
            self.changed.append(file.path)
        return self.workspace.close(file.path)

    def save(self, params: types.DidSaveTextDocumentParams) -> list[str]:
        # An editor reports no change outside its workspace, and some report none at all.
        return self.workspace.changed_on_disk(paths_on_disk([params.text_document.uri]))

    def change_on_disk(self, params: types.DidChangeWatchedFilesParams) -> list[str]:
        paths = paths_on_disk(each.uri for each in params.changes)
        self.changed += paths
        return self.workspace.changed_on_disk(paths)

    def change_roots(self, params: types.DidChangeWorkspaceFoldersParams) -> list[str]:
        added = paths_on_disk(each.uri for each in params.event.added)
        removed = paths_on_disk(each.uri for each in params.event.removed)
        kept = [each for each in self.workspace.roots if each not in removed]
        self.workspace.roots = list(dict.fromkeys(kept + added))
        return []

    def _name_unsaved(self, item: types.TextDocumentItem) -> str:
        """Give an unsaved file a path in the first root, whose configuration it can then use."""
        is_parameters = "param" in item.language_id or item.uri.endswith(".bicepparam")
        name = quote(item.uri, safe="") + (".bicepparam" if is_parameters else ".bicep")
        folder = self.workspace.roots[0] if self.workspace.roots else os.curdir
        self._unsaved_paths[item.uri] = os.path.abspath(os.path.join(folder, name))
        return self._unsaved_paths[item.uri]

    def _store(self, file: OpenFile) -> list[str]:
        self.by_path[file.path] = file
        affected = self.workspace.set_text(file.path, file.positions.text, file.cancellation)
        # The file that is being typed in comes first.
        return [file.path, *affected]
