"""Reads an event as a user gives it."""

import json
import math

from bicepvm import limits
from bicepvm.simulation.endings import CannotRunError
from bicepvm.simulation.results import Event

TOO_LARGE = f"the event is larger than {limits.EVENT_BYTES // limits.MIB} MiB"


def finite_number(text: str) -> float:
    """Python reads NaN and 1e999 as numbers, which JSON could not write again."""
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def event_of_json(text: str) -> Event:
    """Raises `CannotRunError`."""
    if len(text) > limits.EVENT_BYTES:
        raise CannotRunError(TOO_LARGE)
    try:
        event = json.loads(text, parse_float=finite_number, parse_constant=finite_number)
    except json.JSONDecodeError as error:
        raise CannotRunError(f"the event is not valid JSON, at column {error.colno}") from None
    except (ValueError, RecursionError):
        raise CannotRunError("the event has a number or a depth that is out of range") from None
    if not isinstance(event, dict):
        raise CannotRunError("the event is not a JSON object")
    return event


def event_of_line(line: str) -> Event:
    """A line that begins with `{` is an event in JSON, and any other is an event's message."""
    if len(line) > limits.EVENT_BYTES:
        raise CannotRunError(TOO_LARGE)
    return event_of_json(line) if line.lstrip().startswith("{") else {"message": line}
