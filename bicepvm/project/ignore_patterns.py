"""Patterns in the style of `.gitignore`. pathspec is imported only once a pattern is tried."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from bicepvm import limits

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns(NamedTuple):
    """The lines of one ignore file, which are relative to the absolute path `folder`."""

    folder: str
    lines: tuple[str, ...]


def is_ignored(path: str, layers: Iterable[Patterns], *, is_folder: bool = False) -> bool:
    """Whether the patterns ignore an absolute path. The last layer that matches it decides."""
    if is_folder:
        path = os.path.join(path, "")
    ignored = False
    for folder, lines in layers:
        prefix = os.path.join(folder, "")
        if path.startswith(prefix) and path != prefix:
            verdict = _compiled(lines).check_file(path.removeprefix(prefix)).include
            if verdict is not None:
                ignored = verdict
    return ignored


def is_valid_pattern(line: str) -> bool:
    from pathspec import GitIgnoreSpec

    with suppress(ValueError, re.error):
        GitIgnoreSpec.from_lines([line])
        return True
    return False


@lru_cache(maxsize=256)
def _compiled(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    # Git passes over a pattern that it cannot read.
    return GitIgnoreSpec.from_lines(filter(is_valid_pattern, lines))


def git_patterns_above(folder: str) -> list[Patterns]:
    """Git's patterns in the folders above, up to the repository's root. Outside one, none."""
    found: list[Patterns] = []
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return []
        found = git_patterns_in(folder) + found
    return git_patterns_in(folder, os.path.join(".git", "info", "exclude")) + found


def git_patterns_in(folder: str, name: str = ".gitignore") -> list[Patterns]:
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return []
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            written = file.read(limits.IGNORE_FILE_BYTES).split("\n")
    except OSError:
        return []
    lines = tuple(each for each in written if each.strip() and not each.startswith("#"))
    return [Patterns(folder, lines)] if lines else []
