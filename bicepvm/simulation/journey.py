"""Sends an event from a device through each route to each target."""

from bicepvm.catalog.resource_types import ADVANCED_ROUTES, PACK_ROUTES, QUICK_ROUTES, TARGETS
from bicepvm.evaluate.instances import Instance
from bicepvm.simulation.conditions import holds
from bicepvm.simulation.endings import CannotRunError, CannotTellError, StepError
from bicepvm.simulation.estate import Estate, name_of, setting_of, text_setting
from bicepvm.simulation.results import Delivery, Event, RunResult, Status, Step
from bicepvm.simulation.runs import ENDINGS, Outcome, outcome_of, refused, run_whole
from bicepvm.simulation.state import State, Trace, is_same

_WORST_FIRST = (Status.FAILED, Status.UNKNOWN)


def send_event(estate: Estate, device: Instance, event: Event) -> RunResult:
    try:
        state = State(event, Trace())
    except CannotRunError as error:
        return refused(error)
    journey = _Journey(estate, device)
    journey.start(state)
    ends = journey.ends
    worst = next((each for status in _WORST_FIRST for each in ends if each.status is status), None)
    failure = next((each.reason for each in ends if each.has_failure), None)
    if worst is not None:
        status, reason = worst.status, worst.reason
    elif journey.deliveries:
        status, reason = Status.KEPT, failure
    else:
        status = Status.DROPPED
        reason = failure or (ends[0].reason if ends else "no route takes the event")
    steps = state.trace.steps
    return RunResult(status, state.event, reason, steps, journey.deliveries, failure is not None)


class _Journey:
    """`ends` has the outcome of each way that did not lead to a target."""

    def __init__(self, estate: Estate, device: Instance) -> None:
        self._estate, self._device = estate, device
        self.deliveries: list[Delivery] = []
        self.ends: list[Outcome] = []

    def start(self, state: State) -> None:
        try:
            if not self._passes("device", self._device, state, 0):
                return
            self._refuse_reroute(state)
        except ENDINGS as ending:
            self._end(ending, state)
            return
        for route in self._estate.all(QUICK_ROUTES, ADVANCED_ROUTES, PACK_ROUTES):
            branch = state
            try:
                state.step = Step("route", name_of(route), 0)
                if self._takes_from_device(route):
                    branch = state.fork()
                    self._route(route, branch)
            except ENDINGS as ending:
                self._end(ending, branch)

    def _end(self, ending: Exception, state: State) -> None:
        outcome = outcome_of(ending, state)
        self.ends.append(outcome)
        if state.ending is not ending:
            state.step.outcome, state.step.note = outcome.status, str(ending)

    def _takes_from_device(self, route: Instance) -> bool:
        if route.type is not QUICK_ROUTES:
            return self._estate.share_a_director(self._device, route)
        if route.symbol.existing and not name_of(route).startswith(f"{name_of(self._device)}/"):
            return False
        return self._estate.linked(route, "deviceId") is self._device

    def _passes(self, stage: str, resource: Instance, state: State, depth: int) -> bool:
        """Whether the resource is active and its filter lets the event in, to its pipeline."""
        step = state.step = state.trace.add(Step(stage, name_of(resource), depth))
        if stage == "device":
            state.device = {"name": step.name, "type": text_setting(resource, "type")}
        condition = text_setting(resource, "filter")
        if text_setting(resource, "status") not in ("", "active"):
            step.outcome, step.note = "skipped", "it is not active"
        elif condition and not self._holds(condition, state):
            step.outcome, step.note = "skipped", "its filter is false"
        if step.outcome == "skipped":
            if stage != "route":
                self.ends.append(Outcome(Status.DROPPED, f"{stage} '{step.name}': {step.note}"))
            return False
        if resource.type is PACK_ROUTES or setting_of(resource, "configuration"):
            raise CannotTellError("a pack's pipeline, or a route's configuration, is not simulated")
        if pipeline := self._estate.linked(resource, "pipelineId"):
            state.step = state.trace.add(Step("pipeline", name_of(pipeline), depth + 1))
            if state.is_final:
                state.step.outcome, state.step.note = (
                    "skipped",
                    "an earlier final ends all pipelines",
                )
            else:
                run_whole(self._estate.pipeline(pipeline), state)
        state.step = step
        return True

    def _holds(self, condition: str, state: State) -> bool:
        try:
            return holds(condition, state)
        except StepError as error:
            raise CannotTellError(f"{error}. The docs do not say what a filter does then") from None

    def _route(self, route: Instance, state: State) -> None:
        try:
            if not self._passes("route", route, state, 0):
                return
        except ENDINGS as ending:
            self._end(ending, state)
            own = None
        else:
            key = "targetId" if route.type is QUICK_ROUTES else "defaultTargetId"
            own = self._estate.linked(route, key)
            if own is None and not state.rerouted:
                raise CannotTellError("it names no target, so the one in the tenant applies")
        sent = [(name, event) for name, event, _ in state.rerouted]
        moved = [(name, event) for name, event, is_clone in state.rerouted if not is_clone]
        if own is not None and not moved:
            sent.append((name_of(own), state.event))
        for name, event in sent:
            branch = state.fork(event)
            try:
                self._deliver(name_of(route), name, branch)
            except ENDINGS as ending:
                self._end(ending, branch)
        if own is not None and moved and not is_same(list(moved[-1]), [name_of(own), state.event]):
            raise CannotTellError(
                "the docs do not say whether a route's own target also gets a rerouted event"
            )

    def _deliver(self, route: str, name: str, state: State) -> None:
        target = self._estate.find(TARGETS, name)
        if target is None:
            state.step = state.trace.add(Step("target", name, 1))
            raise CannotTellError("it is not declared here, but the tenant may have it")
        if self._passes("target", target, state, 1):
            self._refuse_reroute(state)
            self.deliveries.append(Delivery(route, name, state.event))

    def _refuse_reroute(self, state: State) -> None:
        if state.rerouted:
            raise CannotTellError("the docs describe a reroute only in a route's pipeline")
