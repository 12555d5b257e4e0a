"""The step that a tenant gets before its lookups, if each of them would cost a request."""

from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.prepared import Prepared
from bicepvm.deploy.tenant import Tenant
from bicepvm.evaluate.instances import Instance
from bicepvm.model.values import Value


@runtime_checkable
class Remote(Protocol):
    def hide(self, parameters: Iterable[Value], instances: Iterable[Instance]) -> None:
        """Keep the secure values among these out of whatever is read back."""
        ...

    def prefetch(self, resource_types: Iterable[ResourceType]) -> None:
        """Forget what was read, and read these types."""
        ...


def read_afresh(prepared: Prepared, tenant: Tenant) -> None:
    if isinstance(tenant, Remote) and (rehearsal := prepared.rehearsal):
        tenant.hide(rehearsal.parameters.values.values(), rehearsal.instances)
        tenant.prefetch({each.type for each in prepared.selected if each.deploys is not False})
