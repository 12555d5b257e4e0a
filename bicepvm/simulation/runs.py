"""Runs one event through one pipeline, and says what became of it."""

from typing import NamedTuple

from bicepvm.simulation.endings import (
    CannotRunError,
    CannotTellError,
    Dropped,
    Finished,
    LeftBlock,
    StepError,
)
from bicepvm.simulation.engine import Pipeline
from bicepvm.simulation.results import Delivery, Event, RunResult, Status, Step
from bicepvm.simulation.state import State, Trace

ENDINGS = (CannotRunError, CannotTellError, Dropped, StepError, RecursionError)


class Outcome(NamedTuple):
    status: Status
    reason: str | None = None
    has_failure: bool = False


def run_whole(pipeline: Pipeline, state: State) -> None:
    """Run a pipeline that no other has called. Raises one of `ENDINGS`."""
    try:
        pipeline.run(state)
    except LeftBlock:
        pass
    except Finished:
        state.is_final = True
    state.may_have_stopped = ""
    state.rerouted += [(target, event, False) for target, event in state.staged.items()]
    state.staged.clear()


def outcome_of(ending: Exception, state: State) -> Outcome:
    step = state.culprit if state.ending is ending else state.step
    # Its traceback leads back to the state, which only the collector could then free.
    ending.__traceback__ = None
    where = f"{_named(step)}: " if step.processor else ""
    if isinstance(ending, Dropped):
        return Outcome(Status.DROPPED, f"{_named(step)} drops the event")
    if isinstance(ending, StepError):
        reason = f"{where}{str(ending).rstrip('.')}. Nothing handles that, so the event is dropped"
        return Outcome(Status.DROPPED, reason, has_failure=True)
    if isinstance(ending, RecursionError):
        return Outcome(Status.FAILED, f"{where}a value or a condition nests too deep")
    status = Status.UNKNOWN if isinstance(ending, CannotTellError) else Status.FAILED
    return Outcome(status, f"{where}{ending}")


def _named(step: Step) -> str:
    if not step.position:
        return f"{step.processor} '{step.name}'"
    return f"{step.processor} (step {step.position} of {step.pipeline})"


def refused(reason: object) -> RunResult:
    """The result for input that is no event."""
    return RunResult(Status.FAILED, None, str(reason), [], [])


def run_event(pipeline: Pipeline, event: Event) -> RunResult:
    try:
        state = State(event, Trace())
    except CannotRunError as error:
        return refused(error)
    try:
        run_whole(pipeline, state)
        outcome = Outcome(Status.KEPT)
    except ENDINGS as ending:
        outcome = outcome_of(ending, state)
    sent = [Delivery(None, target, each) for target, each, _ in state.rerouted]
    status, reason, has_failure = outcome
    return RunResult(status, state.event, reason, state.trace.steps, sent, has_failure)
