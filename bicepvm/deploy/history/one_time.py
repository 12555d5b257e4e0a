"""One-time outputs, such as a new director's API key. They are held in memory only."""

import threading
from typing import NamedTuple

from bicepvm import limits


class _Held(NamedTuple):
    caller: str
    until: float
    outputs: dict[str, str]


class OneTimeOutputs:
    """The outputs that have not expired. Engines that serve the same tenant share them."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], _Held] = {}
        self._lock = threading.Lock()

    def keep(
        self, deployment_id: str, symbol: str, caller: str, outputs: dict[str, str], now: float
    ) -> None:
        with self._lock:
            until = now + limits.ONE_TIME_OUTPUT_SECONDS
            self._held[deployment_id, symbol] = _Held(caller, until, dict(outputs))

    def shown_to(self, caller: str, deployment_id: str, now: float) -> dict[str, dict[str, str]]:
        """The outputs that this caller may still see, by the symbol of their operation."""
        with self._lock:
            self._held = {key: held for key, held in self._held.items() if now < held.until}
            return {
                symbol: dict(held.outputs)
                for (owner, symbol), held in self._held.items()
                if owner == deployment_id and held.caller == caller
            }
