"""Finds what is expected at a place, by following the syntax from a declaration down to it."""

from collections.abc import Mapping
from itertools import pairwise

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Module, Resource, Symbol
from bicepvm.catalog.pickers import PICKERS
from bicepvm.catalog.settings import Catalog
from bicepvm.functions import FUNCTIONS
from bicepvm.model import kinds, types
from bicepvm.model.values import Value
from bicepvm.syntax import tree
from bicepvm.syntax.lookup import path_to
from bicepvm.syntax.tree import Node
from bicepvm.typecheck.expected import (
    ANYTHING,
    Expected,
    of_module_body,
    of_resource_body,
    of_setting,
    of_type,
)
from bicepvm.typecheck.inference import Typing, without_literals

# These hand their arguments' parts on as they are.
_MERGING_FUNCTIONS = ("union", "concat", "coalesce", "any")
_MOST_VARIABLES_FOLLOWED = 5
_PICKER = of_type(types.STRING, "picker")._replace(
    description="Makes the console's form offer the names of resources of this kind.",
    values=tuple(PICKERS.values()),
)


class Expectations:
    """Answers what is expected at the places of one file. A place is a path from the file's root.

    `template` is the one that a parameter file names, and `defaults` are the parameters' values.
    Where `bindings` are those of a piece that was parsed again, `whole` are the whole file's.
    """

    def __init__(
        self,
        bindings: Bindings,
        typing: Typing,
        catalog: Catalog,
        *,
        template: Bindings | None = None,
        defaults: Mapping[Symbol, Value] | None = None,
        whole: Bindings | None = None,
    ) -> None:
        self._bindings = bindings
        self._typing = typing
        self._catalog = catalog
        self._defaults = defaults or {}
        # The symbols of these two have their decorators evaluated.
        self._scope = (whole or bindings).scope
        self._parameters = template.scope if template else self._scope

    def declared_at(self, path: list[Node]) -> Expected:
        """What the catalogue or a declared type asks for. A key stands for its value."""
        expected = ANYTHING
        for parent, child in pairwise(path):
            expected = self._declared_step(expected, parent, child)
        return expected

    def inferred_at(self, path: list[Node], hops: int = 0) -> Expected:
        """As `declared_at`, but it also infers from use: by operators, functions and variables.

        Here `secret` also says that the value becomes a part of a secret.
        """
        expected = ANYTHING
        for parent, child in pairwise(path):
            if use := self._variable_use(parent, child):
                if hops < _MOST_VARIABLES_FOLLOWED:
                    expected = self.inferred_at(path_to(path[0], use), hops + 1)
                continue
            is_in_secret = expected.secret and _becomes_part_of(parent, child)
            expected = self._inferred_step(expected, parent, child)
            if is_in_secret:
                expected = expected._replace(secret=True)
        return expected

    def setting_read_by(self, access: tree.Access) -> Expected | None:
        """The known setting that an access such as `tap.properties.properties.tls` reads."""
        resource, steps = self._bindings.resource_at(access)
        if resource is None or resource.resource_type is None:
            return None
        if resource.loop:
            steps = steps[1:]
        # An index has no name.
        keys = [each.property_name for each in steps]
        if [(key or "").lower() for key in keys[:2]] != ["properties", "properties"]:
            return None
        type_name = self.type_name_in(resource.field("properties"))
        found = of_setting(self._catalog.settings_of(resource.resource_type.settings, type_name))
        for key in keys[2:]:
            found = found.item() if key is None else found.member(key, None)
        return None if found is ANYTHING else found

    def type_name_in(self, node: Node | None) -> str | None:
        """The text of an object's `type` property, if a literal or a parameter's default tells."""
        if not isinstance(node, tree.ObjectLiteral):
            return None
        written = next((p.value for p in node.properties if (p.name or "").lower() == "type"), None)
        if written is None:
            return None
        match self._typing.of(written).alternatives:
            case (types.LiteralType(value=str(text)),):
                return text
        symbol = self._scope.get(written.text) if isinstance(written, tree.Name) else None
        default = self._defaults.get(symbol) if symbol else None
        return default if isinstance(default, str) else None

    def _declared_step(self, outer: Expected, parent: Node, child: Node) -> Expected:
        match parent:
            case tree.Declaration() if child is parent.value:
                return self._value_of(parent)
            case tree.Decorator() if parent.call.name.text == "metadata":
                return Expected(name="metadata", members=lambda type_name: [_PICKER])
            case tree.ObjectLiteral() if isinstance(child, tree.Property):
                return outer.member(child.name or "", self.type_name_in(parent))
            case tree.ArrayLiteral():
                return outer.item()
            case tree.Loop() if child is parent.body:
                return outer.item()
            case tree.Ternary() if child is not parent.condition:
                return outer
            case tree.Binary() if parent.operators[0] in ("==", "!="):
                return of_type(self._comparable_with(_other_operand(parent, child)))
            case tree.Binary() if parent.operators[0] == "??":
                return outer
            case tree.Call() if parent.name.text in (*_MERGING_FUNCTIONS, "metadata"):
                return outer
            case tree.Call() if parent.name.text == "map" and isinstance(child, tree.Lambda):
                return outer.item()
            case tree.Property() | tree.Group() | tree.Invalid() | tree.Lambda():
                return outer
        return ANYTHING

    def _inferred_step(self, outer: Expected, parent: Node, child: Node) -> Expected:
        match parent:
            case tree.Declaration() | tree.Loop() | tree.Ternary() if child is parent.condition:
                return of_type(types.BOOL)
            case tree.Loop() if child is parent.source:
                return of_type(types.ARRAY)
            case tree.ObjectLiteral() if isinstance(child, tree.Property) and outer.any_member:
                return outer.any_member(child.name or "")
            case tree.Interpolation():
                return of_type(types.STRING)
            case tree.Unary():
                return of_type(types.BOOL if parent.operator == "!" else types.INT)
            case tree.Binary() if parent.operators[0] in ("&&", "||"):
                return of_type(types.BOOL)
            case tree.Binary() if parent.operators[0] not in ("??", "==", "!="):
                other = self._typing.of(_other_operand(parent, child))
                is_text = parent.operators[0] in ("=~", "!~") or other.kinds == kinds.STRING
                return of_type(types.STRING if is_text else types.INT)
            case tree.Access() if child is parent.base:
                step = parent.steps[0]
                is_keyed = step.key is not None and self._typing.of(step.key).kinds == kinds.STRING
                is_array = step.operator == "[" and not is_keyed
                return of_type(types.ARRAY if is_array else types.OBJECT)
            case tree.Call() if child in parent.arguments:
                return self._argument(outer, parent, child)
        return self._declared_step(outer, parent, child)

    def _argument(self, outer: Expected, call: tree.Call, argument: Node) -> Expected:
        function = FUNCTIONS.get(call.name.text)
        if function is None or not function.parameters:
            return ANYTHING
        if function.name not in _MERGING_FUNCTIONS:
            parameter = function.parameter_at(call.arguments.index(argument))
            return of_type(types.of_kinds(parameter.kinds))
        if outer.type is not types.ANY:
            return outer
        others = (self._typing.of(each) for each in call.arguments)
        return of_type(next((each for each in others if each is not types.ANY), types.ANY))

    def _variable_use(self, parent: Node, child: Node) -> Node | None:
        """The first use of the variable without a type whose value is the child."""
        if not isinstance(parent, tree.Declaration) or child is not parent.value:
            return None
        symbol = self._bindings.targets.get(parent.name or parent)
        if symbol is None or symbol.kind != symbols.VARIABLE or symbol.declared_type:
            return None
        return next((s.uses[symbol] for s in self._bindings.symbols if symbol in s.uses), None)

    def _value_of(self, declaration: tree.Declaration) -> Expected:
        if declaration.keyword == "targetScope":
            return Expected(kinds=kinds.STRING, values=("tenant",))
        symbol = self._bindings.targets.get(declaration.name or declaration)
        if symbol is None:
            return ANYTHING
        if isinstance(symbol, Resource):
            nested = symbol.enclosing is not None
            body = of_resource_body(
                self._catalog, symbol.resource_type, existing=symbol.existing, nested=nested
            )
            if isinstance(symbol, Module):
                body = of_module_body(symbol)
            return Expected(item=lambda: body) if symbol.loop else body
        scope = self._parameters if symbol.kind == symbols.PARAMETER else self._scope
        known = scope.get(symbol.name)
        if known is not None and known.kind == symbol.kind and known.declared_type:
            return of_type(known.type, symbol.name)
        return of_type(symbol.type, symbol.name)

    def _comparable_with(self, node: Node) -> types.Type:
        """The node's type, with only those literals that were declared: others may be secrets."""
        base = node.base if isinstance(node, tree.Access) else node
        symbol = self._bindings.targets.get(base)
        known = self._scope.get(symbol.name) if symbol and base is node else None
        found = known.type if known and known.declared_type else self._typing.of(node)
        if types.is_secure(found) or (symbol and types.is_secure(symbol.type)):
            return types.of_kinds(found.kinds)
        if symbol is not None and isinstance(self._typing.of_symbol(symbol), types.Declared):
            return found
        return without_literals(found)


def _other_operand(binary: tree.Binary, operand: Node) -> Node:
    first, second, *_ = binary.operands
    return second if operand is first else first


def _becomes_part_of(parent: Node, child: Node) -> bool:
    """Whether the child's value may show in the parent's."""
    match parent:
        case tree.Loop():
            return child is parent.body
        case tree.Access():
            return child is parent.base
    return isinstance(
        parent, tree.ObjectLiteral | tree.ArrayLiteral | tree.Interpolation | tree.Call
    )
