"""Types written as a template would write them, cut short where they are large."""

from bicepvm.model import types
from bicepvm.model.strings import key_text, literal_text
from bicepvm.model.types import Type

_MOST_PARTS = 8
_LONGEST_LITERAL = 60


def type_text(shown: Type, depth: int = 2) -> str:
    """The type as text, with `depth` levels of objects and arrays spelt out."""
    match shown:
        case types.Primitive():
            return shown.name
        case types.Declared():
            return shown.name or type_text(shown.target, depth)
        case types.LiteralType():
            is_short = len(str(shown.value)) <= _LONGEST_LITERAL
            return literal_text(shown.value) if is_short else "string"
        case types.ResourceReference():
            return shown.type_name
        case types.UnionType():
            return _union_text(shown, depth)
        case types.LambdaType():
            parameters = ", ".join(type_text(each, depth - 1) for each in shown.parameters)
            return f"({parameters}) => {type_text(shown.result, depth - 1)}"
        case types.ObjectType():
            return _object_text(shown, depth)
        case types.TupleType() if depth > 0 and len(shown.items) <= _MOST_PARTS:
            return f"[{', '.join(type_text(each, depth - 1) for each in shown.items)}]"
        case types.ArrayType() | types.TupleType() if depth >= 0 and shown.item is not types.ANY:
            item = type_text(shown.item, depth - 1)
            return f"({item})[]" if isinstance(shown.item, types.UnionType) else f"{item}[]"
    return "array"


def _union_text(union: types.UnionType, depth: int) -> str:
    members = [each for each in union.members if each is not types.NULL]
    parts = list(dict.fromkeys(type_text(each, depth) for each in members[:_MOST_PARTS]))
    text = " | ".join([*parts, "…"] if len(members) > _MOST_PARTS else parts)
    if len(members) == len(union.members):
        return text
    return f"{text}?" if " | " not in text else f"{text} | null"


def _object_text(shown: types.ObjectType, depth: int) -> str:
    properties = list(shown.properties.items())
    if depth <= 0 or (not properties and shown.others is types.ANY):
        return "object"
    parts = [
        f"{key_text(name)}: {type_text(each, depth - 1)}" for name, each in properties[:_MOST_PARTS]
    ]
    if len(properties) > _MOST_PARTS:
        parts.append("…")
    if shown.others is not None and shown.others is not types.ANY:
        parts.append(f"*: {type_text(shown.others, depth - 1)}")
    return f"{{ {', '.join(parts)} }}" if parts else "{}"
