"""The work budget of one evaluation, and the ways an evaluation fails."""

import math
import sys
import time
from collections.abc import Collection

from bicepvm import limits
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.model.strings import rejoin_surrogates


class EvaluationError(Exception):
    """An operation has no result. The evaluator adds where; `reason` says why.

    A reason that quotes a value must be a `Phrase`, so that the value can be masked.
    """

    # What it takes to word and record the failure.
    steps = 50

    def __init__(self, reason: Phrase | str) -> None:
        super().__init__(reason)
        self.reason = reason if isinstance(reason, Phrase) else own_words(reason)


class TooLargeError(EvaluationError):
    """The result would be past a limit on size."""


class BudgetExhaustedError(Exception):
    """Ends the whole evaluation, not only the expression at hand."""


class Cancelled(BaseException):
    """Nobody wants the result any more. Not an `Exception`, which would be reported as a fault."""


class Cancellation:
    """A token with which another thread ends the evaluations whose budgets hold it."""

    def __init__(self) -> None:
        self.is_requested = False
        self._deadline = math.inf

    def request(self, grace_seconds: float = 0) -> None:
        self._deadline = time.monotonic() + grace_seconds
        self.is_requested = True

    def raise_if_due(self) -> None:
        if self.is_requested and time.monotonic() >= self._deadline:
            raise Cancelled


class Budget:
    """The steps that an evaluation may still take."""

    __slots__ = ("_cancellation", "left")

    def __init__(
        self, steps: int = limits.WORK_STEPS, cancellation: Cancellation | None = None
    ) -> None:
        self.left = steps
        self._cancellation = cancellation

    def spend(self, steps: int) -> None:
        if self._cancellation is not None:
            self._cancellation.raise_if_due()
        self.left -= steps
        if self.left < 0:
            raise BudgetExhaustedError

    def read(self, text: str) -> None:
        self.spend(len(text) // limits.CHARACTERS_PER_STEP)
        if not text.isascii():
            # What reads it may keep a copy, as `split` and `json` do.
            self.hold(text)

    def fold(self, keys: Collection[str]) -> None:
        """For comparing keys ignoring case, which beyond ASCII is a look-up for each character."""
        per_step = limits.CHARACTERS_PER_STEP if all(map(str.isascii, keys)) else 8
        self.spend(sum(map(len, keys)) // per_step)

    def reserve_text(self, length: int) -> None:
        """Call before building a string, so that one past the limit is never allocated."""
        if length > limits.STRING_BYTES:
            raise TooLargeError("The string would be longer than the limit of 4 MiB.")
        self.spend(length // limits.CHARACTERS_PER_STEP)

    def join(self, pieces: list[str], separator: str = "") -> str:
        self.reserve_text(sum(map(len, pieces)) + len(separator) * max(len(pieces) - 1, 0))
        text = separator.join(pieces)
        return text if text.isascii() else self.hold(within_string_limit(rejoin_surrogates(text)))

    def hold(self, text: str) -> str:
        """For a string beyond ASCII: one emoji makes each of its characters take four bytes."""
        self.spend((sys.getsizeof(text) - len(text)) // limits.CHARACTERS_PER_STEP)
        return text


def within_string_limit(text: str) -> str:
    """The limit counts UTF-8 bytes, of which a character takes up to four."""
    could_exceed = len(text) > limits.STRING_BYTES // 4
    if could_exceed and len(text.encode("utf-8", "surrogatepass")) > limits.STRING_BYTES:
        raise TooLargeError("The string would be longer than the limit of 4 MiB.")
    return text


def within_int_range(number: int) -> int:
    if not limits.INT_MIN <= number <= limits.INT_MAX:
        raise EvaluationError("The result does not fit in a 64-bit integer.")
    return number
