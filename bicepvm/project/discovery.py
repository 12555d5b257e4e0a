"""Finds the templates and parameter files that paths stand for."""

import os
from collections.abc import Iterator

from bicepvm.diagnostics.diagnostic import BicepvmError, InputError
from bicepvm.project.config import Config, ConfigFinder
from bicepvm.project.files import is_parameter_file
from bicepvm.project.ignore_patterns import (
    Patterns,
    git_patterns_above,
    git_patterns_in,
    is_ignored,
)
from bicepvm.project.template_files import template_of

STANDARD_INPUT = "-"
SUFFIXES = (".bicep", ".bicepparam")
SKIPPED_FOLDERS = frozenset((".git", ".venv", "node_modules"))


def find_files(paths: list[str], configs: ConfigFinder) -> list[str]:
    """The files that the paths stand for, each once, without those that are excluded.

    A file that is named may have any suffix but `.json`, and may be ignored by Git.
    """
    found: dict[str, str] = {}
    for path in paths or [os.curdir]:
        if path != STANDARD_INPUT and not os.path.exists(path):
            raise InputError(f"There is no file or folder {path}. Check the path.")
        files = list(_files_under(path)) if os.path.isdir(path) else [path]
        if not files:
            folder = "This folder" if path == os.curdir else f"The folder {path}"
            raise InputError(
                f"{folder} has no .bicep or .bicepparam files that Git does not ignore. "
                "Name one that has."
            )
        for each in files:
            refuse_json(each)
            if each == STANDARD_INPUT or not is_excluded(each, configs.for_file(each)):
                found.setdefault(os.path.abspath(each), each)
    return list(found.values())


def refuse_json(path: str) -> None:
    """Refuse a JSON file as a template: syntax errors would quote a parameter file's secrets."""
    if path.lower().endswith(".json"):
        raise InputError(
            f"{path} is not a template for DataStream. Give a JSON parameter file with --params, "
            "and an ARM template to bicepvm arm."
        )


def is_excluded(path: str, config: Config) -> bool:
    """Whether `exclude` matches the file or, for a parameter file, its template."""
    if not config.exclude or config.path is None:
        return False
    layers = [Patterns(os.path.dirname(os.path.abspath(config.path)), config.exclude)]
    if is_ignored(os.path.abspath(path), layers):
        return True
    template = _template_or_none(path) if is_parameter_file(path) else None
    return template is not None and is_ignored(template, layers)


def walk(top: str, configs: ConfigFinder) -> Iterator[str]:
    """The files under a folder that are neither ignored by Git nor excluded."""
    return (each for each in _files_under(top) if not is_excluded(each, configs.for_file(each)))


def _template_or_none(path: str) -> str | None:
    try:
        return os.path.abspath(template_of(path))
    except BicepvmError:
        return None


def _files_under(top: str) -> Iterator[str]:
    """The templates and parameter files under a folder that Git does not ignore."""
    start = os.path.abspath(top)
    inherited = {top: git_patterns_above(start)}
    if is_ignored(start, inherited[top], is_folder=True):
        # It was asked for by name.
        inherited[top] = []
    for folder, folders, files in os.walk(top):
        absolute, layers = os.path.abspath(folder), inherited.pop(folder)
        if ".git" in (*folders, *files):
            layers = git_patterns_above(absolute)
        layers = layers + git_patterns_in(absolute)
        folders[:] = [
            name
            for name in sorted(set(folders) - SKIPPED_FOLDERS)
            if not is_ignored(os.path.join(absolute, name), layers, is_folder=True)
        ]
        inherited.update((os.path.join(folder, name), layers) for name in folders)
        for name in sorted(each for each in files if each.lower().endswith(SUFFIXES)):
            path = os.path.join(absolute, name)
            if os.path.isfile(path) and not is_ignored(path, layers):
                yield os.path.normpath(os.path.join(folder, name))
