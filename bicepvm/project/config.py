"""A project's configuration: `bicepvm.toml`, or `[tool.bicepvm]` in `pyproject.toml`."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

from bicepvm import limits
from bicepvm.catalog.settings import BUILT_IN, Catalog
from bicepvm.diagnostics.diagnostic import InputError, TemplateError
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.project.config_keys import BUILD_KEYS, KEYS
from bicepvm.project.environments import Environment, read_environment, read_wire
from bicepvm.project.files import beside, file_identity, read_source
from bicepvm.project.ignore_patterns import is_valid_pattern
from bicepvm.project.policies import Policy, read_policy
from bicepvm.project.tables import ConfigError, check_keys
from bicepvm.project.user_catalog import read_catalog
from bicepvm.text import Source, advice_near, with_lf

FORMAT_VERSION = 1
OWN_FILE, SHARED_FILE = "bicepvm.toml", "pyproject.toml"
# The key that starts a line, or the one in a table's head.
_KEY = r"""(?m)^(?:[\w \t.\[-]++|"[^"\n]*+"|'[^'\n]*+')++(?=[=\]])"""
# A dot, and the bare or quoted name after it.
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""


class Config(NamedTuple):
    """A project's settings, from the file at `path`. Without a file they are the defaults.

    `rules` is the `[rules]` table as it is written. `show_info` is the caller's, not the file's.
    Nor are `hints`, the codes that are shown at level info even without that.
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
    hints: frozenset[str] = frozenset()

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
        self,
        validate: Callable[[Config], object] | None = None,
        *,
        show_info: bool = False,
        hints: frozenset[str] = frozenset(),
    ) -> None:
        self._validate = validate
        self._show_info, self._hints = show_info, hints
        self._by_folder: dict[str, Config] = {}

    def for_file(self, path: str) -> Config:
        return self.for_folder(os.path.dirname(os.path.abspath(path)))

    def for_folder(self, folder: str) -> Config:
        if folder not in self._by_folder:
            path, above = config_file_in(folder), os.path.dirname(folder)
            config = None if path is None else read_config(_read(path))
            if config is None:
                config = Config() if above == folder else self.for_folder(above)
            elif self._validate is not None:
                self._validate(config)
            self._by_folder[folder] = config._replace(show_info=self._show_info, hints=self._hints)
        return self._by_folder[folder]


def config_file_in(folder: str) -> str | None:
    """The file in this very folder that may have a configuration."""
    own, shared = os.path.join(folder, OWN_FILE), os.path.join(folder, SHARED_FILE)
    if os.path.isfile(own):
        return own
    return shared if os.path.isfile(shared) and _mentions_us(shared) else None


def nearest_config_file(path: str) -> str | None:
    """The nearest file above `path` that may have a configuration, even if it is broken."""
    for folder in PurePath(path).parents:
        if found := config_file_in(str(folder)):
            return found
    return None


def read_config(source: Source) -> Config | None:
    """None for a `pyproject.toml` without our table. Raises `InputError`."""
    table = _parse(source)
    ours = _our_table(table) if os.path.basename(source.path) == SHARED_FILE else table
    return None if ours is None else _extended(source, ours, ())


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
        raise ConfigError(f"{source.path} extends {path}, but there is no such file.", "extend")
    if file_identity(path) in map(file_identity, chain) or len(chain) > limits.FILE_NESTING:
        circle = " → ".join([*chain, path])
        raise ConfigError(f"These extend each other without end: {circle}.", "extend")
    try:
        base_source = _read(path)
        base_table = _parse(base_source)
        base = _extended(base_source, _our_table(base_table) or base_table, chain)
    except InputError as error:
        raise ConfigError(str(error), "extend") from None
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


def _read(path: str) -> Source:
    try:
        return Source(
            with_lf(read_source(path, limits.CONFIG_BYTES, "configuration file").text), path
        )
    except TemplateError as error:
        raise InputError(f"{path}: {error.diagnostics[0].message}") from None


def _parse(source: Source) -> dict[str, Any]:
    # Here, as it is slow to load and many projects have no configuration.
    import tomllib

    path, text = source.path, source.text
    # tomllib takes time and memory in the square of a dotted key's length.
    most = limits.CONFIG_KEY_PARTS
    if text.count(".") >= most and re.search(rf"(?:{_KEY_PART}){{{most}}}", text):
        raise InputError(f"{path} has a dotted key of more than {most} parts. Shorten it.")
    most = limits.CONFIG_KEY_DOTS
    if text.count(".") > most and sum(key.count(".") for key in re.findall(_KEY, text)) > most:
        raise InputError(f"The keys in {path} have more than {most:,} dots. Shorten them.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Before Python 3.14, only its text has the line.
        said = re.search(r"at line (\d+)", str(error))
        line = int(said[1]) - 1 if said else text.rstrip().count("\n")
        advice = advice_near(text, line) if said else ""
        if re.match("Invalid hex value|Unescaped '\\\\'", str(error)):
            advice = " Put text with backslashes in single quotes, or write a path with /."
        raise ConfigError(f"{path} is not valid TOML: {error}.{advice}", line=line) from None


def _config(source: Source, table: Mapping[str, Any]) -> Config:
    path = source.path
    version = table.get("version", FORMAT_VERSION)
    if type(version) is int and version > FORMAT_VERSION:
        raise ConfigError(
            f"{path} has version {version}, and this bicepvm reads up to {FORMAT_VERSION}. "
            "Upgrade bicepvm.",
            "version",
        )
    check_keys(path, table, KEYS)
    check_keys(f"[build] of {path}", table.get("build", {}), BUILD_KEYS, "build")
    patterns = tuple(table.get("exclude", ()))
    if sum(len(str(each)) for each in patterns) > limits.CONFIG_EXCLUDE_CHARACTERS:
        raise ConfigError(
            f"In {path}, 'exclude' has more than {limits.CONFIG_EXCLUDE_CHARACTERS:,} characters. "
            "Name folders, or use *, in place of single files.",
            "exclude",
        )
    for each in patterns:
        if not isinstance(each, str):
            raise ConfigError(f"In {path}, 'exclude' must be {KEYS['exclude'].wording}.", "exclude")
        if not is_valid_pattern(each):
            raise ConfigError(
                f"In {path}, 'exclude' has the invalid pattern {each!r}. Write it as in "
                ".gitignore, with / between folders.",
                "exclude",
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
