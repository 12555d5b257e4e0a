"""Hides plain parameter values that hold the text of a secure one."""

from collections.abc import Iterable, Iterator

from bicepvm import limits
from bicepvm.model.values import HIDDEN, Array, Object, Secret, Value, conceal, reveal_all

# A shorter secret would turn up by chance in plain values.
SHORTEST_TRACKED_SECRET = 4
_CHARACTERS_SEARCHED_PER_STEP = 256


def secret_texts(value: Value, *, inside: bool = False) -> Iterator[str]:
    if isinstance(value, str) and inside:
        yield value
    elif isinstance(value, Secret):
        yield from secret_texts(reveal_all(value), inside=True)
    elif isinstance(value, Array | Object) and (inside or value.marks & HIDDEN):
        for part in value.items if isinstance(value, Array) else value.entries.values():
            yield from secret_texts(part, inside=inside)


class SecretCopies:
    def __init__(self, values: Iterable[Value]) -> None:
        texts = (text for each in values for text in secret_texts(each))
        self._secrets = {each for each in texts if len(each) >= SHORTEST_TRACKED_SECRET}
        self._steps_left = limits.WORK_STEPS

    def concealed_in(self, value: Value) -> Value:
        if not self._secrets:
            return value
        if isinstance(value, str) and self._may_hold_secret(value):
            return conceal(value, secure=False)
        if isinstance(value, Array):
            return Array([self.concealed_in(each) for each in value.items])
        if isinstance(value, Object):
            entries = {key: self.concealed_in(item) for key, item in value.entries.items()}
            return Object(entries)
        return value

    def _may_hold_secret(self, text: str) -> bool:
        """What there is no time left to search is hidden unseen."""
        if len(text) < SHORTEST_TRACKED_SECRET:
            return False
        self._steps_left -= len(self._secrets) * (1 + len(text) // _CHARACTERS_SEARCHED_PER_STEP)
        return self._steps_left < 0 or any(each in text for each in self._secrets)
