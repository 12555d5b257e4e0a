"""Infers a type for every expression. Reports nothing; the editor completes and hovers from it.

Declarations are taken each after those that it refers to, so no name is ever followed.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Set
from typing import Any, Final

from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Imported, Namespace, Resource, Symbol
from bicepvm.catalog.schema import reference_type
from bicepvm.functions import FUNCTIONS, result_types
from bicepvm.model import kinds, types
from bicepvm.model.strings import upper
from bicepvm.model.type_text import type_text
from bicepvm.model.types import Type
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

_UNKNOWN_RESOURCE: Final = reference_type("resource", types.ANY)
_CONTAINERS: Final = (tree.ArrayLiteral, tree.ObjectLiteral)
_HOLE_OR_CALL: Final = re.compile(r"\$\{|\(")


class Typing:
    """The types of a file's symbols and expressions, and of each step of an access chain."""

    def __init__(
        self, bindings: Bindings, earlier: Typing | None = None, stale: Set[Node] = frozenset()
    ) -> None:
        """Infer every type, except those that `earlier` has and that are not `stale`."""
        self._bindings = bindings
        self._symbols: dict[Symbol, Type] = {}
        self._nodes: dict[Node, Type] = {}
        # The values that are written '${…}', with no text around the hole.
        self.lone_holes: dict[Node, Node] = {}
        if earlier is not None:
            self._symbols = {s: each for s, each in earlier._symbols.items() if s.node not in stale}
            self._nodes, self.lone_holes = earlier._nodes, earlier.lone_holes
            for node in stale:
                self._nodes.pop(node, None)
                self.lone_holes.pop(node, None)
        for symbol in bindings.ordered:
            if symbol in self._symbols:
                continue
            if symbol.declaration is not None and symbol.declaration.condition is not None:
                self._infer(symbol.declaration.condition)
            if symbol.value is not None and not self._is_plain_default(symbol):
                self._symbols[symbol] = self._infer(symbol.value)

    def _is_plain_default(self, symbol: Symbol) -> bool:
        """Whether its value is a default that is only data, such as a long list of hosts.

        A check holds the value itself to the declared type, so `of` infers such a one on demand.
        """
        value, text = symbol.value, self._bindings.file.source.text
        if symbol.kind != symbols.PARAMETER or symbol.uses or not symbol.declared_type:
            return False
        return isinstance(value, _CONTAINERS) and not _HOLE_OR_CALL.search(
            text, value.start, value.end
        )

    def of_symbol(self, symbol: Symbol) -> Type:
        if isinstance(symbol, Resource):
            one = symbol.reference or _UNKNOWN_RESOURCE
            return types.ArrayType(one) if symbol.loop else one
        if isinstance(symbol, Imported):
            return symbol.file.type_of(symbol.original)
        if isinstance(symbol, Namespace):
            values = (each for each in symbol.members.items() if each[1].kind == symbols.VARIABLE)
            return types.ObjectType({name: self.of_symbol(each) for name, each in values}, None)
        return symbol.declared_type or self._symbols.get(symbol, types.ANY)

    def of(self, node: Node) -> Type:
        if isinstance(node, tree.Literal):
            return types.NULL if node.value is None else types.LiteralType(node.value)
        if isinstance(node, _CONTAINERS) and node not in self._nodes:
            return self._infer(node)
        return self._nodes.get(node, types.ANY)

    def _infer(self, node: Node) -> Type:
        if type(node) is tree.Literal:
            return types.NULL if node.value is None else types.LiteralType(node.value)
        inferred = self._nodes[node] = _RULES[type(node)](self, node)
        return inferred

    def _invalid(self, node: tree.Invalid) -> Type:
        for each in node.salvaged:
            # The names in what is left of a function are not bound.
            if type(each) in _RULES and not isinstance(each, tree.Function):
                self._infer(each)
        return types.ANY

    def _name(self, node: Node) -> Type:
        symbol = self._bindings.targets.get(node)
        if symbol is None or symbol.kind == symbols.TYPE or node in self._bindings.invalid:
            return types.ANY
        if symbol.broken and not isinstance(symbol, Resource):
            return types.ANY
        return self.of_symbol(symbol)

    def _group(self, node: tree.Group) -> Type:
        return self._infer(node.inner)

    def _interpolation(self, node: tree.Interpolation) -> Type:
        for hole in node.holes:
            self._infer(hole)
        if node.texts == ["", ""]:
            self.lone_holes[node] = node.holes[0]
        return types.STRING

    def _array(self, node: tree.ArrayLiteral) -> Type:
        items = [self._infer(each) for each in node.items]
        if self._bindings.needs_build and tree.Spread in map(type, node.items):
            pairs = zip(node.items, items, strict=True)
            items = [types.item_of(t) if isinstance(n, tree.Spread) else t for n, t in pairs]
            return types.ArrayType(types.union_of(items))
        return types.ARRAY if node.incomplete else types.TupleType(items)

    def _spread(self, node: tree.Spread) -> Type:
        return self._infer(node.operand)

    def _function(self, node: tree.Function) -> Type:
        return self._infer(node.body)

    def _object(self, node: tree.ObjectLiteral) -> Type:
        properties: dict[str, Type] = {}
        others = types.ANY if node.incomplete else None
        for each in node.properties:
            value = each.value
            if type(value) is tree.Literal and value.value is not None:
                inferred: Type = types.LiteralType(value.value)
            else:
                inferred = self._infer(value)
            if each.name is None:
                self._infer(each.key)
                self.lone_holes.pop(each.key, None)
                others = types.ANY
            else:
                properties[each.name] = inferred
        for extra in node.extras:
            if isinstance(extra, tree.Invalid | tree.Spread):
                self._infer(extra)
        if any(isinstance(each, tree.Spread) for each in node.extras):
            return self._with_spreads(node, others)
        return types.ObjectType(properties, others)

    def _with_spreads(self, node: tree.ObjectLiteral, others: Type | None) -> Type:
        by_key: dict[str, tuple[str, Type]] = {}
        for member in node.members():
            spread = self.of(member)
            if isinstance(member, tree.Property) and member.name is not None:
                by_key[upper(member.name)] = member.name, self.of(member.value)
            elif isinstance(spread, types.ObjectType) and spread.others is None:
                by_key |= {upper(key): (key, each) for key, each in spread.properties.items()}
            else:
                # It may replace any property before it.
                by_key = {folded: (key, types.ANY) for folded, (key, _) in by_key.items()}
                others = types.ANY
        return types.ObjectType(dict(by_key.values()), others)

    def _declare(self, variables: list[tree.Name], variable_types: list[Type]) -> None:
        for variable, each in zip(variables, variable_types, strict=False):
            self._symbols[self._bindings.targets[variable]] = each

    def _loop(self, node: tree.Loop) -> Type:
        self._declare(node.variables, [types.item_of(self._infer(node.source)), types.INT])
        if node.condition is not None:
            self._infer(node.condition)
        return types.ArrayType(self._infer(node.body))

    def _unary(self, node: tree.Unary) -> Type:
        self._infer(node.operand)
        return types.BOOL if node.operator == "!" else types.INT

    def _binary(self, node: tree.Binary) -> Type:
        operands = [self._infer(each) for each in node.operands]
        if node.operators[0] == "??":
            return result_types.first_not_null(operands)
        if node.operators[0] not in ("+", "-", "*", "/", "%"):
            return types.BOOL
        # `'a' + 'b'` is one mistake, found by evaluating, not also an int where text belongs.
        return types.INT if all(each.kinds & kinds.INT for each in operands) else types.ANY

    def _ternary(self, node: tree.Ternary) -> Type:
        self._infer(node.condition)
        return types.union_of((self._infer(node.if_true), self._infer(node.if_false)))

    def _access(self, node: tree.Access) -> Type:
        current = self._infer(node.base)
        may_stop = False
        for step in node.steps:
            current = self._nodes[step] = self._step(current, step)
            may_stop = step.safe or (may_stop and step.operator != "!")
        return types.nullable(current) if may_stop else current

    def _step(self, base: Type, step: tree.Step) -> Type:
        if step.operator == "!":
            return types.non_null(base)
        if step.key is None:
            return types.ANY
        if step.operator == "::":
            return self._infer(step.key)
        if step.operator == ".":
            return types.member_of(base, step.name)
        key = self._infer(step.key)
        known = key.value if isinstance(key, types.LiteralType) else None
        if key.kinds == kinds.INT:
            return types.item_of(base, known if isinstance(known, int) else None)
        if isinstance(known, str):
            return types.member_of(base, known)
        if base.kinds & kinds.ARRAY:
            return types.ANY if base.kinds & kinds.OBJECT else types.item_of(base)
        return types.any_member_of(base)

    def _call(self, node: tree.Call) -> Type:
        if own := self._bindings.targets.get(node.name):
            for written in node.arguments:
                self._infer(written)
            return own.type
        function = self._bindings.calls.get(node)
        # A half-typed call still gives its lambda's variables their types.
        meant = function or FUNCTIONS.get(node.name.text)
        arguments: list[Type] = []
        for index, written in enumerate(node.arguments):
            argument = tree.ungrouped(written)
            shape = meant.parameter_at(index).shape if meant and meant.parameters else None
            if shape is not None and isinstance(argument, tree.Lambda):
                self._nodes[argument] = self._lambda(argument, shape.parameters(arguments))
                arguments.append(self._nodes[argument])
            else:
                arguments.append(self._infer(written))
        return function.result_type(arguments) if function else types.ANY

    def _lambda(self, node: tree.Lambda, parameters: list[Type]) -> Type:
        self._declare(node.variables, parameters)
        return types.LambdaType(parameters[: len(node.variables)], self._infer(node.body))

    def _stray_lambda(self, node: tree.Lambda) -> Type:
        self._lambda(node, [])
        return types.ANY


# A table, as a `match` on the node makes inference measurably slower.
_RULES: Final[dict[type[Node], Callable[[Typing, Any], Type]]] = {
    tree.Invalid: Typing._invalid,
    tree.Name: Typing._name,
    tree.Group: Typing._group,
    tree.Interpolation: Typing._interpolation,
    tree.ArrayLiteral: Typing._array,
    tree.ObjectLiteral: Typing._object,
    tree.Loop: Typing._loop,
    tree.Unary: Typing._unary,
    tree.Binary: Typing._binary,
    tree.Ternary: Typing._ternary,
    tree.Access: Typing._access,
    tree.Call: Typing._call,
    tree.Lambda: Typing._stray_lambda,
    tree.Spread: Typing._spread,
    tree.Function: Typing._function,
}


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
