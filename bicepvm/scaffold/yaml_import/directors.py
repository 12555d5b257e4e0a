"""The directors that the imported resources run on: `existing`, and named by parameters."""

from collections import Counter

from bicepvm.catalog.listeners import Listener, listener_of
from bicepvm.catalog.resource_types import DIRECTORS
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.model.plain import from_plain
from bicepvm.model.values import Object
from bicepvm.scaffold.yaml_import.entries import Entry
from bicepvm.scaffold.yaml_import.values import Values


class Directors:
    """Declares as many directors as the devices' ports call for."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self._relations: list[Data] = []
        self._listeners: Counter[Listener] = Counter()

    def relations_of(self, device: Entry) -> Data:
        """A device's relations. A second listener on a port goes on another director."""
        inner = device.node.get("properties")
        where = {key.lower(): n.text for key, n in ((inner and inner.entries) or {}).items()}
        properties = from_plain({"type": device.node.text_of("type"), "properties": where})
        listener = listener_of(properties) if isinstance(properties, Object) else None
        index = 0
        if listener:
            index = self._listeners[listener]
            self._listeners[listener] += 1
        if index:
            self._values.warn(
                device.node,
                f"'{device.name}' listens on the port of an earlier device, so it is put on "
                "another director. To keep them together, change its port and its relations.",
            )
        return [self._relation(index)]

    def relations_of_all(self) -> Data:
        self._relation(0)
        return list(self._relations)

    def _relation(self, index: int) -> Data:
        if index == len(self._relations):
            about = "The name of a director that exists."
            symbol = self._values.builder.existing_by_parameter(DIRECTORS, about, None)
            self._relations.append({"id": Expression(f"{symbol}.id"), "type": "director"})
        return self._relations[index]
