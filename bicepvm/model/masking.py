"""Masks known secrets wherever their text turns up: in a message, in data or in another value."""

import re
from collections.abc import Iterable, Iterator

from bicepvm import limits
from bicepvm.model.plain import Plain
from bicepvm.model.values import (
    HIDDEN,
    HIDDEN_TEXT,
    Array,
    Object,
    Secret,
    Value,
    conceal,
    reveal_all,
)

# A shorter secret would turn up by chance in other text.
SHORTEST_TRACKED_SECRET = 4
_CHARACTERS_SEARCHED_PER_STEP = 256


def secret_texts(value: Value, *, is_secret: bool = False) -> Iterator[str]:
    """Yield each string that is a secret in the value. `is_secret`: the whole value is one."""
    if isinstance(value, str) and is_secret:
        yield value
    elif isinstance(value, Secret):
        yield from secret_texts(reveal_all(value), is_secret=True)
    elif isinstance(value, Array | Object) and (is_secret or value.marks & HIDDEN):
        parts = value.items if isinstance(value, Array) else value.entries.values()
        for part in parts:
            yield from secret_texts(part, is_secret=is_secret)


def secret_keys(value: Value, *, is_secret: bool = False) -> Iterator[str]:
    """Yield the keys of each secret object in the value."""
    if isinstance(value, Secret):
        yield from secret_keys(reveal_all(value), is_secret=True)
    elif isinstance(value, Array | Object) and (is_secret or value.marks & HIDDEN):
        if isinstance(value, Object) and is_secret:
            yield from value.entries
        for part in value.items if isinstance(value, Array) else value.entries.values():
            yield from secret_keys(part, is_secret=is_secret)


class SecretMasker:
    """The texts that are known to be secrets, and the ways to hide them."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        self._long: set[str] = set()
        self._short: set[str] = set()
        self._steps_left = limits.WORK_STEPS
        self.add(secrets)

    def add(self, secrets: Iterable[str]) -> None:
        for secret in secrets:
            if len(secret) >= SHORTEST_TRACKED_SECRET:
                self._long.add(secret)
            else:
                self._short.add(secret)

    def __contains__(self, text: str) -> bool:
        """Whether the whole text is a secret, however short."""
        return text in self._long or text in self._short

    def __bool__(self) -> bool:
        return bool(self._long or self._short)

    def mask(self, text: str) -> str:
        """Replace each secret that is too long to be in the text by chance."""
        for secret in _found_in(text, self._long):
            text = text.replace(secret, HIDDEN_TEXT)
        return text

    def mask_message(self, text: str) -> str:
        """As `mask`, and replace a short secret too where it is a word of its own."""
        text = self.mask(text)
        # Masking it inside other words would garble them, and give it away.
        for secret in _found_in(text, self._short):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN_TEXT, text)
        return text

    def mask_segments(self, text: str) -> str:
        """Replace only secrets that are a whole segment of a path, or a whole quotation."""
        if not self:
            return text
        return re.sub(r"[^/']+", lambda part: HIDDEN_TEXT if part[0] in self else part[0], text)

    def mask_data(self, data: Plain) -> Plain:
        """Apply `mask` to each key and string, and mask a number whose digits are a secret."""
        if isinstance(data, dict):
            return {self.mask(key): self.mask_data(item) for key, item in data.items()}
        if isinstance(data, list):
            return [self.mask_data(item) for item in data]
        if type(data) is int and str(data) in self._long:
            return HIDDEN_TEXT
        return self.mask(data) if isinstance(data, str) else data

    def conceal_copies(self, value: Value) -> Value:
        """Return the value with each string that holds a secret hidden, yet still usable."""
        if not self._long:
            return value
        if isinstance(value, str) and self.may_be_in(value):
            return conceal(value, secure=False)
        if isinstance(value, Array):
            return Array([self.conceal_copies(each) for each in value.items])
        if isinstance(value, Object):
            return Object({key: self.conceal_copies(item) for key, item in value.entries.items()})
        return value

    def may_be_in(self, text: str) -> bool:
        """Whether the text holds a secret. Once the budget for searching is spent, any text may."""
        if len(text) < SHORTEST_TRACKED_SECRET:
            return False
        self._steps_left -= len(self._long) * (1 + len(text) // _CHARACTERS_SEARCHED_PER_STEP)
        return self._steps_left < 0 or any(each in text for each in self._long)


def masker_of(values: Iterable[Value]) -> SecretMasker:
    """Return a masker that knows the secrets in these values."""
    return SecretMasker(text for each in values for text in secret_texts(each))


def _found_in(text: str, secrets: set[str]) -> list[str]:
    """Return the secrets in the text, longest first, as one may be a part of another."""
    # A copy, because another thread may add a secret meanwhile.
    return sorted((each for each in secrets.copy() if each in text), key=len, reverse=True)
