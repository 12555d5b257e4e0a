"""The types of parameters, outputs and `definitions`, as the types that values are held to."""

from collections.abc import Iterator

from bicepvm import limits
from bicepvm.arm.errors import InvalidTemplateError
from bicepvm.arm.shapes import as_object, items_at, members_of, object_at, text_at
from bicepvm.model import types
from bicepvm.model.conformance import brief
from bicepvm.model.paths import Path
from bicepvm.model.types import Type
from bicepvm.model.values import Array, Object, Value
from bicepvm.text import listing

_KINDS: dict[str, Type] = {
    "String": types.STRING,
    "SecureString": types.STRING,
    "Int": types.INT,
    "Bool": types.BOOL,
    "Object": types.OBJECT,
    "SecureObject": types.OBJECT,
    "Array": types.ARRAY,
}
_NAMES = {each.lower(): each for each in _KINDS}


class Schemas:
    """Reads the schemas of a template as types.

    `is_typed_freely`: a schema without a type admits any value, as in languageVersion 2.0.
    """

    def __init__(self, template: Object, *, is_typed_freely: bool) -> None:
        self._template = template
        self._is_typed_freely = is_typed_freely
        self._types: dict[Object, types.Declared] = {}
        self._pending: list[tuple[Object, Path]] = []

    def type_of(self, schema: Object, place: Path) -> Type:
        found = self._declared(schema, place)
        # One after another, as definitions may refer to themselves and chain without end.
        while self._pending:
            self._fill(*self._pending.pop())
        return found

    def name_of(self, schema: Object, place: Path) -> str:
        """The name of a type as Azure reports it, such as "SecureString". Empty for any value."""
        while schema.spelling("$ref"):
            schema, place = self._target(schema, place)
        if self._is_typed_freely and not schema.spelling("type"):
            return ""
        written = text_at(schema, "type", place)
        if written.lower() not in _NAMES:
            known = listing([each[0].lower() + each[1:] for each in _KINDS], "or")
            raise InvalidTemplateError(
                f"A type is {known}, not {brief(written)}.", (*place, "type")
            )
        return _NAMES[written.lower()]

    def _declared(self, schema: Value, place: Path) -> Type:
        schema = as_object(schema, place)
        if schema not in self._types:
            self._check_hops(schema, place)
            self._types[schema] = types.Declared(types.ANY)
            self._pending.append((schema, place))
        declared = self._types[schema]
        is_nullable = schema.get("nullable") is True
        return types.UnionType((declared, types.NULL)) if is_nullable else declared

    def _target(self, schema: Object, place: Path) -> tuple[Object, Path]:
        pointer = text_at(schema, "$ref", place)
        steps = tuple(each.replace("~1", "/").replace("~0", "~") for each in pointer.split("/"))
        found: Value = self._template if steps[:2] == ("#", "definitions") else None
        for step in steps[1:]:
            if isinstance(found, Array):
                found = {str(n): each for n, each in enumerate(found.items)}.get(step)
            else:
                found = found.get(step) if isinstance(found, Object) else None
        if not isinstance(found, Object):
            problem = f"{brief(pointer)} is not in the template's definitions."
            raise InvalidTemplateError(problem, (*place, "$ref"))
        return found, steps[1:]

    def _variants(self, schema: Object, place: Path) -> Iterator[tuple[str, Object, Path]]:
        discriminator = object_at(schema, "discriminator", place)
        return members_of(discriminator, "mapping", (*place, "discriminator"))

    def _check_hops(self, schema: Object, place: Path) -> None:
        """Refuse a type that is itself. It may hold itself."""
        layer = {schema: place}
        for _ in range(limits.TYPE_HOPS):
            following: dict[Object, Path] = {}
            for each, at in layer.items():
                following |= {one: where for _, one, where in self._variants(each, at)}
                if each.spelling("$ref"):
                    target, target_place = self._target(each, at)
                    following[target] = target_place
            if not (layer := following):
                return
        problem = f"This type is defined by itself, or through over {limits.TYPE_HOPS} others."
        raise InvalidTemplateError(problem, place)

    def _fill(self, schema: Object, place: Path) -> None:
        declared = self._types[schema]
        if schema.spelling("$ref"):
            declared.target = self._declared(*self._target(schema, place))
        else:
            name = self.name_of(schema, place)
            declared.secure = name.startswith("Secure")
            declared.target = self._structure(_KINDS.get(name, types.ANY), schema, place)
        if allowed := items_at(schema, "allowedValues", place):
            declared.allowed, declared.allows_any_case = allowed, True
        declared.min_value, declared.max_value, declared.min_length, declared.max_length = (
            _bound(schema, key, place) for key in ("minValue", "maxValue", "minLength", "maxLength")
        )

    def _structure(self, plain: Type, schema: Object, place: Path) -> Type:
        if plain is types.ARRAY:
            return self._array(schema, place)
        if plain is not types.OBJECT:
            return plain
        if variants := {k: self._declared(v, at) for k, v, at in self._variants(schema, place)}:
            discriminator = object_at(schema, "discriminator", place)
            key = text_at(discriminator, "propertyName", (*place, "discriminator"))
            return types.TaggedUnion(key, variants)
        listed = members_of(schema, "properties", place)
        properties = {name: self._declared(each, at) for name, each, at in listed}
        others = self._rest(schema, "additionalProperties", place)
        if not properties and others is types.ANY:
            return plain
        return types.ObjectType(properties, others)

    def _array(self, schema: Object, place: Path) -> Type:
        prefix = enumerate(items_at(schema, "prefixItems", place))
        first = [self._declared(each, (*place, "prefixItems", n)) for n, each in prefix]
        rest = self._rest(schema, "items", place)
        if rest is None:
            return types.TupleType(first)
        if rest is types.ANY:
            return types.ARRAY
        return types.ArrayType(types.UnionType((*first, rest)) if first else rest)

    def _rest(self, schema: Object, key: str, place: Path) -> Type | None:
        """The type of the parts that are not listed. None if there may be none."""
        rest = schema.get(key)
        if rest is None or isinstance(rest, bool):
            return None if rest is False else types.ANY
        return self._declared(rest, (*place, key))


def _bound(schema: Object, key: str, place: Path) -> int | None:
    bound = schema.get(key)
    if bound is not None and type(bound) is not int:
        raise InvalidTemplateError("This must be an int.", (*place, key))
    return bound
