"""Finds the templates and parameter files that paths stand for."""

import os
from collections.abc import Iterator

from bicepvm.check.config import Config, ConfigFinder
from bicepvm.diagnostics.diagnostic import InputError

STANDARD_INPUT = "-"
_SUFFIXES = (".bicep", ".bicepparam")
_SKIPPED_FOLDERS = frozenset((".git", ".venv", "node_modules"))


def find_files(paths: list[str], configs: ConfigFinder) -> list[str]:
    """Each once. A file that is named may have any suffix but `.json`."""
    found: dict[str, str] = {}
    for path in paths or [os.curdir]:
        if path != STANDARD_INPUT and not os.path.exists(path):
            raise InputError(f"There is no file or folder {path}. Check the path.")
        files = list(walk(path, configs)) if os.path.isdir(path) else [path]
        if not files:
            folder = "This folder" if path == os.curdir else f"The folder {path}"
            raise InputError(f"{folder} has no .bicep or .bicepparam files. Name one that has.")
        for each in files:
            refuse_json(each)
            found.setdefault(os.path.abspath(each), each)
    return list(found.values())


def refuse_json(path: str) -> None:
    """Read as a template, a parameter file would have its secrets quoted in syntax errors."""
    if path.lower().endswith(".json"):
        raise InputError(f"{path} is not a template. Give a JSON parameter file with --params.")


def is_excluded(path: str, config: Config) -> bool:
    if not config.exclude or config.path is None:
        return False
    from pathspec import GitIgnoreSpec

    relative = os.path.relpath(path, os.path.dirname(config.path))
    return GitIgnoreSpec.from_lines(config.exclude).match_file(relative)


def walk(top: str, configs: ConfigFinder) -> Iterator[str]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(set(folders) - _SKIPPED_FOLDERS)
        paths = (os.path.join(folder, name) for name in sorted(files))
        found = (
            each for each in paths if each.lower().endswith(_SUFFIXES) and os.path.isfile(each)
        )
        yield from map(os.path.normpath, found)
