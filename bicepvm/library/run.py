"""The public function that simulates a pipeline, and what the command line shares with it."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from bicepvm import limits
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.simulation.endings import CannotRunError
from bicepvm.simulation.engine import Pipeline, Stubs, Surroundings
from bicepvm.simulation.events import event_of_json
from bicepvm.simulation.masking import masked, masker_for
from bicepvm.simulation.results import Event, RunResult
from bicepvm.simulation.runs import refused, run_event


def run_pipeline(
    yaml_text: str, event: Mapping[str, Any], *, stubs: Stubs | None = None
) -> RunResult:
    """Simulate a pipeline on one event, which is left as it is.

    `stubs` has the fields that a step which is not simulated would set, by its tag or processor.
    Raises `InputError` if the event or the stubs are not data that JSON can hold.
    """
    limits.reserve_stack()
    try:
        as_json, checked = json.dumps(dict(event)), json.loads(json.dumps(stubs or {}))
        data = event_of_json(as_json)
    except CannotRunError as error:
        return refused(error)
    except (TypeError, ValueError, RecursionError):
        raise InputError("The event and the stubs must be maps that JSON can hold.") from None
    return lone_pipeline("pipeline", yaml_text, checked)(data)


def lone_pipeline(name: str, text: str, stubs: Stubs) -> Callable[[Event], RunResult]:
    """What runs events through a pipeline that knows no other but itself."""
    if not all(isinstance(each, dict) for each in stubs.values()):
        raise InputError("A stub is a map of the fields that its step would set.")
    around = Surroundings(lambda caller, called: caller if called == name else None, {}, stubs)
    run, masker = partial(run_event, Pipeline(name, text, around)), masker_for([text])
    return lambda event: masked(run(event), masker)
