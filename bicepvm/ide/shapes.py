"""What is expected at a place in a value: its keys, its items, its values, what it refers to.

Completion offers from this and hover describes it. It joins three sources: the body of a
resource, the catalogue of settings, and declared types.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import RELATION, RESOURCE_TYPES
from bicepvm.catalog.schema import Property, ResourceType
from bicepvm.catalog.settings import Setting
from bicepvm.model import kinds, types
from bicepvm.model.type_text import type_text

Scalar = str | int | bool
# Gives the text of a sibling key, such as the `type` that decides a device's settings.
Siblings = Callable[[str], str | None]

_MOST_ITEMS = 5
_SETTING_KINDS = {
    "string": kinds.STRING,
    "number": kinds.INT,
    "bool": kinds.BOOL,
    "array": kinds.ARRAY,
    "object": kinds.OBJECT,
}


@dataclass(frozen=True, kw_only=True)
class Shape:
    """`ids_of` and `symbols_of` are tails of resource types, whose ids or symbols belong here."""

    name: str = ""
    type_text: str = "any"
    kinds: int = kinds.ANY
    description: str = ""
    required: bool = False
    secret: bool = False
    create_only: bool = False
    is_document: bool = False
    fewest_items: int = 1
    default: object = None
    values: tuple[Scalar, ...] = ()
    ids_of: tuple[str, ...] = ()
    symbols_of: tuple[str, ...] = ()
    members: Callable[[Siblings], list[Shape]] = lambda siblings: []
    item: Callable[[], Shape] = lambda: ANYTHING

    def member(self, key: str, siblings: Siblings) -> Shape:
        found = (each for each in self.members(siblings) if each.name.lower() == key.lower())
        return next(found, ANYTHING)


ANYTHING: Shape = Shape()


def no_siblings(key: str) -> None:
    return None


def of_type(declared: types.Type, name: str = "") -> Shape:
    def members(siblings: Siblings) -> list[Shape]:
        objects = [each for each in declared.alternatives if isinstance(each, types.ObjectType)]
        listed = {key: t for each in objects for key, t in each.properties.items()}
        merged = {key: types.member_of(declared, key) for key in listed} if objects[1:] else listed
        return [
            replace(
                of_type(t if t is not types.ANY else listed[key], key),
                required=_is_required(key, objects),
            )
            for key, t in merged.items()
        ]

    allowed = _allowed(declared)
    literals = tuple(a.value for a in declared.alternatives if isinstance(a, types.LiteralType))
    is_list = declared.kinds == kinds.ARRAY
    return Shape(
        name=name,
        type_text=type_text(declared),
        kinds=declared.kinds,
        description=types.description_of(declared),
        secret=types.is_secure(declared),
        values=literals or (() if is_list else allowed),
        fewest_items=min(getattr(declared, "min_length", None) or 1, _MOST_ITEMS),
        members=members,
        item=lambda: _with_values(of_type(types.item_of(declared)), allowed),
    )


def _is_required(key: str, objects: list[types.ObjectType]) -> bool:
    return all(not each.properties.get(key, types.NULL).kinds & kinds.NULL for each in objects)


def _with_values(shape: Shape, values: tuple[Scalar, ...]) -> Shape:
    return replace(shape, values=values) if values else shape


def _allowed(declared: types.Type) -> tuple[Scalar, ...]:
    if not isinstance(declared, types.Declared) or declared.allowed is None:
        return ()
    return tuple(each for each in declared.allowed if isinstance(each, str | int))


def of_setting(setting: Setting, name: str = "") -> Shape:
    admitted = 0
    for word in setting.kinds.split("|"):
        admitted |= _SETTING_KINDS.get(word, kinds.ANY)

    def members(siblings: Siblings) -> list[Shape]:
        return [of_setting(each, key) for key, each in setting.members.items() if each.suggest]

    return Shape(
        name=name,
        type_text=type_text(types.of_kinds(admitted)),
        kinds=admitted,
        required=setting.required,
        secret=setting.secret or settings.is_always_secret(name),
        default=setting.default,
        values=tuple(setting.values),
        members=members,
        item=lambda: Shape(kinds=kinds.OBJECT, members=members) if setting.members else ANYTHING,
    )


def of_property(resource_type: ResourceType, declared: Property, siblings: Siblings) -> Shape:
    shape = of_type(declared.type, declared.name)
    if declared.name == "properties":
        inner = settings.settings_of(resource_type.settings, siblings("type"))
        shape = replace(shape, members=of_setting(inner).members)
    elif declared.name in ("relations", "directors"):
        shape = replace(shape, item=_with_id(shape.item(), declared))
    elif declared.is_set:
        item = Shape(type_text="string", kinds=kinds.STRING, ids_of=declared.refers_to)
        shape = replace(shape, item=lambda: item)
    is_typed = declared.name == "type" and resource_type.settings
    known = settings.type_names(resource_type.settings) if is_typed else declared.suggestions
    return replace(
        shape,
        description=declared.description,
        required=declared.required or declared.needed_to_create,
        secret=declared.secret,
        create_only=declared.create_only,
        is_document=declared.document and declared.type is types.STRING,
        values=shape.values or tuple(known),
        ids_of=() if declared.is_set else declared.refers_to,
    )


def _with_id(item: Shape, declared: Property) -> Callable[[], Shape]:
    """An item that names a director or a cluster. Its `type`, if it has one, says which."""
    if declared.name == "relations":
        item = of_type(RELATION)

    def members(siblings: Siblings) -> list[Shape]:
        chosen = tuple(tail for tail in declared.refers_to if tail == f"{siblings('type')}s")
        changes = {
            "id": lambda each: replace(each, ids_of=chosen or declared.refers_to),
            "type": lambda each: replace(each, values=("director", "cluster")),
        }
        return [changes[m.name](m) if m.name in changes else m for m in item.members(siblings)]

    return lambda: replace(item, members=members)


def of_resource_body(resource_type: ResourceType | None, *, existing: bool, nested: bool) -> Shape:
    rule = resource_type.name_rule if resource_type else None
    body = [
        Shape(
            name="name",
            type_text="string",
            kinds=kinds.STRING,
            description="The name by which the resource is found"
            + (f": {rule.wording}." if rule else "."),
            required=True,
            values=(rule.pattern,) if rule and rule.pattern.isalpha() else (),
        )
    ]
    if resource_type and resource_type.parent_name and not nested:
        parent = RESOURCE_TYPES[resource_type.parent_name]
        about = f"The {parent.noun} that it belongs to."
        body.insert(
            0,
            Shape(
                name="parent",
                type_text=parent.name,
                description=about,
                required=True,
                symbols_of=(parent.tail,),
            ),
        )
    if not existing:
        body.append(_properties(resource_type))
    any_resource = Shape(symbols_of=tuple(each.tail for each in RESOURCE_TYPES.values()))
    body.append(
        Shape(
            name="dependsOn",
            type_text="resource[]",
            kinds=kinds.ARRAY,
            description="Resources to wait for, beyond those that the body refers to.",
            item=lambda: any_resource,
        )
    )
    return Shape(kinds=kinds.OBJECT, members=lambda siblings: body)


def _properties(resource_type: ResourceType | None) -> Shape:
    def members(siblings: Siblings) -> list[Shape]:
        if resource_type is None:
            return []
        return [
            of_property(resource_type, each, siblings) for each in resource_type.properties.values()
        ]

    return Shape(
        name="properties",
        type_text="object",
        kinds=kinds.OBJECT,
        description=resource_type.summary if resource_type else "What the resource is to be like.",
        required=True,
        members=members,
    )
