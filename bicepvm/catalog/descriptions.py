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

from bicepvm.catalog.settings import Setting


@cache
def _described(section: str) -> dict[str, Any]:
    path = os.path.join(os.path.dirname(__file__), "described", f"{section}.json")
    with open(path, "rb") as file:
        loaded: dict[str, Any] = json.load(file)
    return loaded


def describe_type(section: str, type_name: str) -> str:
    """What a device type, target type or processor is for. Empty for one that is not built in."""
    line: str = _described(section)["types"].get(type_name.lower(), {}).get("", "")
    return line


def describe_setting(setting: Setting) -> str:
    """What a setting, or a processor's field, is for. Empty for one that is not built in."""
    if setting.listed_at is None:
        return ""
    section, type_name, path = setting.listed_at
    described = _described(section)
    line: str = described["types"].get(type_name, {}).get(path) or described["shared"].get(path, "")
    return line
