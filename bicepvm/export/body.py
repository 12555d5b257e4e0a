"""One resource's properties, with parameters for its secrets and references for its ids."""

import re

from bicepvm.catalog.pickers import PICKERS
from bicepvm.catalog.resource_types import (
    CLUSTERS,
    DEVICES,
    PIPELINES,
    STAGINGS,
    TARGETS,
    VAULT_SECRETS,
    require_type,
)
from bicepvm.catalog.schema import Property, ResourceType
from bicepvm.catalog.secret_properties import leaves
from bicepvm.catalog.settings import Catalog
from bicepvm.deploy.access.permissions import may_read
from bicepvm.deploy.tenant import Address, OperationError, Stored, Tenant
from bicepvm.embedded.yaml_secrets import find_secrets
from bicepvm.export.builder import TemplateBuilder
from bicepvm.model import kinds
from bicepvm.model.bicep_text import Data, Expression, bicep_text
from bicepvm.model.conformance import brief, find_mismatch
from bicepvm.model.paths import Path, path_text
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import key_text
from bicepvm.model.values import Array, Object, Secret, Value, marks_of

_VAULT_LINK = re.compile(r"\$secret\{id=([0-9]+)\}")


def described(resource: Stored) -> str:
    return f"the {resource.address.type.noun} {brief(resource.address.name)}"


class References:
    """Knows which symbol stands for which stored resource, and declares those that lack one."""

    def __init__(self, tenant: Tenant, catalog: Catalog, builder: TemplateBuilder) -> None:
        self.identity = tenant.identify()
        self._tenant = tenant
        self.catalog = catalog
        self.builder = builder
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
        self.builder.warn(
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
        symbol = self.builder.existing_by_parameter(resource_type, about, name, picker)
        self.declare(resource, symbol)
        return symbol


class Body:
    """Turns a stored resource's properties into a template's data."""

    def __init__(self, resource: Stored, symbol: str, references: References) -> None:
        self._resource = resource
        self._type = resource.address.type
        self._symbol = symbol
        self._builder = references.builder
        self._references = references
        # A tenant should withhold these itself. One that does not must not get them printed.
        found = leaves(references.catalog, self._type, resource.properties)
        self._secret_paths = {leaf.path for leaf in found if leaf.is_secret}

    def properties(self, **directives: Data) -> Data:
        """The value of `properties`, beginning with the `directives`."""
        entries = dict(directives)
        only_if_supplied: list[str] = []
        for key, value in self._resource.properties.entries.items():
            declared = self._type.find(key)
            if value is None or (declared and declared.directive):
                continue
            if declared is None and not self._type.open_body:
                self._builder.warn(
                    f"The template leaves out {self._place((key,))}: a template cannot give "
                    f"{self._type.a_noun} that property."
                )
            elif declared and isinstance(value, Secret) and not declared.type.kinds & kinds.STRING:
                # An empty string would not fit here, but leaving the property out keeps it too.
                can_be_left_out = not declared.cleared and not declared.required
                secret = self._secret((key,), is_json=True, is_required=not can_be_left_out).text
                if can_be_left_out:
                    entry = f"{{ {key_text(key)}: json({secret}) }}"
                    only_if_supplied.append(f"empty({secret}) ? {{}} : {entry}")
                else:
                    entries[key] = Expression(f"json({secret})")
            elif (
                declared
                and not marks_of(value)
                and (problem := find_mismatch(value, declared.type))
            ):
                self._builder.warn(
                    f"The template leaves out {self._place((key,))}, which it could not deploy: "
                    f"{problem.text((key,))}."
                )
            else:
                entries[key] = self._data(value, (key,), declared, is_secret=False)
                if declared and not declared.refers_to:
                    self._warn_of_foreign_id(declared, value)
        for declared in self._type.properties.values():
            if declared.required and declared.is_set:
                entries.setdefault(declared.name, [])
        if not only_if_supplied:
            return entries
        return Expression(
            f"union({', '.join([bicep_text(entries, indent='  '), *only_if_supplied])})"
        )

    def _data(
        self, value: Value, path: Path, declared: Property | None, *, is_secret: bool
    ) -> Data:
        is_secret = is_secret or path in self._secret_paths
        if isinstance(value, Object):
            return {
                key: self._id(item, path, _types_of(value, declared, self._type))
                if declared and declared.refers_to and len(path) == 2 and _is_id(key, item)
                else self._data(item, (*path, key), declared, is_secret=is_secret)
                for key, item in value.entries.items()
            }
        if isinstance(value, Array):
            return [
                self._data(item, (*path, index), declared, is_secret=is_secret)
                for index, item in enumerate(value.items)
            ]
        if isinstance(value, Secret) or (is_secret and value is not None):
            if self._type is CLUSTERS and path[::2] == ("directors", "port"):
                # A member without a port keeps its own.
                port = self._secret(path, is_json=True).text
                return Expression(f"empty({port}) ? null : json({port})")
            return self._secret(path)
        if declared and declared.refers_to and len(path) <= 2 and _is_id("id", value):
            return self._id(value, path, declared.refers_to)
        if isinstance(value, str) and declared and declared.name == "properties":
            link = _VAULT_LINK.fullmatch(value)
            type_names = (VAULT_SECRETS.short_name,)
            if link and (
                symbol := self._references.symbol_for(type_names, link[1], self._place(path))
            ):
                return Expression(f"'$secret{{id=${{{symbol}.id}}}}'")
        if isinstance(value, str) and declared and declared.document:
            return self._document(value, path)
        return to_plain(value)

    def _document(self, text: str, path: Path) -> Data:
        """A pipeline's text, with a secure parameter filled in for each credential."""
        spans = [each.span for each in find_secrets(text) if each.field]
        filled: dict[str, str] = {}
        for number, (start, end) in reversed(list(enumerate(spans, 1))):
            placeholder = f"__SECRET_{number}__"
            text = text[:start] + placeholder + text[start + len(text[start:end].rstrip()) :]
            filled[placeholder] = self._secret((*path, number), is_required=True).text
        if not filled:
            return to_plain(text)
        expression = bicep_text(to_plain(text), indent="    ")
        for placeholder, parameter in filled.items():
            expression = f"replace({expression}, '{placeholder}', {parameter})"
        return Expression(expression)

    def _id(self, value: Value, path: Path, type_names: tuple[str, ...]) -> Data:
        symbol = self._references.symbol_for(type_names, str(value), self._place(path))
        if symbol is None:
            return to_plain(value)
        return Expression(f"{symbol}.id" if isinstance(value, str) else f"int({symbol}.id)")

    def _secret(
        self, path: Path, *, is_json: bool = False, is_required: bool = False
    ) -> Expression:
        """Declare a secure parameter for the secret at this path."""
        steps = path[1:] if path[0] == "properties" and len(path) > 1 else path
        symbol = self._builder.symbol(self._symbol, *map(str, steps[-3:]))
        description = f"The secret in {self._place(path)}{', as JSON' if is_json else ''}."
        if is_required:
            self._builder.warn(
                f"Supply '{symbol}': {self._place(path)} is withheld, and is not kept."
            )
            return self._builder.parameter(symbol, description, None, secure=True)
        description += " Leave it empty to keep the stored one."
        return self._builder.parameter(symbol, description, "", secure=True)

    def _warn_of_foreign_id(self, declared: Property, value: Value) -> None:
        """Warn of the id of something that no resource type stands for."""
        holds_ids = declared.name.endswith(("Id", "Ids")) or declared.name == "libraries"
        if not holds_ids or isinstance(value, Secret) or not to_plain(value):
            return
        place = self._place((declared.name,))
        if self._type is VAULT_SECRETS:
            self._builder.warn(
                f"The {place} is the id of a provider in this tenant. For another tenant, "
                "replace it with the id of that tenant's provider."
            )
        else:
            self._builder.warn(
                f"What {place} holds stays as it is: a template cannot look it up by name. "
                "Replace it to deploy to another tenant."
            )

    def _place(self, path: Path) -> str:
        return f"{path_text(path)} of {described(self._resource)}"


def _is_id(key: str, value: Value) -> bool:
    return key.lower() == "id" and type(value) in (str, int) and value not in ("", 0)


def _types_of(item: Object, declared: Property, holder: ResourceType) -> tuple[str, ...]:
    """The types that an item's id may be of. Ids repeat across types, so its `type` decides."""
    type_names = declared.refers_to
    if declared.name == "relations" and holder is not DEVICES:
        # Only towards types that cannot refer back, or the template could hold a cycle.
        type_names += tuple(each.short_name for each in (DEVICES, TARGETS) if each is not holder)
    named = item.get("type")
    stated = tuple(
        t for t in type_names if isinstance(named, str) and PICKERS.get(t) == named.lower()
    )
    return stated or declared.refers_to
