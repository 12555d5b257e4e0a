"""Matches regular expressions as Go would, within the time that an event has."""

import time
from collections.abc import Iterator
from functools import lru_cache

import regex

from bicepvm import limits
from bicepvm.embedded.languages.checks import LONGEST_STRING
from bicepvm.embedded.languages.problem import LanguageError
from bicepvm.embedded.languages.regexes import Pattern, parse_regex
from bicepvm.simulation.endings import CannotTellError, StepError
from bicepvm.simulation.state import Trace

Match = regex.Match[str]


class Matcher:
    def __init__(self, pattern: Pattern) -> None:
        if pattern.doubt:
            raise CannotTellError(
                f"the pattern has {pattern.doubt}, which Go lacks, and the docs disagree on "
                "whether the engine is Go's"
            )
        self.pattern = pattern
        try:
            self._compiled = regex.compile(pattern.source, regex.V0, cache_pattern=False)
        except (regex.error, RecursionError):
            raise CannotTellError("the pattern has a form that is not simulated") from None

    def search(self, text: str, trace: Trace, start: int = 0) -> Match | None:
        try:
            seconds = max(trace.deadline - time.monotonic(), 0)
            return self._compiled.search(text, start, timeout=seconds)
        except (TimeoutError, MemoryError):
            raise CannotTellError(
                f"the patterns take more than {limits.EVENT_SECONDS} seconds on this event"
            ) from None

    def all(self, text: str, trace: Trace) -> Iterator[Match]:
        """Unlike Python, Go passes over an empty match right after another match."""
        start, last_end = 0, -1
        while start <= len(text) and (found := self.search(text, trace, start)):
            if found.end() > last_end:
                yield found
            last_end = found.end()
            start = last_end + (found.start() == last_end)


@lru_cache(maxsize=128)
def matcher_of(text: str) -> Matcher:
    if len(text) > LONGEST_STRING:
        raise CannotTellError("the pattern is too long to be simulated")
    try:
        return Matcher(parse_regex(text))
    except LanguageError as error:
        raise StepError(f"its pattern is not valid. {error}") from None
