"""How a processor is declared, and what it can ask of the engine."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from bicepvm.simulation.settings import Settings
from bicepvm.simulation.state import State

Action = Callable[[State], None]


class Host(Protocol):
    """The pipeline that a processor stands in."""

    @property
    def patterns(self) -> Mapping[str, str]:
        """The grok patterns of the template's library."""

    def block(self, written: Any) -> Action:
        """What runs a list of processors."""

    def call(self, name: str, state: State) -> None:
        """Run another pipeline."""


# Reads its settings once, and returns what it does to each event.
Builder = Callable[[Settings, Host], Action]

PROCESSORS: dict[str, Builder] = {}


def processor(*names: str) -> Callable[[Builder], Builder]:
    def register(builder: Builder) -> Builder:
        PROCESSORS.update(dict.fromkeys(names, builder))
        return builder

    return register
