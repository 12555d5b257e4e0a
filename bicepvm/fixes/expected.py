"""What the place of an expression says about the type that it should have."""

from itertools import pairwise
from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Resource
from bicepvm.catalog import settings
from bicepvm.catalog.schema import ResourceType
from bicepvm.catalog.settings import Setting
from bicepvm.fixes.context import FixContext
from bicepvm.functions import FUNCTIONS
from bicepvm.model import kinds, types
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

_SETTING_TYPES: dict[str, types.Type] = {
    "string": types.STRING,
    "number": types.INT,
    "bool": types.BOOL,
    "array": types.ARRAY,
    "object": types.OBJECT,
}
# These hand their arguments' parts on as they are.
MERGING_FUNCTIONS = ("union", "concat", "coalesce", "any")
_MOST_VARIABLES_FOLLOWED = 5


class Expected(NamedTuple):
    """`body_of` is set at a resource's body, `properties_of` at its `properties`."""

    type: types.Type = types.ANY
    is_secret: bool = False
    setting: Setting | None = None
    body_of: ResourceType | None = None
    properties_of: ResourceType | None = None


def expected_at(context: FixContext, path: list[Node], hops: int = 0) -> Expected:
    expected = Expected()
    for parent, child in pairwise(path):
        if isinstance(parent, tree.Declaration):
            expected = _in_declaration(context, parent, child, hops)
        else:
            expected = _inside(context, expected, parent, child)
    return expected


def _of_type(wanted: types.Type) -> Expected:
    return Expected(wanted, types.is_secure(wanted))


def _in_declaration(
    context: FixContext, parent: tree.Declaration, child: Node, hops: int
) -> Expected:
    symbol = context.bindings.targets.get(parent.name or parent)
    if child is parent.condition:
        return Expected(types.BOOL)
    if symbol is None or child is not parent.value:
        return Expected()
    if isinstance(symbol, Resource):
        return Expected(body_of=symbol.resource_type)
    if symbol.kind == symbols.VARIABLE and not symbol.declared_type:
        uses = (each.uses[symbol] for each in context.bindings.symbols if symbol in each.uses)
        use = next(uses, None) if hops < _MOST_VARIABLES_FOLLOWED else None
        return expected_at(context, context.path_to(use), hops + 1) if use else Expected()
    if context.template is not None:
        symbol = context.template.scope.get(symbol.name, symbol)
    return _of_type(symbol.type)


def _inside(context: FixContext, outer: Expected, parent: Node, child: Node) -> Expected:
    match parent:
        case tree.ObjectLiteral() if isinstance(child, tree.Property):
            return _member(context, outer, parent, child.name or "")
        case tree.Loop() if child is parent.source:
            return Expected(types.ARRAY)
        case tree.Loop() | tree.Ternary() if child is parent.condition:
            return Expected(types.BOOL)
        case tree.Loop() | tree.ArrayLiteral():
            return outer._replace(type=types.item_of(outer.type))
        case tree.Interpolation():
            return Expected(types.STRING, outer.is_secret)
        case tree.Unary():
            return Expected(types.BOOL if parent.operator == "!" else types.INT)
        case tree.Binary() if parent.operators[0] != "??":
            return Expected(_operand(context, parent, child))
        case tree.Access() if child is parent.base:
            step = parent.steps[0]
            is_keyed = step.key is not None and context.typing.of(step.key).kinds == kinds.STRING
            is_array = step.operator == "[" and not is_keyed
            return Expected(types.ARRAY if is_array else types.OBJECT, outer.is_secret)
        case tree.Step():
            return Expected()
        case tree.Access():
            is_array = context.typing.of(parent.base).kinds == kinds.ARRAY
            return Expected(types.INT if is_array else types.STRING)
        case tree.Call():
            return _argument(context, outer, parent, child)
        case tree.Property() | tree.Group() | tree.Invalid() | tree.Ternary() | tree.Binary():
            return outer
    return Expected()


def _member(context: FixContext, outer: Expected, holder: tree.ObjectLiteral, key: str) -> Expected:
    if outer.body_of is not None:
        if key.lower() == "properties":
            return Expected(types.OBJECT, properties_of=outer.body_of)
        return Expected(types.STRING if key.lower() == "name" else types.ANY)
    if outer.properties_of is not None:
        declared = outer.properties_of.find(key)
        if declared is None:
            return Expected()
        if declared.name != "properties":
            return Expected(declared.type, declared.secret)
        named = (context.written(p.value) for p in holder.properties if p.name == "type")
        type_name = next((n.value for n in named if isinstance(n, tree.Literal)), None)
        known = settings.settings_of(outer.properties_of.settings, type_name)
        return Expected(types.OBJECT, setting=known)
    if outer.setting is not None:
        setting = settings.member(outer.setting, key)
        wanted = _SETTING_TYPES.get(setting.kinds.partition("|")[0], types.ANY)
        return Expected(wanted, setting.secret or settings.is_always_secret(key), setting)
    member = types.member_of(outer.type, key)
    return Expected(member, outer.is_secret or types.is_secure(member))


def _operand(context: FixContext, parent: tree.Binary, child: Node) -> types.Type:
    operator = parent.operators[0]
    if operator in ("&&", "||"):
        return types.BOOL
    other = context.typing.of(parent.operands[child is parent.operands[0]])
    if operator in ("==", "!="):
        return other
    is_text = operator in ("=~", "!~") or other.kinds == kinds.STRING
    return types.STRING if is_text else types.INT


def _argument(context: FixContext, outer: Expected, call: tree.Call, child: Node) -> Expected:
    function = FUNCTIONS.get(call.name.text)
    if function is None or not function.parameters or child not in call.arguments:
        return Expected()
    if function.name in MERGING_FUNCTIONS:
        others = (context.typing.of(each) for each in call.arguments)
        alike = next((each for each in others if each is not types.ANY), types.ANY)
        return outer if outer.type is not types.ANY else outer._replace(type=alike)
    admitted = function.parameter_at(call.arguments.index(child)).kinds
    return Expected(types.of_kinds(admitted), outer.is_secret)
