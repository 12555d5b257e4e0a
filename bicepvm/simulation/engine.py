"""Runs a pipeline's steps, with their conditions, handlers and stubs."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from bicepvm import limits
from bicepvm.embedded.yaml_values import parse_yaml
from bicepvm.model.budget import EvaluationError
from bicepvm.simulation.conditions import holds
from bicepvm.simulation.endings import (
    CannotRunError,
    CannotTellError,
    Dropped,
    Finished,
    LeftBlock,
    MissingFieldError,
    StepError,
)
from bicepvm.simulation.processors.flow import run_scope
from bicepvm.simulation.registry import PROCESSORS, Action
from bicepvm.simulation.results import Doubtful, Step
from bicepvm.simulation.settings import Settings
from bicepvm.simulation.state import State

# The fields that a step would set, by the step's tag or its processor's name.
Stubs = Mapping[str, Mapping[str, Any]]
_LEAVING = ("final", "return", "continue")


class Surroundings(NamedTuple):
    """`find` gives the pipeline that one of that name calls by a name, if it is known."""

    find: Callable[["Pipeline", str], "Pipeline | None"]
    patterns: Mapping[str, str]
    stubs: Stubs


class Pipeline:
    """One pipeline's text, which is read when it first runs. Without a text, that is not known."""

    def __init__(self, name: str, text: str | None, around: Surroundings) -> None:
        self.name, self.text, self.around = name, text, around
        self.patterns = around.patterns
        # Each processor's name, in the order of the text, by the identity of its settings.
        self.processors: dict[int, tuple[int, str]] = {}

    @cached_property
    def _root(self) -> "_Processor":
        if self.text is None:
            raise CannotTellError(f"the text of the pipeline {self.name} is not known here")
        try:
            # Kept, as the identities in `processors` are those of its parts.
            self._data = parse_yaml(self.text, lambda node: node)
        except EvaluationError as error:
            raise CannotRunError(f"the pipeline {self.name} is not valid YAML. {error}") from None
        if not isinstance(self._data, dict) or "processors" not in self._data:
            raise CannotRunError(f"the pipeline {self.name} has no list under 'processors:'")
        self._number(self._data)
        return _Processor(self, "", self._data, 0)

    def listed(self) -> list[tuple[int, str]]:
        """Each processor's position and name. Raises as `run` does if there is no text to read."""
        return list(self.processors.values()) if self._root else []

    def _number(self, settings: Any) -> None:
        """Give each processor its position, in the order in which they are written."""
        if not isinstance(settings, dict):
            return
        for key, value in settings.items():
            if key not in ("processors", "processor", "on_failure", "on_success"):
                continue
            for item in _items(value):
                if isinstance(item, dict) and item:
                    name, body = next(iter(item.items()))
                    self.processors[id(item)] = len(self.processors) + 1, name
                    self._number(body)

    def block(self, written: Any) -> Action:
        steps = []
        for item in _items(written):
            if not isinstance(item, dict) or len(item) != 1:
                raise CannotTellError("an item of a list of processors is not one processor")
            ((name, body),) = item.items()
            steps.append(_Processor(self, name, body, self.processors[id(item)][0]))

        def run(state: State) -> None:
            outer = state.step
            if outer.depth >= limits.STEP_NESTING:
                raise CannotRunError(
                    f"steps nest more than {limits.STEP_NESTING} deep, as in a loop of calls"
                )
            try:
                for step in steps:
                    step.run(state, outer.depth + 1)
            finally:
                state.step = outer

        return run

    def call(self, name: str, state: State) -> None:
        called = self.around.find(self, name)
        if called is None:
            raise CannotTellError(
                f"the pipeline {name} is not declared here, but the tenant may have it"
            )
        state.step.name = state.step.name or called.name
        called.run(state)

    def run(self, state: State) -> None:
        self._root.perform(state)


def _items(written: Any) -> list[Any]:
    """A list of processors, one by itself, or a `pipeline` that is a list of them."""
    if isinstance(written, dict) and isinstance(written.get("pipeline"), list):
        written = written["pipeline"]
    return written if isinstance(written, list) else [written]


class _Control(NamedTuple):
    """The settings that every processor has, and a pipeline too."""

    tag: str
    condition: str
    ignores_failure: bool
    ignores_missing: bool
    on_failure: Action | None
    on_success: Action | None


class _Processor:
    """One use of a processor or, without a `name`, the pipeline as a whole."""

    def __init__(self, pipeline: Pipeline, name: str, written: Any, position: int) -> None:
        self._pipeline, self._name, self._written = pipeline, name, written
        self._position = position

    @cached_property
    def _settings(self) -> Settings:
        return Settings(self._written)

    @cached_property
    def _control(self) -> _Control:
        settings, block = self._settings, self._pipeline.block
        settings.unread -= {"description"}
        handlers = [
            block(settings.raw(key)) if key in settings else None
            for key in ("on_failure", "on_success")
        ]
        flags = settings.flag("ignore_failure"), settings.flag("ignore_missing")
        return _Control(settings.written("tag", ""), settings.written("if", ""), *flags, *handlers)

    @cached_property
    def _action(self) -> Action:
        settings = self._settings
        if not self._name:
            block = self._pipeline.block(
                settings.raw("processors") if "processors" in settings else []
            )
            return lambda state: run_scope(block, state)
        if self._name not in PROCESSORS:
            raise CannotTellError("this processor is not simulated")
        action = PROCESSORS[self._name](settings, self._pipeline)
        if settings.unread:
            raise CannotTellError(f"its setting {min(settings.unread)} is not simulated")
        return action

    def run(self, state: State, depth: int) -> None:
        step = Step(self._name, "", depth, self._pipeline.name, self._position)
        state.step = state.trace.add(step)
        try:
            self.perform(state)
        except (CannotTellError, CannotRunError, StepError, Dropped) as ending:
            # The innermost step is the one to blame.
            if state.ending is not ending:
                state.ending, state.culprit = ending, step
                step.outcome = _outcome_of(ending)
                step.note = str(ending) or step.note
            raise

    def perform(self, state: State) -> None:
        control, step = self._control, state.step
        if self._name:
            step.name = control.tag
        try:
            if control.condition and not holds(control.condition, state):
                step.outcome, step.note = "skipped", "its condition is false"
                return
            if state.may_have_stopped:
                if self._name != "recover":
                    raise CannotTellError(state.may_have_stopped)
                state.may_have_stopped = ""
            self._act(state)
        except StepError as error:
            state.step = step
            self._handle(error, state)
            return
        except (Finished, LeftBlock):
            if control.on_success and self._name in _LEAVING:
                control.on_success(state)
            raise
        if control.on_success and step.outcome != "skipped":
            control.on_success(state)

    def _act(self, state: State) -> None:
        step, stubs = state.step, self._pipeline.around.stubs
        steps_before = len(state.trace.steps)
        try:
            self._action(state)
        except CannotTellError:
            stub = stubs.get(step.name, stubs.get(self._name)) if self._name else None
            if stub is None or len(state.trace.steps) > steps_before:
                raise
            step.outcome = "stubbed"
            for path, value in stub.items():
                state.put(path, value)

    def _handle(self, error: StepError, state: State) -> None:
        control, step = self._control, state.step
        is_own = state.ending is not error
        if isinstance(error, MissingFieldError) and control.ignores_missing:
            if control.on_failure or not is_own:
                raise CannotTellError("the docs disagree on what ignore_missing does here")
            step.outcome, step.note = "done" if step.changes else "skipped", str(error)
            return
        if not control.on_failure and not control.ignores_failure:
            raise error
        step.outcome = "handled" if control.on_failure else "ignored"
        step.note = str(error) if is_own else ""
        state.unsure["error"] = "the docs disagree on whether a failure writes error.message"
        if control.on_failure:
            self._run_handler(control.on_failure, error, step if is_own else state.culprit, state)
            if not control.ignores_failure and not state.is_recovered:
                state.may_have_stopped = (
                    "the docs disagree on whether a pipeline goes on after an on_failure. End that "
                    "with recover"
                )

    def _run_handler(self, handler: Action, error: StepError, failed: Step, state: State) -> None:
        message = str(error)
        if failed.processor != "fail":
            message = Doubtful(message, "the product words a failure in its own way")
        about = {
            "on_failure_message": message,
            "on_failure_processor_type": failed.processor,
            "on_failure_processor_tag": failed.name,
            "on_failure_pipeline": failed.pipeline,
        }
        outer = {key: state.ingest[key] for key in about if key in state.ingest}
        state.ingest |= about
        state.is_recovered = False
        try:
            handler(state)
        finally:
            for key in about:
                state.ingest.pop(key, None)
            state.ingest |= outer


def _outcome_of(ending: Exception) -> str:
    if isinstance(ending, Dropped):
        return "dropped"
    return "unknown" if isinstance(ending, CannotTellError) else "failed"
