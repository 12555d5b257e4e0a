"""Turns an id into a resource of the template, so that it holds in another tenant."""

from bicepvm.catalog.pickers import PICKERS
from bicepvm.catalog.resource_types import PIPELINES, STAGINGS, require_type
from bicepvm.catalog.schema import ResourceType
from bicepvm.deploy.access.permissions import may_read
from bicepvm.deploy.tenant import Address, OperationError, Stored, Tenant
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model.conformance import brief


def described(resource: Stored) -> str:
    return f"the {resource.address.type.noun} {brief(resource.address.name)}"


class References:
    """Knows which symbol stands for which stored resource, and declares those that lack one."""

    def __init__(self, tenant: Tenant, builder: TemplateBuilder) -> None:
        self.identity = tenant.identify()
        self._tenant = tenant
        self._builder = builder
        self._symbols: dict[tuple[str, str], str] = {}
        self._found: dict[tuple[ResourceType, str], Stored | None] = {}

    def declare(self, resource: Stored, symbol: str) -> None:
        self._symbols[resource.address.type.short_name, resource.id] = symbol

    def declared(self, resource: Stored) -> str | None:
        return self._symbols.get((resource.address.type.short_name, resource.id))

    def by_id(self, resource_type: ResourceType, resource_id: str) -> Stored | None:
        key = resource_type, resource_id
        if key not in self._found:
            is_readable = may_read(self.identity, resource_type)
            self._found[key] = self._tenant.find_by_id(*key) if is_readable else None
        return self._found[key]

    def symbol_for(self, type_names: tuple[str, ...], resource_id: str, place: str) -> str | None:
        """The symbol for an id of one of these types. None, with a warning, if the id must stay."""
        for type_name in type_names:
            if (type_name, resource_id) in self._symbols:
                return self._symbols[type_name, resource_id]
        types = [require_type(type_name) for type_name in type_names]
        found = next(filter(None, (self.by_id(each, resource_id) for each in types)), None)
        unreadable = [each.short_name for each in types if not may_read(self.identity, each)]
        if found is not None:
            reason = self._why_not_found_again(found)
            if reason is None:
                return self._declare_existing(found)
        elif PIPELINES in types and (clone := self.by_id(STAGINGS, resource_id)):
            if symbol := self.declared(clone):
                return symbol
            reason = "it is that of a staging clone"
        elif unreadable:
            reason = f"you may not read {' or '.join(unreadable)}"
        else:
            reason = f"no {' or '.join(each.noun for each in types)} has it"
        self._builder.warn(
            f"The id {brief(resource_id)} in {place} stays as it is: {reason}. "
            "Replace it to deploy to another tenant."
        )
        return None

    def _why_not_found_again(self, resource: Stored) -> str | None:
        """Why the resource's name would not lead back to it. None if it would."""
        resource_type, name = resource.address.type, resource.address.name
        if not isinstance(name, str):
            return f"the name of its {resource_type.noun} is a secret"
        try:
            again = self._tenant.find(Address(resource_type, name))
        except OperationError as error:
            cause = error.problem.removesuffix(".")
            return f"{described(resource)} cannot be found by its name ({cause})"
        if again is None or again.id != resource.id:
            return f"{described(resource)} cannot be found by its name, which another one shares"
        return None

    def _declare_existing(self, resource: Stored) -> str:
        resource_type, name = resource.address.type, str(resource.address.name)
        about = f"The name of an existing {resource_type.noun}."
        picker = PICKERS.get(resource_type.short_name)
        symbol = self._builder.existing_by_parameter(resource_type, about, name, picker)
        self.declare(resource, symbol)
        return symbol
