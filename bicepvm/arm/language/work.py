"""What the evaluations for one request share: their budget, and what they must not show."""

import re
from typing import Any

from bicepvm.arm.ids import parse_address
from bicepvm.arm.language.expressions import Expression, parse_expression
from bicepvm.model.budget import Budget
from bicepvm.model.masking import SecretMasker
from bicepvm.model.values import Secret, Value, conceal

_CHARACTERS_PARSED_PER_STEP = 8


class NameMasker:
    """Masks secret resource names in what is reported. They must be opened to be used."""

    def __init__(self) -> None:
        self._names = SecretMasker()

    def opened(self, name: str | Secret) -> str:
        """Return the text of a name. If it is a secret, it is masked from now on."""
        if isinstance(name, str):
            return name
        text = str(name.reveal())
        address = parse_address(text) if text.startswith("/") else None
        self._names.add(re.split("[/']", address.name if address else text))
        return text

    def covered(self, name: str) -> Value:
        """A name that was opened, as a secret again."""
        return conceal(name) if name in self._names else name

    def text(self, text: str) -> str:
        return self._names.mask_segments(text)

    def json(self, data: Any) -> Any:
        """Mask each string, but no key: the keys are the API's own."""
        if not self._names:
            return data
        if isinstance(data, dict):
            return {key: self.json(item) for key, item in data.items()}
        if isinstance(data, list):
            return [self.json(item) for item in data]
        return self.text(data) if isinstance(data, str) else data


class Work:
    """`literals` are the texts in a template that end up in a secure parameter.

    `stand_in_warnings` has a message for each missing property that was read, once and in order.
    """

    def __init__(self, masker: NameMasker | None = None) -> None:
        self.budget = Budget()
        self.depth = 0
        self.masker = masker or NameMasker()
        self.literals: set[str] = set()
        self.stand_in_warnings: dict[str, None] = {}
        self._expressions: dict[str, Expression] = {}

    def expression(self, text: str) -> Expression:
        if text not in self._expressions:
            self.budget.spend(len(text) // _CHARACTERS_PARSED_PER_STEP)
            self._expressions[text] = parse_expression(text)
        return self._expressions[text]
