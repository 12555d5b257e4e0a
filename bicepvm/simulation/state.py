"""An event on its way, with the record of its steps and what it may still cost."""

import time
from functools import lru_cache
from typing import Any, Final

from bicepvm import limits
from bicepvm.simulation.endings import (
    CannotRunError,
    CannotTellError,
    MissingFieldError,
    StepError,
)
from bicepvm.simulation.results import Doubtful, Event, Step

MISSING: Final[Any] = object()
_INGEST = "_ingest"


@lru_cache(maxsize=4096)
def parts_of(path: str) -> tuple[str, ...]:
    if path.count(".") >= limits.EVENT_DEPTH:
        raise CannotRunError(f"a field's path has more than {limits.EVENT_DEPTH} parts")
    return tuple(path.split("."))


class Trace:
    """The steps of one event, on all its routes, and the work and time that are left for it."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.deadline = time.monotonic() + limits.EVENT_SECONDS
        self._characters_left = limits.EVENT_WORK

    def add(self, step: Step) -> Step:
        if len(self.steps) >= limits.EVENT_STEPS:
            raise CannotRunError(f"the event takes more than {limits.EVENT_STEPS:,} steps")
        self.steps.append(step)
        return step

    def spend(self, characters: int) -> None:
        self._characters_left -= characters + 16
        if self._characters_left < 0:
            limit = limits.EVENT_WORK // limits.MIB
            raise CannotRunError(f"the steps write more than {limit} MiB for this event")

    def copy(self, value: Any, depth: int = 0) -> Any:
        self.spend(len(value) if isinstance(value, str) else 0)
        if not isinstance(value, (dict, list)):
            return value
        if depth > limits.EVENT_DEPTH:
            raise CannotRunError(f"the event nests more than {limits.EVENT_DEPTH} levels deep")
        if isinstance(value, list):
            return [self.copy(each, depth + 1) for each in value]
        return {key: self.copy(each, depth + 1) for key, each in value.items()}


class State:
    """One copy of an event. Processors read and write it only through this.

    `unsure` has the fields that the product may have set though we have not, each with the reason.
    `device` is what a condition reads as `device`, unless the event has such a field.
    """

    def __init__(self, event: Event, trace: Trace) -> None:
        self.event: Event = trace.copy(event)
        self.trace = trace
        self.step = Step("", "", 0)
        self.ingest: dict[str, Any] = {}
        self.unsure: dict[str, str] = {}
        self.device: dict[str, Any] | None = None
        # Why it is not known whether a further step runs.
        self.may_have_stopped = ""
        # What last ended a step early, and the innermost step that it ended.
        self.ending: Exception | None = None
        self.culprit = self.step
        self.is_recovered = self.is_final = False
        self.last_group = ""
        self.staged: dict[str, Event] = {}
        # Each target that a `reroute` has sent to, what it sent, and whether that was a clone.
        self.rerouted: list[tuple[str, Event, bool]] = []

    def fork(self, event: Event | None = None) -> "State":
        """Another copy, for one route or target, of this event or of one that was rerouted."""
        other = State(self.event if event is None else event, self.trace)
        other.unsure, other.device = dict(self.unsure), self.device
        other.is_final = self.is_final
        return other

    def _start(self, path: str) -> tuple[Any, tuple[str, ...]]:
        parts = parts_of(path)
        if parts[0] != _INGEST or len(parts) == 1:
            return self.event, parts
        return self.ingest, parts[1:]

    def get(self, path: str) -> Any:
        """A field's value, or `MISSING`."""
        value, parts = self._start(path)
        for part in parts:
            if isinstance(value, list) and part.isdecimal():
                raise CannotTellError(f"the docs do not say whether {path} can index a list")
            if not isinstance(value, dict) or part not in value:
                self.confirm_missing(path)
                return MISSING
            value = value[part]
        return value

    def confirm_missing(self, path: str) -> None:
        """Raise `CannotTellError` if the product may find a field where we find none."""
        if "." in path and path in self.event:
            raise CannotTellError(f"the docs do not say whether {path} finds a key with dots in it")
        if path.startswith(f"{_INGEST}."):
            if parts_of(path)[1] not in self.ingest:
                raise CannotTellError(f"{path} is not simulated")
            return
        for field, reason in self.unsure.items():
            if f"{path}.".startswith(f"{field}."):
                raise CannotTellError(f"{path} may or may not be set: {reason}")

    def need(self, path: str) -> Any:
        value = self.get(path)
        if value is MISSING or value is None:
            raise MissingFieldError(path)
        return value

    def text(self, path: str) -> str:
        return as_text(self.need(path), path)

    def put(self, path: str, value: Any, *, is_key: bool = False) -> None:
        """`is_key`: the path is one key of the event, whatever dots it has."""
        holder, parts = (self.event, (path,)) if is_key else self._start(path)
        for part in parts[:-1]:
            if holder.get(part) is None:
                holder[part] = {}
            holder = holder[part]
            if not isinstance(holder, dict):
                raise CannotTellError(f"the docs do not say how {path} is set inside another value")
        change = "changed" if parts[-1] in holder else "added"
        if change == "changed" and is_same(holder[parts[-1]], value):
            return
        if isinstance(value, str):
            self.trace.spend(len(value))
            holder[parts[-1]] = value
            if isinstance(value, Doubtful):
                self.note(value.reason)
        else:
            holder[parts[-1]], value = self.trace.copy(value, len(parts)), self.trace.copy(value)
        self.step.changes.append({"field": path, "change": change, "value": value})

    def remove(self, path: str) -> None:
        if self.get(path) is MISSING:
            raise MissingFieldError(path)
        holder, parts = self._start(path)
        for part in parts[:-1]:
            holder = holder[part]
        self.remove_key(holder, parts[-1], path)

    def remove_key(self, holder: dict[str, Any], key: str, path: str) -> None:
        del holder[key]
        self.unsure.pop(path, None)
        self.step.changes.append({"field": path, "change": "removed"})

    def note(self, text: str) -> None:
        if text not in self.step.note:
            self.step.note = f"{self.step.note}; {text}" if self.step.note else text


def as_text(value: Any, path: str) -> str:
    if isinstance(value, Doubtful):
        raise CannotTellError(f"{path} is not certain: {value.reason}")
    if not isinstance(value, str):
        raise StepError(f"{path} is not text")
    return value


def is_same(one: Any, other: Any) -> bool:
    """As `==`, but true is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(e, other[k]) for k, e in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    if type(one) is type(other):
        return bool(one == other)
    return {type(one), type(other)} == {int, float} and one == other
