"""What the backend does for each type, as the sandbox models it."""

from bicepvm.catalog.schema import ResourceType
from bicepvm.sandbox.behaviours import content, fleet
from bicepvm.sandbox.behaviours.behaviour import Behaviour

_USUAL = Behaviour()
_BEHAVIOURS = content.BEHAVIOURS | fleet.BEHAVIOURS


def behaviour_of(resource_type: ResourceType) -> Behaviour:
    return _BEHAVIOURS.get(resource_type, _USUAL)
