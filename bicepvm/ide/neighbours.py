"""Which of the files on disk, in the workspace and in a file's project, use which."""

import os
from collections.abc import Iterable
from contextlib import suppress

from bicepvm.check.roots import FileGraph
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.config import ConfigFinder
from bicepvm.project.discovery import SUFFIXES, walk


def files_under(folders: Iterable[str], configs: ConfigFinder) -> list[str]:
    """The files that `check` would find. A folder whose configuration is broken has none."""
    found: dict[str, None] = {}
    for folder in folders:
        with suppress(InputError):
            found.update(dict.fromkeys(map(os.path.abspath, walk(folder, configs))))
    return list(found)


class Neighbours:
    """Searches the disk once for each project, until a change may have outdated that."""

    def __init__(self, configs: ConfigFinder) -> None:
        self._configs = configs
        self._graphs: dict[tuple[str, ...], FileGraph] = {}

    def note_changes(self, paths: Iterable[str]) -> None:
        # A path without a suffix may be a folder, or a `.gitignore`.
        if any(os.path.splitext(each)[1].lower() in ("", *SUFFIXES) for each in paths):
            self._graphs.clear()

    def graph(self, path: str, tops: list[str]) -> FileGraph:
        """That of all below the `tops`, and of the files beside `path` if it lies elsewhere."""
        folder = os.path.dirname(path)
        is_inside = any(path.startswith(os.path.join(each, "")) for each in tops)
        key = (*tops, "" if is_inside else folder)
        if key not in self._graphs:
            paths = files_under(tops, self._configs)
            if not is_inside:
                # Not what is below that folder, which may be the user's home.
                with suppress(OSError, ValueError):
                    names = (each for each in os.listdir(folder) if each.lower().endswith(SUFFIXES))
                    paths += [os.path.join(folder, each) for each in names]
            self._graphs[key] = FileGraph(paths, self._configs)
        return self._graphs[key]
