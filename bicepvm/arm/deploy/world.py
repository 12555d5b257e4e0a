"""What `reference()` and `list*()` read while a deployment runs."""

from bicepvm.arm import ids, shapes
from bicepvm.arm.deploy.records import typed_values
from bicepvm.arm.ids import Address
from bicepvm.arm.storage.history import History, Slot
from bicepvm.arm.storage.provider import Provider
from bicepvm.arm.storage.state import key_of
from bicepvm.arm.template.reader import TypedName
from bicepvm.model.plain import from_plain
from bicepvm.model.values import Object, Value

_SECURE_OUTPUTS = "listOutputsWithSecureValues"


class Deployed:
    """The resources and deployments that exist now."""

    def __init__(self, provider: Provider, history: History, tenant_id: str) -> None:
        self._provider, self._history, self._tenant_id = provider, history, tenant_id
        # A record has no secrets, and a parent may need those of its nested deployments.
        self._outputs: dict[str, list[tuple[TypedName, Value]]] = {}
        self._deployments: dict[str, Object] = {}

    def remember(self, deployment_id: str, outputs: list[tuple[TypedName, Value]]) -> None:
        self._outputs[key_of(deployment_id)] = outputs
        self._deployments.pop(key_of(deployment_id), None)

    def get(self, address: Address) -> Object:
        if not ids.same(address.type, ids.DEPLOYMENTS):
            return self._provider.get(address)
        key = key_of(address.id)
        if key in self._deployments:
            return self._deployments[key]
        record = self._history.get(Slot(address.scope, address.name, self._tenant_id)).document
        document = shapes.as_object(from_plain(record), ())
        if key in self._outputs:
            typed = typed_values(self._outputs[key]).items()
            outputs = Object({name: Object(each) for name, each in typed})
            properties = shapes.object_at(document, "properties", ())
            properties = shapes.updated(properties, {"outputs": outputs})
            document = self._deployments[key] = shapes.updated(document, {"properties": properties})
        return document

    def action(self, address: Address, name: str) -> Value:
        outputs = self._outputs.get(key_of(address.id))
        if outputs is not None and ids.same(name, _SECURE_OUTPUTS):
            return Object({each.name: value for each, value in outputs})
        return from_plain(self._provider.action(address, name))
