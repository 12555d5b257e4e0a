"""What `runPipeline` and `sendEvent` do in a test."""

from collections.abc import Iterator
from typing import Any

from bicepvm.analysis.rehearsal import Rehearsal
from bicepvm.catalog.resource_types import CHILD_PIPELINES, DEVICES, PIPELINES
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.model import types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.plain import from_plain, to_plain
from bicepvm.model.values import Array, Object, Unknown, Value, first_unknown, marks_of
from bicepvm.simulation.endings import CannotRunError, CannotTellError
from bicepvm.simulation.estate import Estate
from bicepvm.simulation.journey import send_event
from bicepvm.simulation.masking import masked
from bicepvm.simulation.results import Doubtful, RunResult, Status
from bicepvm.simulation.runs import run_event
from bicepvm.testing.results import Unreached


class Simulator:
    """`runs` has each result since the list was last emptied."""

    def __init__(self) -> None:
        self.runs: list[RunResult] = []
        self._tests: dict[int, tuple[Object, Rehearsal]] = {}
        self._reached: set[tuple[str, str, int]] = set()

    def add(self, test: Object, rehearsal: Rehearsal) -> None:
        """The value of a test's symbol stands for that rehearsal."""
        self._tests[id(test)] = test, rehearsal

    def simulate(self, start: str, test: Value, name: Value, event: Value, stubs: Value) -> Value:
        given = Array([name, event, stubs])
        if marks_of(given) or isinstance(test, Unknown):
            return first_unknown(given) or Unknown(types.OBJECT, "its test has no result")
        if id(test) not in self._tests:
            raise EvaluationError("The first argument must be a test's symbol.")
        data: Any = to_plain(given)
        if not all(isinstance(each, dict) for each in data[2].values()):
            raise EvaluationError("A stub is an object with the fields that its step would set.")
        rehearsal = self._tests[id(test)][1]
        estate = Estate(rehearsal, data[2])
        try:
            if start == "device":
                result = send_event(estate, estate.require(DEVICES, data[0]), data[1])
            else:
                result = run_event(estate.pipeline(estate.require(PIPELINES, data[0])), data[1])
        except InputError as error:
            raise EvaluationError(Phrase("{problem}", problem=str(error))) from None
        path = rehearsal.template.source.path
        ran = (each for each in result.steps if each.outcome != "skipped")
        self._reached.update((path, each.pipeline, each.position) for each in ran)
        self.runs.append(masked(result, estate.masker))
        return _value_of(self.runs[-1])

    def unreached(self) -> list[Unreached]:
        found = {each for _, rehearsal in self._tests.values() for each in _processors(rehearsal)}
        return sorted(each for each in found if each[:3] not in self._reached)


def _processors(rehearsal: Rehearsal) -> Iterator[Unreached]:
    estate = Estate(rehearsal, {})
    for pipeline in map(estate.pipeline, estate.all(PIPELINES, CHILD_PIPELINES)):
        try:
            listed = pipeline.listed()
        except (CannotRunError, CannotTellError):
            continue
        yield from (Unreached(rehearsal.template.source.path, pipeline.name, *e) for e in listed)


def _value_of(result: RunResult) -> Value:
    """Nothing is known of an event that did not come to its end, not even what it lacks."""
    unknown = Unknown(types.ANY, str(result.reason))
    if result.status is Status.UNKNOWN:
        return unknown
    if result.status is Status.FAILED:
        ending: dict[str, Value] = {"status": result.status.value, "reason": result.reason}
        return Object(ending | dict.fromkeys(("event", "steps", "deliveries"), unknown))
    return _with_doubts(result.to_json())


def _with_doubts(data: Any) -> Value:
    if isinstance(data, dict):
        return Object({key: _with_doubts(each) for key, each in data.items()})
    if isinstance(data, list):
        return Array(list(map(_with_doubts, data)))
    return Unknown(types.ANY, data.reason) if isinstance(data, Doubtful) else from_plain(data)
