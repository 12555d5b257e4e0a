"""What is expected of a value: its type, its keys, its items, its choices, what it refers to.

Completion suggests from this, hover describes it, and quick fixes declare what fits it. It joins
three sources: declared types, the body of a resource, and the catalogue of settings.
"""

from collections.abc import Callable
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Module
from bicepvm.catalog import settings
from bicepvm.catalog.resource_types import RELATION, RESOURCE_TYPES
from bicepvm.catalog.schema import Property, ResourceType
from bicepvm.catalog.settings import Catalog, Setting
from bicepvm.model import kinds, types
from bicepvm.model.type_text import type_text

_MOST_ITEMS = 5
_SETTING_KINDS = {
    "string": kinds.STRING,
    "number": kinds.INT,
    "bool": kinds.BOOL,
    "array": kinds.ARRAY,
    "object": kinds.OBJECT,
}


class Expected(NamedTuple):
    """What belongs at one place. Members and items are worked out on demand: types may recur."""

    name: str = ""
    type: types.Type = types.ANY
    # A setting may admit more kinds than its usual type does.
    kinds: int = kinds.ANY
    # Shown in place of the type's own text.
    type_label: str = ""
    description: str = ""
    required: bool = False
    secret: bool = False
    create_only: bool = False
    is_document: bool = False
    fewest_items: int = 1
    default: object = None
    values: tuple[str | int, ...] = ()
    # What the catalogue has for it; and the section, such as `devices`, whose types are `values`.
    setting: Setting = settings.NO_SETTINGS
    section: str = ""
    # Short names of the resource types whose ids, or whose symbols, belong here.
    ids_of: tuple[str, ...] = ()
    symbols_of: tuple[str, ...] = ()
    # The keys worth suggesting, given the text of the object's own `type` property.
    members: Callable[[str | None], list["Expected"]] = lambda type_name: []
    # Looks up any key, where more than `members` are allowed.
    any_member: Callable[[str], "Expected"] | None = None
    item: Callable[[], "Expected"] = lambda: ANYTHING

    @property
    def type_text(self) -> str:
        return self.type_label or type_text(self.type)

    def member(self, key: str, type_name: str | None) -> "Expected":
        found = (each for each in self.members(type_name) if each.name.lower() == key.lower())
        return next(found, ANYTHING)


ANYTHING: Expected = Expected()


def of_type(declared: types.Type, name: str = "") -> Expected:
    """What a type asks for. The `@allowed` values of an array are its items' choices."""
    allowed: tuple[str | int, ...] = ()
    fewest_items = 1
    if isinstance(declared, types.Declared):
        allowed = tuple(each for each in declared.allowed or () if isinstance(each, str | int))
        fewest_items = min(declared.min_length or 1, _MOST_ITEMS)
    values = tuple(a.value for a in declared.alternatives if isinstance(a, types.LiteralType))
    if not values and declared.kinds != kinds.ARRAY:
        values = allowed

    def item() -> Expected:
        found = of_type(types.item_of(declared))
        return found._replace(values=allowed or found.values)

    return Expected(
        name=name,
        type=declared,
        kinds=declared.kinds,
        description=types.description_of(declared),
        secret=types.is_secure(declared),
        values=values,
        fewest_items=fewest_items,
        members=lambda type_name: _members_of_type(declared),
        any_member=lambda key: of_type(types.member_of(declared, key), key),
        item=item,
    )


def _members_of_type(declared: types.Type) -> list[Expected]:
    """Of a union of objects, every key; one is required if all of them require it."""
    objects = [each for each in declared.alternatives if isinstance(each, types.ObjectType)]
    listed = {key: member for each in objects for key, member in each.properties.items()}
    members = []
    for key, member in listed.items():
        merged = types.member_of(declared, key) if len(objects) > 1 else member
        is_optional = any(o.properties.get(key, types.NULL).kinds & kinds.NULL for o in objects)
        expected = of_type(member if merged is types.ANY else merged, key)
        members.append(expected._replace(required=not is_optional))
    return members


def of_setting(setting: Setting, name: str = "") -> Expected:
    """What the catalogue says of a setting. An array's members are those of its items."""
    listed = [_SETTING_KINDS.get(word, kinds.ANY) for word in setting.kinds.split("|")]
    admitted = 0
    for kind in listed:
        admitted |= kind

    def members(type_name: str | None) -> list[Expected]:
        return [of_setting(each, key) for key, each in setting.members.items() if each.suggest]

    def any_member(key: str) -> Expected:
        return of_setting(settings.member(setting, key), key)

    item = Expected(kinds=kinds.OBJECT, members=members, any_member=any_member)
    return Expected(
        name=name,
        type=types.of_kinds(listed[0]),
        kinds=admitted,
        type_label=type_text(types.of_kinds(admitted)),
        required=setting.required,
        secret=setting.secret or settings.is_always_secret(name),
        default=setting.default,
        values=tuple(setting.values),
        setting=setting,
        members=members,
        any_member=any_member,
        item=lambda: item if setting.members else ANYTHING,
    )


def of_resource_body(
    catalog: Catalog, resource_type: ResourceType | None, *, existing: bool, nested: bool
) -> Expected:
    """What the body of a resource declaration takes. The type is None if it is unknown."""
    body = []
    if resource_type and resource_type.parent_name and not nested:
        parent = RESOURCE_TYPES[resource_type.parent_name]
        body.append(
            Expected(
                name="parent",
                type_label=parent.name,
                description=f"The {parent.noun} that it belongs to.",
                required=True,
                symbols_of=(parent.short_name,),
            )
        )
    body.append(_name(resource_type))
    if not existing:
        body.append(_properties(catalog, resource_type))
    body.append(_depends_on())
    return Expected(kinds=kinds.OBJECT, members=lambda type_name: body)


def of_module_body(module: Module) -> Expected:
    """What the body of a module declaration takes."""
    parameters = [
        of_type(each.type, name)._replace(
            required=each.value is None and not each.type.kinds & kinds.NULL
        )
        for name, each in module.declared(symbols.PARAMETER).items()
    ]
    body = [
        of_type(types.STRING, "name")._replace(
            description="What `deployment().name` is in the module."
        ),
        Expected(
            name="params",
            type=types.OBJECT,
            kinds=kinds.OBJECT,
            description="The values of the module's parameters.",
            required=any(each.required for each in parameters),
            members=lambda type_name: parameters,
        ),
        _depends_on(),
    ]
    if module.kind == symbols.TEST:
        about = {
            "env": "The environment whose parameters it takes.",
            "snapshot": "A .yaml file with all that it is expected to deploy.",
            "refused": "The code with which it is expected to be refused.",
        }
        texts = [of_type(types.STRING, key)._replace(description=about[key]) for key in about]
        body = [body[1], *texts]
    return Expected(kinds=kinds.OBJECT, members=lambda type_name: body)


def _depends_on() -> Expected:
    any_resource = Expected(symbols_of=tuple(each.short_name for each in RESOURCE_TYPES.values()))
    return Expected(
        name="dependsOn",
        type_label="resource[]",
        kinds=kinds.ARRAY,
        description="Resources to wait for, beyond those that the body refers to.",
        item=lambda: any_resource,
    )


def _name(resource_type: ResourceType | None) -> Expected:
    name = of_type(types.STRING, "name")._replace(required=True)
    about = "The name by which the resource is found"
    rule = resource_type.name_rule if resource_type else None
    if rule is None:
        return name._replace(description=f"{about}.")
    only_name = (rule.pattern,) if rule.pattern.isalpha() else ()
    return name._replace(description=f"{about}: {rule.wording}.", values=only_name)


def _properties(catalog: Catalog, resource_type: ResourceType | None) -> Expected:
    expected = of_type(types.OBJECT, "properties")._replace(required=True)
    if resource_type is None:
        return expected._replace(description="What the resource is to be like.")

    def members(type_name: str | None) -> list[Expected]:
        declared = resource_type.properties.values()
        return [_property(catalog, resource_type, each, type_name) for each in declared]

    return expected._replace(description=resource_type.summary, members=members, any_member=None)


def _property(
    catalog: Catalog, resource_type: ResourceType, declared: Property, type_name: str | None
) -> Expected:
    expected = of_type(declared.type, declared.name)
    if declared.name == "properties":
        inner = of_setting(catalog.settings_of(resource_type.settings, type_name))
        expected = expected._replace(members=inner.members, any_member=inner.any_member)
    elif declared.name in ("relations", "directors"):
        expected = expected._replace(item=lambda: _relation(declared))
    elif declared.is_set:
        item = of_type(types.STRING)._replace(ids_of=declared.refers_to)
        expected = expected._replace(item=lambda: item)
    known = declared.suggestions
    if declared.name == "type" and resource_type.settings:
        known = tuple(catalog.type_names(resource_type.settings))
        expected = expected._replace(section=resource_type.settings)
    return expected._replace(
        description=declared.description,
        required=declared.required or declared.needed_to_create,
        secret=declared.secret,
        create_only=declared.create_only,
        is_document=declared.document and declared.type is types.STRING,
        values=expected.values or known,
        ids_of=() if declared.is_set else declared.refers_to,
    )


def _relation(declared: Property) -> Expected:
    """An item that names a director or a cluster. Its `type`, if it has one, says which."""
    item = of_type(RELATION if declared.name == "relations" else types.item_of(declared.type))

    def refined(member: Expected, type_name: str | None) -> Expected:
        if member.name == "id":
            chosen = tuple(each for each in declared.refers_to if each == f"{type_name}s")
            return member._replace(ids_of=chosen or declared.refers_to)
        if member.name == "type":
            return member._replace(values=("director", "cluster"))
        return member

    return item._replace(
        members=lambda type_name: [refined(each, type_name) for each in item.members(type_name)]
    )
