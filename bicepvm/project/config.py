"""`bicepvm.toml`, or `[tool.bicepvm]` in `pyproject.toml`, found by walking up from a template."""

import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from bicepvm import limits
from bicepvm.catalog.settings import BUILT_IN, Catalog
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.project.environments import Environment, read_environments, read_wire
from bicepvm.project.files import read_source
from bicepvm.project.ignore_patterns import is_valid_pattern
from bicepvm.project.levels import Levels, read_levels
from bicepvm.project.tables import Setting, check_settings
from bicepvm.text import advice_near, with_lf

FORMAT_VERSION = 1
_OWN_FILE, _SHARED_FILE = "bicepvm.toml", "pyproject.toml"
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_STRING_OR_COMMENT = (
    r'(?s)"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''.*?(?:'{3,5}|\Z)|'[^'\n]*+'?|#[^\n]*+"
)
_SETTINGS = {
    "version": Setting(int, "a whole number"),
    "allow-secret-references": Setting(bool, "true or false"),
    "exclude": Setting(list, 'a list of patterns, such as ["azure/"]'),
    "rules": Setting(dict, "a table, headed [rules]"),
    "env": Setting(dict, "tables, each headed [env.NAME]"),
    "catalog": Setting(dict, "tables, such as [catalog.devices.syslog]"),
    "wire": Setting(dict, "a table, headed [wire]"),
}


class Config(NamedTuple):
    path: str | None = None
    allow_secret_references: bool = False
    exclude: tuple[str, ...] = ()
    environments: tuple[Environment, ...] = ()
    wire: tuple[tuple[str, str], ...] = ()
    catalog: Catalog = BUILT_IN
    levels: Levels = Levels()


class ConfigFinder:
    """Reads each folder's configuration once. Raises `InputError` for one that is not valid."""

    def __init__(self, *, show_info: bool = False) -> None:
        self._show_info = show_info
        self._by_folder: dict[str, Config] = {}

    def for_file(self, path: str) -> Config:
        return self.for_folder(os.path.dirname(os.path.abspath(path)))

    def for_folder(self, folder: str) -> Config:
        if folder not in self._by_folder:
            above = os.path.dirname(folder)
            found = _read(folder) or (Config() if above == folder else self.for_folder(above))
            levels = found.levels._replace(show_info=self._show_info)
            self._by_folder[folder] = found._replace(levels=levels)
        return self._by_folder[folder]


def _read(folder: str) -> Config | None:
    for name in (_OWN_FILE, _SHARED_FILE):
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            continue
        try:
            text = read_source(path, limits.CONFIG_BYTES, "configuration file").text
        except TemplateError as error:
            if name == _OWN_FILE:
                raise InputError(f"{path}: {error.diagnostics[0].message}") from None
            continue
        if name == _OWN_FILE:
            return _config(path, _parse(path, text))
        # Another tool's file is parsed only if it may speak of us, which keeps start-up short.
        tools = _parse(path, text).get("tool") if "tool.bicepvm" in text else None
        if isinstance(tools, dict) and isinstance(tools.get("bicepvm"), dict):
            return _config(path, tools["bicepvm"])
    return None


def _parse(path: str, text: str) -> dict[str, object]:
    import tomllib

    # tomllib takes time and memory in the square of a dotted key's length.
    most = limits.CONFIG_KEY_PARTS
    if text.count(".") >= most and re.search(rf"(?:{_KEY_PART}){{{most}}}", text):
        raise InputError(f"{path} has a dotted key of more than {most} parts. Shorten it.")
    text = with_lf(text)
    most = limits.CONFIG_KEY_DOTS
    if text.count(".") > most and re.sub(_STRING_OR_COMMENT, "", text).count(".") > most:
        raise InputError(f"{path} has more than {most:,} dots in its keys. Write fewer settings.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        advice = advice_near(text, int(line[1]) - 1) if line else ""
        if re.match("Invalid hex value|Unescaped '\\\\'", str(error)):
            advice = " Put text with backslashes in single quotes, or write a path with /."
        raise InputError(f"{path} is not valid TOML: {error}.{advice}") from None


def _config(path: str, table: Mapping[str, Any]) -> Config:
    version = table.get("version", FORMAT_VERSION)
    if type(version) is int and version > FORMAT_VERSION:
        raise InputError(
            f"{path} has version {version}, and this bicepvm reads up to {FORMAT_VERSION}. "
            "Upgrade bicepvm."
        )
    check_settings(path, table, _SETTINGS)
    return Config(
        path,
        allow_secret_references=table.get("allow-secret-references") is True,
        exclude=_patterns(path, table.get("exclude")),
        levels=read_levels(path, table.get("rules", {})),
        environments=read_environments(path, table.get("env", {})),
        catalog=_catalog(path, table.get("catalog")),
        wire=tuple(read_wire(path, table.get("wire", {}))),
    )


def _catalog(path: str, written: Mapping[str, Any] | None) -> Catalog:
    if not written:
        return BUILT_IN
    from bicepvm.project.user_catalog import read_catalog

    return read_catalog(path, written)


def _patterns(path: str, written: object) -> tuple[str, ...]:
    patterns = tuple(written) if isinstance(written, list) else ()
    if not all(isinstance(each, str) for each in patterns):
        raise InputError(f"In {path}, 'exclude' must be {_SETTINGS['exclude'].wording}.")
    if len(",".join(patterns)) > limits.CONFIG_EXCLUDE_CHARACTERS:
        raise InputError(
            f"In {path}, 'exclude' has more than {limits.CONFIG_EXCLUDE_CHARACTERS:,} characters. "
            "Name folders, or use *, in place of single files."
        )
    for each in patterns:
        if not is_valid_pattern(each):
            raise InputError(
                f"In {path}, 'exclude' has the invalid pattern {each!r}. Write it as in "
                ".gitignore, with / between folders."
            )
    return patterns
