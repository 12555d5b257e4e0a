"""Finds the files that may name another, or be named by it.

Unlike `check`, it follows links and reads no ignore file: a parameter file that is kept out of Git
is deployed all the same.
"""

import os
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from bicepvm.project.discovery import SKIPPED_FOLDERS
from bicepvm.project.files import file_identity

_SUFFIXES = (".bicep", ".bicepparam", ".json", ".jsonc")
# A link may lead to a whole disk.
MOST_FOLDERS = 20_000


class Search(NamedTuple):
    """The files that were found, and a sentence for each place that was not searched."""

    paths: list[str]
    gaps: list[str]


def search(
    tops: Iterable[str], suffixes: tuple[str, ...] = _SUFFIXES, most_folders: int | None = None
) -> Search:
    """Search the folders in turn, then those that links lead to, each once."""
    found = Search([], [])
    seen: set[str] = set()
    starts = deque(tops)
    pending: list[str] = []
    while pending or starts:
        folder = pending.pop() if pending else starts.popleft()
        identity = file_identity(folder)
        if identity in seen:
            continue
        if len(seen) == (most_folders or MOST_FOLDERS):
            found.gaps.append(f"The search stopped at {folder}, after {len(seen):,} folders.")
            break
        seen.add(identity)
        for entry in _entries(folder, found.gaps):
            if os.path.isdir(entry) and entry.name not in SKIPPED_FOLDERS:
                (starts if entry.is_symlink() else pending).append(entry.path)
            elif entry.name.lower().endswith(suffixes) and os.path.isfile(entry):
                found.paths.append(entry.path)
    return found


def repository_of(path: str) -> str | None:
    """The root of the Git repository that holds the file, if one does."""
    while (folder := os.path.dirname(path)) != path:
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        path = folder
    return None


def _entries(folder: str, gaps: list[str]) -> list[os.DirEntry[str]]:
    try:
        return sorted(os.scandir(folder), key=lambda each: each.name)
    except FileNotFoundError:
        return []
    except OSError:
        gaps.append(f"The folder {folder} cannot be read.")
        return []
