"""Dissect patterns: literal text with `%{key}` where a value stands."""

import re
from typing import NamedTuple

from bicepvm.embedded.languages.grok import standard_patterns
from bicepvm.embedded.languages.problem import LanguageError, Problem


class Key(NamedTuple):
    """A key, and the text that follows it. `is_padded`: that text may repeat."""

    modifier: str
    name: str
    is_padded: bool
    delimiter: str


def parse_dissect(text: str) -> tuple[str, list[Key]]:
    """The text before the first key, and the keys. Raises `LanguageError`."""
    starts = [each.start() for each in re.finditer(r"%\{", text)]
    if not starts:
        raise LanguageError("This pattern has no key. Write each as %{name}.", 0, len(text))
    keys = []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        found = re.compile(r"%\{([+?*&]?)([^{}]*?)(->)?\}").match(text, start, end)
        if found is None:
            raise LanguageError("This key is never closed with }.", start, start + 2)
        if found.end() == end < len(text):
            message = "Nothing stands between this key and the next, so they cannot be told apart."
            raise LanguageError(message, start, end)
        kind, colon, rest = found[2].partition(":")
        if colon and kind in standard_patterns():
            message = "This is grok's syntax. A dissect key has only the field's name."
            raise LanguageError(message, *found.span(2), rest.partition(":")[0])
        keys.append(Key(found[1], found[2], bool(found[3]), text[found.end() : end]))
    return text[: starts[0]], keys


def dissect_problems(text: str) -> list[Problem]:
    try:
        parse_dissect(text)
    except LanguageError as error:
        return [error.problem]
    return []
