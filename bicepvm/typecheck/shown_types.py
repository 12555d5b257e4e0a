"""Types as they may be shown to a user."""

from bicepvm.model import types
from bicepvm.model.type_text import type_text


def without_literals(inferred: types.Type, depth: int = 4) -> types.Type:
    """The type with its literals widened. Those of an inferred type may be secrets."""
    match inferred:
        case types.Declared() | types.Primitive() | types.ResourceReference():
            return inferred
        case types.LiteralType():
            return inferred.primitive
        case types.UnionType():
            members = [without_literals(each, depth) for each in inferred.members]
            return types.union_of({type_text(each): each for each in members}.values())
        case types.ArrayType() | types.TupleType() if depth:
            return types.ArrayType(without_literals(inferred.item, depth - 1))
        case types.ObjectType() if depth > 1:
            # More than a type's text ever lists.
            first = list(inferred.properties.items())[:10]
            return types.ObjectType({k: without_literals(t, depth - 2) for k, t in first})
    return types.of_kinds(inferred.kinds)
