"""What the catalogue says about a resource type and its properties."""

from functools import cached_property
from typing import NamedTuple

from bicepvm.model import types
from bicepvm.model.strings import upper
from bicepvm.model.types import Type
from bicepvm.model.values import Object

PROVIDER = "VirtualMetric/"
VERSION = "2026-09-27"


class Property(NamedTuple):
    """One key of a resource's `properties`."""

    name: str
    type: Type
    description: str
    required: bool = False
    needed_to_create: bool = False
    create_only: bool = False
    secret: bool = False
    # Leaving it out clears it, where other properties are kept.
    cleared: bool = False
    # A list whose order means nothing.
    is_set: bool = False
    # Text of several lines, in which CRLF and LF mean the same.
    document: bool = False
    # Steers the deployment and is not part of the resource.
    directive: bool = False
    # The types, by their short names, whose ids it or its items hold.
    refers_to: tuple[str, ...] = ()
    # Values that are known to work. There may be others.
    suggestions: tuple[str, ...] = ()


class NameRule(NamedTuple):
    """The pattern that a resource's name must match, and how a message says so."""

    pattern: str
    wording: str


class ResourceType:
    """A resource type. Its `short_name` is its name without the provider, such as `devices`.

    `open_body`: the specification does not list its properties, so any is accepted.
    `settings`: the catalogue, such as `devices`, that describes its inner `properties`.
    """

    def __init__(
        self,
        short_name: str,
        noun: str,
        summary: str,
        *properties: Property,
        name_rule: NameRule | None = None,
        is_child: bool = False,
        is_action: bool = False,
        open_body: bool = False,
        settings: str = "",
    ) -> None:
        self.short_name = short_name
        self.name = PROVIDER + short_name
        self.noun = noun
        self.summary = summary
        self.properties = {each.name: each for each in properties}
        self.name_rule = name_rule
        self.parent_name = self.name.rpartition("/")[0] if is_child else None
        self.is_action = is_action
        self.open_body = open_body
        self.settings = settings
        self._by_folded_name = {upper(each.name): each for each in properties}

    def __repr__(self) -> str:
        return f"ResourceType({self.name!r})"

    @property
    def a_noun(self) -> str:
        """To begin a sentence: "An advanced route"."""
        return f"An {self.noun}" if self.noun[0] in "aeiouS" else f"A {self.noun}"

    def find(self, key: str) -> Property | None:
        return self.properties.get(key) or self._by_folded_name.get(upper(key))

    def missing_to_create(self, properties: Object) -> list[str]:
        needed = (name for name, each in self.properties.items() if each.needed_to_create)
        return [name for name in needed if properties.get(name) is None]

    @cached_property
    def reference(self) -> types.ResourceReference:
        """The type of a symbol of this resource type."""
        body: dict[str, Type] = {
            name: types.Declared(each.type, description=each.description)
            for name, each in self.properties.items()
        }
        return reference_type(self.name, types.ObjectType(body))


def reference_type(type_name: str, body: Type) -> types.ResourceReference:
    members = {
        "id": (types.STRING, "The id that the tenant gave the resource."),
        "name": (types.STRING, "The name by which the resource is found."),
        "type": (types.STRING, "The resource type, without its version."),
        "apiVersion": (types.STRING, "The version of the resource type."),
        "properties": (body, "The resource's properties, as the tenant has them."),
    }
    return types.ResourceReference(
        type_name, {name: types.Declared(t, description=d) for name, (t, d) in members.items()}
    )
