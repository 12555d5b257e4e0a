"""A project's configuration: `bicepvm.toml`, or `[tool.bicepvm]` in `pyproject.toml`."""

import os
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from bicepvm import limits
from bicepvm.catalog.settings import BUILT_IN, Catalog
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.project.environments import Environment, read_environment, read_wire
from bicepvm.project.files import beside, file_identity, read_source
from bicepvm.project.ignore_patterns import is_valid_pattern
from bicepvm.project.policies import Policy, read_policy
from bicepvm.project.tables import KeyType, check_keys
from bicepvm.project.user_catalog import read_catalog
from bicepvm.text import Source, advice_near, with_lf

FORMAT_VERSION = 1
# A dot, and the bare or quoted name after it.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_KEYS = {
    "version": KeyType(int, "a whole number"),
    "allow-secret-references": KeyType(bool, "true or false"),
    "exclude": KeyType(list, 'a list of patterns, such as ["azure/"]'),
    "rules": KeyType(dict, "a table, headed [rules]"),
    "env": KeyType(dict, "tables, each headed [env.NAME]"),
    "catalog": KeyType(dict, "tables, such as [catalog.devices.syslog]"),
    "wire": KeyType(dict, "a table, headed [wire]"),
    "build": KeyType(dict, "a table, headed [build]"),
    "policy": KeyType(dict, "tables, each headed [policy.NAME]"),
    "extend": KeyType(str, "the path of another configuration file"),
}
_BUILD_KEYS = {"enabled": KeyType(bool, "true or false")}


class Config(NamedTuple):
    """A project's settings, from the file at `path`. Without a file they are the defaults.

    `rules` is the `[rules]` table as it is written. `show_info` is the caller's, not the file's.
    `builds`: its templates may use modules, functions, imports, spread and loaded files.
    `extended` are the paths of the files that it takes policies and levels from.
    """

    path: str | None = None
    allow_secret_references: bool = False
    exclude: tuple[str, ...] = ()
    environments: tuple[Environment, ...] = ()
    wire: tuple[tuple[str, str], ...] = ()
    catalog: Catalog = BUILT_IN
    rules: tuple[tuple[str, object], ...] = ()
    show_info: bool = False
    builds: bool = False
    policies: tuple[Policy, ...] = ()
    extended: tuple[str, ...] = ()

    def without_policies(self) -> "Config":
        names = {each.name for each in self.policies}
        return self._replace(policies=(), rules=tuple(e for e in self.rules if e[0] not in names))

    def environment(self, name: str) -> Environment:
        """The `[env.NAME]` of that name. Raises `InputError` if there is none."""
        known = {each.name: each for each in self.environments}
        if name in known:
            return known[name]
        if self.path is None:
            raise InputError(
                f"There is no environment '{name}', as no bicepvm.toml was found. Write one with "
                f"an [env.{name}] table."
            )
        others = f" It has {', '.join(known)}." if known else f" Add an [env.{name}] table."
        hint = did_you_mean(close_matches(name, known)) or others
        raise InputError(f"{self.path} has no environment '{name}'.{hint}")


class ConfigFinder:
    """Finds the nearest configuration, and reads each once. Raises `InputError` for a bad one.

    `validate` checks what this package cannot: that `[rules]` names codes that exist. Whoever
    checks a template passes it, through `check.codes.config_finder`.
    """

    def __init__(
        self, validate: Callable[[Config], object] | None = None, *, show_info: bool = False
    ) -> None:
        self._validate = validate
        self._show_info = show_info
        self._by_folder: dict[str, Config] = {}

    def for_file(self, path: str) -> Config:
        return self.for_folder(os.path.dirname(os.path.abspath(path)))

    def for_folder(self, folder: str) -> Config:
        if folder not in self._by_folder:
            config, above = _read_folder(folder), os.path.dirname(folder)
            if config is None:
                config = Config() if above == folder else self.for_folder(above)
            elif self._validate is not None:
                self._validate(config)
            self._by_folder[folder] = config._replace(show_info=self._show_info)
        return self._by_folder[folder]


def _read_folder(folder: str) -> Config | None:
    """The configuration in this very folder, or None."""
    own, shared = os.path.join(folder, "bicepvm.toml"), os.path.join(folder, "pyproject.toml")
    if os.path.isfile(own):
        return _extended(*_read_toml(own), ())
    if os.path.isfile(shared) and _mentions_us(shared):
        source, table = _read_toml(shared)
        if (ours := _our_table(table)) is not None:
            return _extended(source, ours, ())
    return None


def _our_table(pyproject: Mapping[str, Any]) -> Mapping[str, Any] | None:
    tools = pyproject.get("tool")
    ours = tools.get("bicepvm") if isinstance(tools, dict) else None
    return ours if isinstance(ours, dict) else None


def _extended(source: Source, table: Mapping[str, Any], below: tuple[str, ...]) -> Config:
    """With the policies and levels of the file that it extends. `below` extend this one."""
    config = _config(source, table)
    if "extend" not in table:
        return config
    path, chain = beside(source.path, table["extend"]), (*below, source.path)
    if not os.path.isfile(path):
        raise InputError(f"{source.path} extends {path}, but there is no such file.")
    if file_identity(path) in map(file_identity, chain) or len(chain) > limits.FILE_NESTING:
        raise InputError(f"These extend each other without end: {' → '.join([*chain, path])}.")
    base_source, base_table = _read_toml(path)
    base = _extended(base_source, _our_table(base_table) or base_table, chain)
    policies = {each.name: each for each in (*base.policies, *config.policies)}
    return config._replace(
        rules=tuple(dict((*base.rules, *config.rules)).items()),
        policies=tuple(policies.values()),
        extended=(path, *base.extended),
    )


def _mentions_us(pyproject: str) -> bool:
    """Whether the file may have our table. If not, its mistakes are no concern of ours."""
    try:
        return "tool.bicepvm" in read_source(pyproject, what="configuration file").text
    except TemplateError:
        return False


def _read_toml(path: str) -> tuple[Source, dict[str, Any]]:
    # Here, as it is slow to load and many projects have no configuration.
    import tomllib

    try:
        text = with_lf(read_source(path, limits.CONFIG_BYTES, "configuration file").text)
    except TemplateError as error:
        raise InputError(f"{path}: {error.diagnostics[0].message}") from None
    # tomllib takes time and memory in the square of a dotted key's length.
    most = limits.CONFIG_KEY_PARTS
    if text.count(".") >= most and re.search(rf"(?:{_KEY_PART}){{{most}}}", text):
        raise InputError(f"{path} has a dotted key of more than {most} parts. Shorten it.")
    try:
        return Source(text, path), tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        advice = advice_near(text, int(line[1]) - 1) if line else ""
        if re.match("Invalid hex value|Unescaped '\\\\'", str(error)):
            advice = " Put text with backslashes in single quotes, or write a path with /."
        raise InputError(f"{path} is not valid TOML: {error}.{advice}") from None


def _config(source: Source, table: Mapping[str, Any]) -> Config:
    path = source.path
    version = table.get("version", FORMAT_VERSION)
    if type(version) is int and version > FORMAT_VERSION:
        raise InputError(
            f"{path} has version {version}, and this bicepvm reads up to {FORMAT_VERSION}. "
            "Upgrade bicepvm."
        )
    check_keys(path, table, _KEYS)
    check_keys(f"[build] of {path}", table.get("build", {}), _BUILD_KEYS)
    patterns = tuple(table.get("exclude", ()))
    if sum(len(str(each)) for each in patterns) > limits.CONFIG_EXCLUDE_CHARACTERS:
        raise InputError(
            f"In {path}, 'exclude' has more than {limits.CONFIG_EXCLUDE_CHARACTERS:,} characters. "
            "Name folders, or use *, in place of single files."
        )
    for each in patterns:
        if not isinstance(each, str):
            raise InputError(f"In {path}, 'exclude' must be {_KEYS['exclude'].wording}.")
        if not is_valid_pattern(each):
            raise InputError(
                f"In {path}, 'exclude' has the invalid pattern {each!r}. Write it as in "
                ".gitignore, with / between folders."
            )
    return Config(
        path,
        allow_secret_references=table.get("allow-secret-references") is True,
        exclude=patterns,
        rules=tuple(table.get("rules", {}).items()),
        environments=tuple(read_environment(path, *each) for each in table.get("env", {}).items()),
        catalog=read_catalog(path, table["catalog"]) if table.get("catalog") else BUILT_IN,
        wire=tuple(read_wire(path, table.get("wire", {}))),
        builds=table.get("build", {}).get("enabled") is True,
        policies=tuple(read_policy(source, *each) for each in table.get("policy", {}).items()),
    )
