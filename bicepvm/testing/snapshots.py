"""A snapshot: all that a test deploys, in a file for review."""

import os
from collections.abc import Iterator
from typing import Any

from bicepvm import limits
from bicepvm.analysis.view import View, shown
from bicepvm.deploy.reports import Delta, DeltaKind
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.embedded.yaml_values import parse_yaml
from bicepvm.embedded.yaml_writer import yaml_text
from bicepvm.model.budget import EvaluationError
from bicepvm.model.paths import Path, path_text
from bicepvm.project.files import read_source
from bicepvm.simulation.state import is_same
from bicepvm.testing.results import SnapshotChange

FORMAT_VERSION = 1
_Entries = dict[tuple[str, str], Any]


def snapshot_text(view: View) -> str:
    """Without what a refactoring may change: symbols, the order of keys, and repeated look-ups."""
    resources: dict[object, Any] = {}
    for each in view.instances:
        data: Any = shown(view.resource(each))
        identity = data["type"], data.get("parent"), data["name"]
        kept = {key: data[key] for key in ("type", "parent", "name") if key in data}
        if data["existing"]:
            resources.setdefault(identity, kept | {"existing": True})
        else:
            # Secret names all read alike.
            key = each if identity in resources else identity
            resources[key] = kept | {"properties": _sorted(data["properties"])}
    outputs = _sorted(shown(view.outputs))
    return yaml_text(
        {"version": FORMAT_VERSION, "resources": [*resources.values()], "outputs": outputs}
    )


def _sorted(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _sorted(data[key]) for key in sorted(data)}
    return list(map(_sorted, data)) if isinstance(data, list) else data


def changes_from(path: str, text: str) -> list[SnapshotChange] | None:
    """How a snapshot's text differs from the file. None if there is no file.

    Raises `InputError` if the file is no snapshot, and so must not be replaced.
    """
    if not path.lower().endswith((".yaml", ".yml")):
        raise InputError("A snapshot's name must end in .yaml.")
    if not os.path.lexists(path):
        return None
    old = _entries(path, read_source(path, limits.PARAMETER_FILE_BYTES, "snapshot").text)
    new, changes = _entries(path, text), []
    for key in sorted(old.keys() | new.keys()):
        deltas = list(_deltas(old.get(key, {}), new.get(key, {}), ()))
        if key not in new:
            changes.append(SnapshotChange(DeltaKind.REMOVE, *key, []))
        elif key not in old or deltas:
            kind = DeltaKind.CHANGE if key in old else DeltaKind.ADD
            changes.append(SnapshotChange(kind, *key, deltas))
    return changes


def _entries(path: str, text: str) -> _Entries:
    """The outputs, and each resource by its type and name."""
    try:
        data = parse_yaml(text)
        if data["version"] > FORMAT_VERSION:
            raise InputError(f"{path} is the snapshot of a newer bicepvm. Upgrade bicepvm.")
        entries: _Entries = {("", "outputs"): dict(data["outputs"])}
        for each in map(dict, data["resources"]):
            parent = f"{each.pop('parent')}/" if "parent" in each else ""
            key = str(each.pop("type")), f"{parent}{each.pop('name')}"
            while key in entries:
                key = key[0], f"{key[1]}+"
            entries[key] = each
    except (EvaluationError, TypeError, KeyError, ValueError):
        raise InputError(f"{path} is not a snapshot. Delete it, or name another file.") from None
    return entries


def _deltas(old: Any, new: Any, path: Path) -> Iterator[Delta]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if key in old and key in new:
                yield from _deltas(old[key], new[key], (*path, key))
            elif path == () and isinstance(new.get(key), dict):
                yield from _deltas({}, new[key], (key,))
            else:
                kind = DeltaKind.ADD if key in new else DeltaKind.REMOVE
                yield Delta(path_text((*path, key)), kind, old.get(key), new.get(key))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from _deltas(*pair, (*path, at))
    elif not is_same(old, new):
        yield Delta(path_text(path), DeltaKind.CHANGE, old, new)
