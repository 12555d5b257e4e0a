"""A mistake in a string."""

from typing import NamedTuple


class Problem(NamedTuple):
    """What is wrong from `start` to `end`, in words that quote none of the string.

    `replacement` is what to write there instead. `unless_declared` is the name of a grok pattern:
    if the template declares it, there is no mistake.
    """

    message: str
    start: int
    end: int
    replacement: str = ""
    unless_declared: str = ""


class LanguageError(Exception):
    """A string cannot be parsed."""

    def __init__(self, message: str, start: int, end: int, replacement: str = "") -> None:
        super().__init__(message)
        self.problem = Problem(message, start, end, replacement)
