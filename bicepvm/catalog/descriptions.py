"""One line on what each device type, target type and processor is for, and each of its settings.

The lines are model-written, from the facts in the product's documentation. They are in
`described/`, apart from the catalogue, so that a check never reads them. A file's `shared` has a
line by path, for every type that has the path. Its `types` has each type's own line under "", and
the paths that mean something else there.
"""

import json
import os
from functools import cache
from typing import Any

from bicepvm.catalog.settings import EVERY_TYPE, built_in_paths


@cache
def _described(section: str) -> dict[str, Any]:
    path = os.path.join(os.path.dirname(__file__), "described", f"{section}.json")
    with open(path, "rb") as file:
        loaded: dict[str, Any] = json.load(file)
    return loaded


def describe(section: str, type_name: str, path: str = "") -> str:
    """What a built-in setting is for, or without a path its type. Empty for any other."""
    type_name = type_name.lower()
    # A project's own setting may share a name with a built-in one, and mean something else.
    if path and not any(path in built_in_paths(section, each) for each in (type_name, EVERY_TYPE)):
        return ""
    described = _described(section)
    line: str = described["types"].get(type_name, {}).get(path) or described["shared"].get(path, "")
    return line
