"""What some files looked like on disk, to tell later which of them have changed."""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bicepvm.project.files import file_identity


class _Stamp(NamedTuple):
    """The file that a path leads to, and its size and times. A missing file has none of those."""

    identity: str
    status: tuple[int, ...]


class DiskState:
    """A stamp for each path. It also shows a change that no editor reports under that path: a
    renamed folder, a link that leads elsewhere, or a file outside the workspace.
    """

    def __init__(self, paths: Iterable[str] = ()) -> None:
        self._stamps = {path: _stamp(path) for path in paths}

    def add(self, path: str) -> None:
        if path not in self._stamps:
            self._stamps[path] = _stamp(path)

    def has(self, identity: str) -> bool:
        return any(each.identity == identity for each in self._stamps.values())

    def changed(self, reported: Collection[str]) -> list[str]:
        """The paths whose stamps differ now, or whose identities an editor has `reported`."""
        return [
            path
            for path, stamp in self._stamps.items()
            if stamp.identity in reported or stamp != _stamp(path)
        ]


def identity_of(path: str) -> str:
    """As `file_identity`, also for a path that no file can have, such as one with a NUL."""
    try:
        return file_identity(path)
    except (OSError, ValueError):
        return path


def _stamp(path: str) -> _Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return _Stamp(identity_of(path), ())
    return _Stamp(identity_of(path), (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
