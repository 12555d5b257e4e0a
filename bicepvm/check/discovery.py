"""Finds the templates and parameter files that paths stand for."""

import os
from collections.abc import Iterator

from bicepvm.cli.inputs import STANDARD_INPUT, refuse_json
from bicepvm.diagnostics.diagnostic import InputError

_SUFFIXES = (".bicep", ".bicepparam")
_SKIPPED_FOLDERS = frozenset((".git", ".venv", "node_modules"))


def find_files(paths: list[str]) -> list[str]:
    """Each once. A file that is named may have any suffix but `.json`."""
    found: dict[str, str] = {}
    for path in paths or [os.curdir]:
        if path != STANDARD_INPUT and not os.path.exists(path):
            raise InputError(f"There is no file or folder {path}. Check the path.")
        files = list(_walk(path)) if os.path.isdir(path) else [path]
        if not files:
            folder = "This folder" if path == os.curdir else f"The folder {path}"
            raise InputError(f"{folder} has no .bicep or .bicepparam files. Name one that has.")
        for each in files:
            refuse_json(each)
            found.setdefault(os.path.abspath(each), each)
    return list(found.values())


def _walk(top: str) -> Iterator[str]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        paths = (os.path.join(folder, name) for name in sorted(files))
        found = (
            each for each in paths if each.lower().endswith(_SUFFIXES) and os.path.isfile(each)
        )
        yield from map(os.path.normpath, found)
