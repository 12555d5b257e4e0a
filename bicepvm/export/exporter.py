"""Which resources an export holds, and how each is declared."""

from collections import Counter
from dataclasses import dataclass

from bicepvm import limits
from bicepvm.catalog import resource_types as types
from bicepvm.catalog.pickers import PICKERS
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.access.permissions import in_edition, may_read, read_permission
from bicepvm.deploy.kinds.fleet import is_agent
from bicepvm.deploy.kinds.packs import optional_packs
from bicepvm.deploy.kinds.pipelines import THE_CLONE
from bicepvm.deploy.reports import JSON_VERSION
from bicepvm.deploy.tenant import Address, OperationError, Stored, Tenant
from bicepvm.diagnostics import operation_codes
from bicepvm.diagnostics.diagnostic import InputError
from bicepvm.export.body import Body, References, described
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model.bicep_text import Data, Expression
from bicepvm.model.conformance import brief
from bicepvm.model.plain import Plain

# Ahead of the rest, as others need them. A pack may bring pipelines that the template then updates.
_FIRST = (types.VAULT_SECRETS, types.PACKS, types.PIPELINES, types.CHILD_PIPELINES)


@dataclass(frozen=True)
class Export:
    """An exported template. Unless `within_limits`, it must be split before it can deploy."""

    tenant: str
    template: str
    warnings: list[str]
    within_limits: bool

    def to_json(self) -> dict[str, Plain]:
        return {
            "version": JSON_VERSION,
            "tenant": self.tenant,
            "template": self.template,
            "warnings": list(self.warnings),
            "withinLimits": self.within_limits,
        }


def export_one(tenant: Tenant, catalog: Catalog, resource_type: ResourceType, name: str) -> Export:
    """Export one resource. A staging goes by the name of its pipeline.

    Raises `OperationError` if it may not be read, is missing, or shares its name.
    """
    is_clone = resource_type is types.STAGINGS
    if resource_type.parent_name is not None and not is_clone:
        raise InputError(
            f"{resource_type.a_noun} is not exported by itself. A pipeline's export has its "
            "children, and that of the whole tenant has the stagings too."
        )
    description = f"The {'staging clone of' if is_clone else resource_type.noun} {brief(name)}"
    exporter = _Exporter(tenant, catalog, description)
    identity = exporter.references.identity
    if not may_read(identity, resource_type):
        raise OperationError(
            operation_codes.VM403.id,
            f"You may not read {resource_type.short_name}. Ask for a role with "
            f"{read_permission(resource_type)}.",
        )
    wanted = Address(types.PIPELINES, name, None, THE_CLONE) if is_clone else None
    resource = tenant.find(wanted or Address(resource_type, name))
    if resource is None:
        raise OperationError(
            operation_codes.NOT_FOUND.id,
            f"{description} does not exist in {identity.label}. Check its name, and the tenant.",
        )
    return exporter.clone(resource, name) if is_clone else exporter.one(resource, name)


def export_all(tenant: Tenant, catalog: Catalog) -> Export:
    return _Exporter(tenant, catalog, "Every resource of a tenant").all()


class _Exporter:
    """Writes one export."""

    def __init__(self, tenant: Tenant, catalog: Catalog, description: str) -> None:
        self._tenant = tenant
        self._builder = TemplateBuilder(description)
        self.references = References(tenant, catalog, self._builder)
        self._packs: dict[object, str] = {}
        self._children: dict[str, list[str]] = {}

    def one(self, resource: Stored, name: str) -> Export:
        builder, resource_type = self._builder, resource.address.type
        noun = "agent" if is_agent(resource) else resource_type.noun
        symbol = builder.symbol(noun)
        picker = PICKERS[resource_type.short_name] if is_agent(resource) else None
        parameter = builder.parameter(
            builder.symbol(symbol, "name"), f"The name of the {noun}.", name, picker=picker
        )
        self.references.declare(resource, symbol)
        self._declare(resource, symbol, parameter)
        if resource_type is types.PIPELINES:
            for child in self._tenant.find_all(types.CHILD_PIPELINES):
                if child.address.parent is not None and child.address.parent.id == resource.id:
                    child_symbol = self._new_symbol(child)
                    self._declare(child, child_symbol, self._name(child, child_symbol))
        builder.output_id(symbol)
        return self._finish()

    def clone(self, clone: Stored, name: str) -> Export:
        """Export a staging clone alone: with its main, the name would be declared twice."""
        builder = self._builder
        main, staging, symbol = map(builder.symbol, ("pipeline", "staging", "clone"))
        parameter = builder.parameter(
            builder.symbol(main, "name"), "The name of the pipeline.", name, picker="pipeline"
        )
        builder.existing(main, types.PIPELINES, parameter)
        builder.resource(staging, types.STAGINGS, "staging", {}, parent=main)
        self.references.declare(clone, symbol)
        properties = Body(clone, symbol, self.references).properties(stage="staging")
        builder.resource(symbol, types.PIPELINES, parameter, properties, depends_on=[staging])
        # A tenant lists only the children of main pipelines.
        for listed in self._tenant.find_all(types.CHILD_PIPELINES):
            _, child_name, parent, *_ = listed.address
            is_its_own = parent and parent.address.name == name and isinstance(child_name, str)
            if is_its_own and (child := self._tenant.find(listed.address._replace(parent=clone))):
                self._declare(child, self._new_symbol(child), str(child_name))
        builder.warn(
            "A child that only the clone has, or whose name is withheld, is left out. "
            "If there is one, add it by hand."
        )
        builder.output_id(symbol)
        return self._finish()

    def all(self) -> Export:
        chosen: list[tuple[Stored, str]] = []
        for resource_type in dict.fromkeys([*_FIRST, *types.RESOURCE_TYPES.values()]):
            if resource_type.is_action or not in_edition(self.references.identity, resource_type):
                continue
            if may_read(self.references.identity, resource_type):
                chosen += [
                    (each, self._new_symbol(each)) for each in self._addressable(resource_type)
                ]
            else:
                self._builder.warn(
                    f"You may not read {resource_type.short_name}, so they are left out."
                )
        for resource, symbol in chosen:
            self._declare(resource, symbol, self._name(resource, symbol))
        return self._finish()

    def _addressable(self, resource_type: ResourceType) -> list[Stored]:
        """The resources of a type that a deployment can find: not those that share a name."""

        def place(each: Stored) -> object:
            _, name, parent, *_ = each.address
            is_by_name = isinstance(name, str) and resource_type is not types.QUICK_ROUTES
            return (name, parent and parent.id) if is_by_name else each.id

        found = [
            each
            for each in self._tenant.find_all(resource_type)
            if each.address.parent is None or self.references.declared(each.address.parent)
        ]
        counts = Counter(map(place, found))
        for each in (each for each in found if counts[place(each)] > 1):
            self._builder.warn(
                f"The template leaves out {described(each)}, as {counts[place(each)]} share that "
                "name. Rename all but one, and export again."
            )
        return [each for each in found if counts[place(each)] == 1]

    def _new_symbol(self, resource: Stored) -> str:
        name = resource.address.name
        noun = "agent" if is_agent(resource) else resource.address.type.noun
        symbol = self._builder.symbol(noun, name if isinstance(name, str) and name != noun else "")
        self.references.declare(resource, symbol)
        return symbol

    def _name(self, resource: Stored, symbol: str) -> Data:
        name = resource.address.name
        if resource.address.type is types.QUICK_ROUTES and (edge := self._edge_name(resource)):
            return edge
        if isinstance(name, str):
            return name
        noun, parameter = resource.address.type.noun, self._builder.symbol(symbol, "name")
        self._builder.warn(
            f"Supply '{parameter}': the name of the {noun} {resource.id} is withheld."
        )
        return self._builder.parameter(parameter, f"The name of the {noun}.", None, secure=True)

    def _edge_name(self, route: Stored) -> Data:
        """A quick route's name as '<device>/<target>', the only one that finds it again."""
        ends = [
            self.references.by_id(resource_type, str(route.properties.get(key)))
            for key, resource_type in (("deviceId", types.DEVICES), ("targetId", types.TARGETS))
        ]
        symbols = [each and self.references.declared(each) for each in ends]
        if not all(symbols):
            return None
        return Expression("'" + "/".join(f"${{{each}.name}}" for each in symbols) + "'")

    def _declare(self, resource: Stored, symbol: str, name: Data) -> None:
        builder, address = self._builder, resource.address
        resource_type, parent = address.type, address.parent
        if is_agent(resource):
            builder.existing(symbol, resource_type, name)
            builder.warn(
                f"The agent {brief(resource.address.name)} is declared as existing, as a template "
                "cannot write an agent. Another tenant must have it already."
            )
            return
        parent_symbol = (parent and self.references.declared(parent)) or ""
        properties = Body(resource, symbol, self.references).properties()
        after: list[str] = []
        if resource_type is types.PACKS:
            keys = [*optional_packs(resource.properties), resource.address.name]
            self._packs |= dict.fromkeys(keys, symbol)
        elif resource_type is types.PACK_ROUTES and resource.properties.get("pack") in self._packs:
            after = [self._packs[resource.properties.get("pack")]]
        elif resource_type is types.CHILD_PIPELINES:
            self._children.setdefault(parent_symbol, []).append(symbol)
        elif resource_type is types.STAGINGS and parent is not None:
            # Staging locks the pipeline, so its children come first.
            after = self._children.get(parent_symbol, [])
            builder.warn(
                f"The template stages {described(parent)}, but has only its main version, as a "
                "template can write a pipeline only once. For what is on the staging clone, "
                "export the type pipelines/stagings with the pipeline's name."
            )
        for key in resource_type.missing_to_create(resource.properties):
            builder.warn(f"Add '{key}' to {described(resource)} to create it in another tenant.")
        builder.resource(
            symbol, resource_type, name, properties, parent=parent_symbol, depends_on=after
        )

    def _finish(self) -> Export:
        text = self._builder.text()
        measures = (
            (self._builder.written, limits.RESOURCES, "resources"),
            (len(text.encode()), limits.TEMPLATE_BYTES, "bytes"),
        )
        excesses = [
            f"The template has {amount:,} {unit}, and the limit is {limit:,}. It is complete, but "
            "cannot be deployed until it is split: export its resources one by one."
            for amount, limit, unit in measures
            if amount > limit
        ]
        label = self.references.identity.label
        return Export(label, text, [*self._builder.warnings, *excesses], not excesses)
