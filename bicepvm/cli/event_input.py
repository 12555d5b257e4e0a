"""The events that `bicepvm run` is given, one at a time."""

import io
import json
import sys
from collections.abc import Iterator
from typing import BinaryIO

from bicepvm import limits
from bicepvm.cli.arguments import Options
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.project.discovery import STANDARD_INPUT
from bicepvm.project.files import why_unreadable
from bicepvm.simulation.endings import CannotRunError
from bicepvm.simulation.events import event_of_json, event_of_line
from bicepvm.simulation.results import Event


def events_of(options: Options) -> Iterator[Event | CannotRunError]:
    """Each event, or why a line is none. What is wrong with the whole input is raised at once."""
    if options.line is not None:
        return iter([{"message": options.line}])
    if options.event is not None:
        try:
            return iter([event_of_json(options.event)])
        except CannotRunError as error:
            raise InputError(f"--event takes a JSON object, but {error}.") from None
    if options.input == STANDARD_INPUT:
        return _events_in(sys.stdin.buffer)
    try:
        return _events_in(open(options.input, "rb"))
    except (OSError, ValueError) as error:
        reason = why_unreadable(options.input, error)
        raise InputError(f"The input {options.input} cannot be read: {reason}.") from None


def _events_in(file: BinaryIO) -> Iterator[Event | CannotRunError]:
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    encoding = json.detect_encoding(buffered.peek(4)[:4])
    # A byte that cannot be decoded becomes U+FFFD, so that only its own line is refused.
    with io.TextIOWrapper(buffered, encoding, errors="replace") as text:
        number = 0
        while line := text.readline(limits.EVENT_BYTES + 2):
            number, rest = number + 1, line
            while rest and not rest.endswith("\n"):
                rest = text.readline(limits.EVENT_BYTES)
            try:
                if "\ufffd" in line:
                    raise CannotRunError("it is not valid UTF-8")
                if line.strip():
                    yield event_of_line(line.removesuffix("\n"))
            except CannotRunError as error:
                yield CannotRunError(f"line {number}: {error}")
