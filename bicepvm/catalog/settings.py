"""What goes in the inner `properties` of a director, and of each device and target type.

The JSON files list them by path (`tls.status`, `endpoints[].token`). They are facts from the
product's documentation and from working configurations; the `secret` flags are model-labelled.
"""

from __future__ import annotations

import json
import os
from functools import cache, cached_property
from typing import Any

Facts = dict[str, Any]

EVERY_TYPE = "*"
ALWAYS_SECRET = frozenset(("password", "client_secret", "token"))


class Setting:
    """One setting. `members` are an object's, or those of an array's items, by lower-case key."""

    def __init__(self, facts: Facts, name: str = "") -> None:
        self.name = name
        self.kinds = "any"
        # That of its text, such as `regex`. `other` is one that we do not read.
        self.language = ""
        self.required = self.secret = self.is_open = False
        self.default: object = None
        self.values: list[str] = []
        self.members: dict[str, Setting] = {}
        # The section, type and path under which a built-in one is listed.
        self.listed_at: tuple[str, str, str] | None = None
        self.learn(facts)

    def learn(self, facts: Facts) -> None:
        """Take in facts. Later ones win, but values add up and a secret stays one."""
        self.kinds = facts.get("type", self.kinds)
        self.language = facts.get("language", self.language)
        self.required = facts.get("required", self.required)
        self.default = facts.get("default", self.default)
        self.values = list(dict.fromkeys((*self.values, *facts.get("enum", ()))))
        self.secret = self.secret or facts.get("secret", False)
        self.is_open = facts.get("open", self.is_open)
        # One seen only on another type's page may be a slip: accepted, but never suggested.
        self.suggest: bool = facts.get("from") != "other-page"


NO_SETTINGS = Setting({})


@cache
def _section(section: str) -> dict[str, dict[str, Facts]]:
    # Not pathlib or importlib.resources, which take longer to import than this takes to run.
    path = os.path.join(os.path.dirname(__file__), f"{section}.json")
    with open(path, "rb") as file:
        loaded: dict[str, dict[str, Facts]] = json.load(file)
    return loaded


class Catalog:
    """The built-in settings, and a project's own by section, type and path.

    It says which settings are secret, so whatever hides or compares one needs the project's.
    """

    def __init__(self, additions: dict[str, dict[str, dict[str, Facts]]]) -> None:
        self._additions = additions
        self._trees: dict[tuple[str, str], Setting] = {}

    def type_names(self, section: str) -> list[str]:
        names = dict.fromkeys((*_section(section), *self._additions.get(section, ())))
        return [each for each in names if each != EVERY_TYPE]

    def own_secret_names(self) -> set[str]:
        """The lower-case names of the settings that the project, and so no server, calls secret."""
        return {
            path.replace("[]", "").rpartition(".")[2].lower()
            for section in self._additions.values()
            for of_type in section.values()
            for path, facts in of_type.items()
            if facts.get("secret")
        }

    def has_setting(self, name: str) -> bool:
        """Whether any type of director, device or target has a setting of this name."""
        return name.lower() in self._setting_names

    @cached_property
    def _setting_names(self) -> set[str]:
        sections = [*map(_section, ("directors", "devices", "targets")), *self._additions.values()]
        paths = {path for section in sections for of_type in section.values() for path in of_type}
        return {name for path in paths for name in path.lower().replace("[]", "").split(".")}

    def settings_of(self, section: str, type_name: object) -> Setting:
        """The root of the type's settings; `NO_SETTINGS` if the catalogue does not know it."""
        if not section:
            return NO_SETTINGS
        built_in, own = _section(section), self._additions.get(section, {})
        name = type_name.lower() if isinstance(type_name, str) else EVERY_TYPE
        if name not in built_in and name not in own:
            name = EVERY_TYPE
            if name not in built_in and name not in own:
                return NO_SETTINGS
        if (section, name) not in self._trees:
            root = Setting({"type": "object"})
            for path, facts in built_in.get(name, {}).items():
                _add(root, path, facts).listed_at = section, name, path
            for path, facts in (*own.get(EVERY_TYPE, {}).items(), *own.get(name, {}).items()):
                _add(root, path, facts)
            # Of a type that nobody has listed, only the settings of every type are known.
            root.is_open = name == EVERY_TYPE and name not in built_in
            self._trees[section, name] = root
        return self._trees[section, name]


def _add(root: Setting, path: str, facts: Facts) -> Setting:
    """Teach the facts to the setting at a path, which is made if it is new, and return it."""
    setting = root
    for name in path.replace("[]", "").split("."):
        if name.lower() not in setting.members:
            setting.members[name.lower()] = Setting({}, name)
        setting = setting.members[name.lower()]
    setting.learn(facts)
    return setting


BUILT_IN = Catalog({})


def member(holder: Setting, key: str) -> Setting:
    return holder.members.get(key.lower(), NO_SETTINGS)


def is_always_secret(key: str) -> bool:
    return key.lower() in ALWAYS_SECRET
