"""What goes in the inner `properties` of a director, and of each device and target type.

The JSON files list them by path (`tls.status`, `endpoints[].token`). They are facts from the
product's documentation and from working configurations; the `secret` flags are model-labelled.
"""

from __future__ import annotations

import json
import os
from functools import cache
from typing import Any

_EVERY_TYPE = "*"
_ALWAYS_SECRET = frozenset(("password", "client_secret", "token"))


class Setting:
    """`members` are an object's settings, or those of each item of an array, by lower-case key."""

    __slots__ = (
        "default",
        "is_open",
        "kinds",
        "members",
        "required",
        "secret",
        "suggest",
        "values",
    )

    def __init__(self, facts: dict[str, Any]) -> None:
        self.kinds: str = facts.get("type", "any")
        self.required: bool = facts.get("required", False)
        self.default: object = facts.get("default")
        self.values: list[str] = facts.get("enum", [])
        self.secret: bool = facts.get("secret", False)
        self.is_open: bool = facts.get("open", False)
        # One seen only on another type's page may be a slip: accepted, but never offered.
        self.suggest: bool = facts.get("from") != "other-page"
        self.members: dict[str, Setting] = {}


NO_SETTINGS = Setting({})


@cache
def _section(section: str) -> dict[str, dict[str, dict[str, Any]]]:
    # Not pathlib or importlib.resources, which take longer to import than this takes to run.
    path = os.path.join(os.path.dirname(__file__), f"{section}.json")
    with open(path, "rb") as file:
        loaded: dict[str, dict[str, dict[str, Any]]] = json.load(file)
    return loaded


def type_names(section: str) -> list[str]:
    return list(_section(section))


def settings_of(section: str, type_name: object) -> Setting:
    """The root of the type's settings; `NO_SETTINGS` if the catalogue does not know it."""
    if section and isinstance(type_name, str) and type_name.lower() in _section(section):
        return _tree(section, type_name.lower())
    if section and _EVERY_TYPE in _section(section):
        return _tree(section, _EVERY_TYPE)
    return NO_SETTINGS


@cache
def _tree(section: str, type_name: str) -> Setting:
    root = Setting({"type": "object"})
    for path, facts in sorted(_section(section)[type_name].items(), key=lambda e: e[0].count(".")):
        *containers, key = path.lower().replace("[]", "").split(".")
        holder = root
        for name in containers:
            holder = holder.members.setdefault(name, Setting({}))
        holder.members[key] = Setting(facts)
    return root


def member(holder: Setting, key: str) -> Setting:
    return holder.members.get(key.lower(), NO_SETTINGS)


def is_always_secret(key: str) -> bool:
    return key.lower() in _ALWAYS_SECRET
