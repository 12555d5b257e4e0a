"""What the evaluations for one request share: their budget, and what they must not show."""

import re
from typing import Any

from bicepvm.arm.ids import parse_address
from bicepvm.arm.language.expressions import Expression, parse_expression
from bicepvm.model.budget import Budget
from bicepvm.model.values import HIDDEN_TEXT, Secret, Value, conceal

_CHARACTERS_PARSED_PER_STEP = 8


class Veil:
    """A secret that names a resource has to be opened. This hides it again in what is reported."""

    def __init__(self) -> None:
        self._names: set[str] = set()

    def opened(self, name: str | Secret) -> str:
        if isinstance(name, str):
            return name
        text = str(name.reveal())
        address = parse_address(text) if text.startswith("/") else None
        self._names.update(re.split("[/']", address.name if address else text))
        return text

    def covered(self, name: str) -> Value:
        """A name that was opened, as a secret again."""
        return conceal(name) if name in self._names else name

    def text(self, text: str) -> str:
        """Whole segments and quotations only, as a short name is part of many words."""
        if not self._names:
            return text
        return re.sub(r"[^/']+", lambda m: HIDDEN_TEXT if m[0] in self._names else m[0], text)

    def json(self, data: Any) -> Any:
        if not self._names:
            return data
        if isinstance(data, dict):
            return {key: self.json(item) for key, item in data.items()}
        if isinstance(data, list):
            return [self.json(item) for item in data]
        return self.text(data) if isinstance(data, str) else data


class Work:
    """`literals` are the texts in a template that end up in a secure parameter."""

    def __init__(self, veil: Veil | None = None) -> None:
        self.budget = Budget()
        self.depth = 0
        self.veil = veil or Veil()
        self.literals: set[str] = set()
        self._expressions: dict[str, Expression] = {}

    def expression(self, text: str) -> Expression:
        if text not in self._expressions:
            self.budget.spend(len(text) // _CHARACTERS_PARSED_PER_STEP)
            self._expressions[text] = parse_expression(text)
        return self._expressions[text]
