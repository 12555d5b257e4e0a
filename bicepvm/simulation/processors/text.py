"""The processors that rework text without a pattern."""

from collections.abc import Callable
from typing import Any

from bicepvm.simulation.condition_functions import lower, upper
from bicepvm.simulation.endings import CannotTellError, StepError
from bicepvm.simulation.registry import Action, Builder, Host, processor
from bicepvm.simulation.settings import Settings
from bicepvm.simulation.state import State, as_text


def _of_each_text(change: Callable[[str], str]) -> Builder:
    """A processor that changes a text, or each of a list."""

    def build(settings: Settings, host: Host) -> Action:
        field, target = settings.text("field"), settings.target()

        def run(state: State) -> None:
            path = field(state)
            value: Any = state.need(path)
            if isinstance(value, list):
                state.put(target(state), [change(as_text(each, path)) for each in value])
            else:
                state.put(target(state), change(as_text(value, path)))

        return run

    return build


processor("lowercase")(_of_each_text(lower))
processor("uppercase")(_of_each_text(upper))
processor("trim")(_of_each_text(str.strip))


@processor("join")
def join(settings: Settings, host: Host) -> Action:
    field, target = settings.text("field"), settings.target()
    separator = settings.plain("separator")

    def run(state: State) -> None:
        path = field(state)
        items = state.need(path)
        if not isinstance(items, list):
            raise StepError(f"{path} is not a list")
        if not all(isinstance(each, str) for each in items):
            raise CannotTellError("the docs do not say how it joins what is not text")
        state.trace.spend(len(separator) * len(items))
        state.put(target(state), separator.join(as_text(each, path) for each in items))

    return run
