"""A template as it is put together: its symbols, its declarations and its warnings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bicepvm.binding.decorators import DECORATORS
from bicepvm.binding.references import FILE_FUNCTIONS, RESERVED_NAMES
from bicepvm.catalog.schema import VERSION, ResourceType
from bicepvm.functions import FUNCTIONS
from bicepvm.model.bicep_text import Data, Expression, bicep_text
from bicepvm.model.strings import quote
from bicepvm.syntax.formatter import format_text
from bicepvm.text import Source

_KEYWORDS = (
    *("true", "false", "null", "if", "for", "in", "existing"),
    *("param", "var", "resource", "output", "type", "metadata", "targetScope"),
)
_LONGEST_PART = 40


class TemplateBuilder:
    """Collects declarations and writes the template. `written` counts the new resources.

    `taken` are the symbols of a file that the declarations are to join.
    """

    def __init__(self, description: str, taken: Iterable[str] = ()) -> None:
        self.written = 0
        self._metadata = f"metadata description = {quote(description)}" if description else ""
        self._parameters: list[str] = []
        self._existing: list[str] = []
        self._resources: list[str] = []
        self._outputs: list[str] = []
        # Each once, in the order in which they arose.
        self.warnings: dict[str, None] = {}
        reserved = (*FUNCTIONS, *FILE_FUNCTIONS, *DECORATORS, *RESERVED_NAMES, *_KEYWORDS)
        self._taken = {each.lower() for each in (*reserved, *taken)}
        self._tries: Counter[str] = Counter()

    def warn(self, message: str) -> None:
        self.warnings[message] = None

    def symbol(self, *parts: str) -> str:
        """A new symbol in camel case, made of whatever in the parts a symbol can hold."""
        words = [w for part in parts for w in re.findall("[A-Za-z0-9]+", part[:_LONGEST_PART])]
        joined = "".join(each[0].upper() + each[1:] for each in words)
        if not joined[:1].isalpha():
            joined = f"Item{joined}"
        symbol = stem = re.sub("^[A-Z]+(?![a-z])|^[A-Z]", lambda start: start[0].lower(), joined)
        while symbol.lower() in self._taken:
            self._tries[stem.lower()] += 1
            symbol = f"{stem}{self._tries[stem.lower()] + 1}"
        self._taken.add(symbol.lower())
        return symbol

    def parameter(
        self,
        symbol: str,
        description: str,
        default: str | None,
        *,
        secure: bool = False,
        picker: str | None = None,
    ) -> Expression:
        """Declare a string parameter, and return a reference to it."""
        lines = [f"@description({quote(description)})"]
        if picker is not None:
            lines.append(f"@metadata({{ picker: {quote(picker)} }})")
        if secure:
            lines.append("@secure()")
        lines.append(f"param {symbol} string" + ("" if default is None else f" = {quote(default)}"))
        self._parameters.append("\n".join(lines))
        return Expression(symbol)

    def existing(self, symbol: str, resource_type: ResourceType, name: Data) -> None:
        self._existing.append(
            f"{_head(symbol, resource_type)} existing = {bicep_text({'name': name})}"
        )

    def existing_by_parameter(
        self, resource_type: ResourceType, about: str, name: str | None, picker: str | None = None
    ) -> str:
        """Declare an existing resource, and a parameter for its name. Returns its symbol."""
        symbol = self.symbol(resource_type.noun)
        parameter = self.parameter(self.symbol(symbol, "name"), about, name, picker=picker)
        self.existing(symbol, resource_type, parameter)
        return symbol

    def resource(
        self,
        symbol: str,
        resource_type: ResourceType,
        name: Data,
        properties: Data,
        *,
        parent: str | None = None,
        depends_on: Sequence[str] = (),
    ) -> None:
        body: dict[str, Data] = {"parent": Expression(parent)} if parent else {}
        body |= {"name": name, "properties": properties}
        if depends_on:
            body["dependsOn"] = [Expression(each) for each in depends_on]
        self.written += 1
        self._resources.append(f"{_head(symbol, resource_type)} = {bicep_text(body)}")

    def output_id(self, symbol: str) -> None:
        self._outputs.append(f"output {self.symbol(symbol, 'id')} string = {symbol}.id")

    def declarations(self) -> str:
        """The text, before it is formatted."""
        parts = [self._metadata, *self._parameters, *self._existing, *self._resources]
        return "\n\n".join(filter(None, [*parts, *self._outputs]))

    def text(self) -> str:
        text = self.declarations() + "\n"
        # The parser turns away a text that is past a template's limits.
        return format_text(Source(text), is_parameter_file=False) or text


def _head(symbol: str, resource_type: ResourceType) -> str:
    return f"resource {symbol} '{resource_type.name}@{VERSION}'"
