"""Turns nodes into a template's data, with a parameter for each secret."""

import math
import re
from contextlib import suppress

from bicepvm import limits
from bicepvm.catalog import settings
from bicepvm.catalog.settings import Setting
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.model.paths import Path, path_text
from bicepvm.model.strings import upper
from bicepvm.scaffold.yaml_import.nodes import Node
from bicepvm.scaffold.yaml_import.secrets import Secrets

SWITCHES = {
    **dict.fromkeys(("true", "yes", "on", "y"), True),
    **dict.fromkeys(("false", "no", "off", "n"), False),
}
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?")
_STANDARD_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = ("str", "int", "float", "bool", "null", "map", "seq", "timestamp")
_LONGEST_NUMBER = 40


class Values:
    """Converts nodes, and records parameters and warnings in the template."""

    def __init__(self, builder: TemplateBuilder) -> None:
        self.builder = builder
        self.secrets = Secrets()

    def warn(self, node: Node, message: str) -> None:
        self.builder.warn(f"{node.place}: {self.secrets.masked(message)}")

    def secret(self, node: Node, symbol: str, path: Path) -> Expression:
        """Declare a secure parameter in place of the node."""
        steps = [step for step in path if not self.secrets.show_in(str(step))]
        name = self.builder.symbol(symbol, *map(str, steps[-3:]))
        about = f"The secret in {path_text(tuple(steps))} of {symbol}."
        self.warn(node, f"This value is left out as a secret. Supply it as '{name}'.")
        return self.builder.parameter(name, about, None, secure=True)

    def text(self, node: Node, symbol: str, key: str) -> Data:
        if node.text is None:
            raise node.refusal(f"'{key}' must be text, not a list or a mapping.")
        return self.secret(node, symbol, (key,)) if self.secrets.hides(node) else node.text

    def settings(self, node: Node, known: Setting, symbol: str) -> Data:
        """The data of an entry's `properties`."""
        if node.entries is None:
            raise node.refusal("'properties' must be a mapping of settings.")
        return self.data(node, known, symbol)

    def data(self, node: Node, setting: Setting, symbol: str, path: Path = ()) -> Data:
        if node.tag and node.tag.removeprefix(_STANDARD_TAG) not in _PLAIN_TAGS:
            self.warn(node, "The YAML tag is left out, and its value is taken as it stands.")
        if node.items is not None:
            return [self.data(n, setting, symbol, (*path, i)) for i, n in enumerate(node.items)]
        if node.entries is None:
            if self.secrets.hides(node):
                return self.secret(node, symbol, path)
            return None if node.is_null else self._scalar(node, setting.kinds.split("|"))
        entries: dict[str, Data] = {}
        seen: set[str] = set()
        for key, value in node.entries.items():
            if upper(key) in seen:
                self.warn(
                    value,
                    "This key is left out: it differs from an earlier one only in case, "
                    "and a template's keys ignore case.",
                )
            else:
                seen.add(upper(key))
                entries[key] = self.data(value, settings.member(setting, key), symbol, (*path, key))
        return entries

    def _scalar(self, node: Node, kinds: list[str]) -> Data:
        """A scalar's value. The `kinds` that its setting takes decide where YAML is ambiguous."""
        text = node.text or ""
        tag = (node.tag or "").removeprefix(_STANDARD_TAG)
        is_quoted = node.style and tag not in ("int", "float", "bool")
        if is_quoted or tag == "str" or kinds == ["string"]:
            return text
        if text.lower() in ("true", "false") or ("bool" in kinds and text.lower() in SWITCHES):
            return SWITCHES[text.lower()]
        number: int | float | None = None
        if len(text) <= _LONGEST_NUMBER and text.isascii():
            if _DECIMAL.fullmatch(text):
                # In any other setting, 1.10 may be a version.
                if "number" in kinds or repr(float(text)) == text:
                    number = float(text)
            elif "number" in kinds or _INTEGER.fullmatch(text):
                with suppress(ValueError):
                    number = int(text, 0)
        if isinstance(number, float) and math.isfinite(number):
            return number
        if isinstance(number, int) and limits.INT_MIN <= number <= limits.INT_MAX:
            return number
        if number is not None or _DECIMAL.fullmatch(text) or text.lstrip("+-").isdecimal():
            self.warn(node, "This number is kept as text, as a template would not hold it exactly.")
        return text
