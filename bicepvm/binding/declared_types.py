"""Turns written types into types.

A type may hold itself through an array or an optional property. So each declared name gets its
`Declared` first, and the bodies are filled in afterwards, in the order in which they require
each other. Whatever needs a finished type (unions, decorators) is checked last.
"""

from itertools import chain
from typing import Final

from bicepvm import graphs, limits
from bicepvm.binding import cycles, symbols
from bicepvm.binding.decorators import MEMBER, bind_decorators, has_decorator
from bicepvm.binding.references import Resolver
from bicepvm.binding.symbols import DeclaredFunction, Namespace, Symbol
from bicepvm.diagnostics import syntax_codes
from bicepvm.diagnostics import type_codes as codes
from bicepvm.diagnostics.finding import replacement
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model import kinds, types
from bicepvm.model.types import Declared, Type
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import shorten


def _secure(base: Type) -> Declared:
    declared = Declared(base)
    declared.secure = True
    return declared


BUILT_IN_TYPES: Final[dict[str, Type]] = {
    "string": types.STRING,
    "int": types.INT,
    "bool": types.BOOL,
    "object": types.OBJECT,
    "array": types.ARRAY,
    "secureString": _secure(types.STRING),
    "secureObject": _secure(types.OBJECT),
}
_NAMES_IN_OTHER_LANGUAGES: Final = {
    "boolean": "bool",
    "integer": "int",
    "number": "int",
    "str": "string",
    "text": "string",
    "list": "array",
    "dict": "object",
    "map": "object",
}


class TypeResolver:
    """Resolves the type annotations and type declarations of one file."""

    def __init__(self, resolver: Resolver) -> None:
        self.resolver = resolver
        self.bindings = resolver.bindings
        self._unions: list[tuple[tree.UnionOfTypes, types.UnionType]] = []
        self._decorated: list[tuple[list[tree.Decorator], Declared]] = []
        self._selections: list[tuple[Node, Declared, Type, tree.TypeSuffix]] = []

    def run(self, members: list[Symbol]) -> None:
        """Set each symbol's `declared_type`. `members` must hold all named types, or none."""
        named = [each for each in members if each.kind == symbols.TYPE]
        required: dict[Symbol, dict[Symbol, Node]] = {}
        for symbol in named:
            symbol.declared_type = Declared(types.ANY, name=symbol.name)
            required[symbol] = {}
            self._find_required(_written_type(symbol), required[symbol], inside=False)
        hops: dict[Symbol, int] = {}
        for symbol in cycles.in_order(self.bindings, named, required.__getitem__):
            hops[symbol] = 1 + max((hops.get(each, 0) for each in required[symbol]), default=-1)
            if hops[symbol] == limits.TYPE_HOPS + 1 and not symbol.broken:
                too_deep = syntax_codes.TYPE_TOO_DEEP.at(
                    symbol.node, name=symbol.name, limit=limits.TYPE_HOPS
                )
                self.bindings.report(too_deep)
            symbol.broken |= hops[symbol] > limits.TYPE_HOPS
            self._declare(symbol)
        for symbol in members:
            if symbol.kind in (symbols.PARAMETER, symbols.OUTPUT, symbols.VARIABLE):
                self._declare(symbol)
            elif isinstance(symbol, DeclaredFunction) and isinstance(symbol.value, tree.Function):
                self._declare_function(symbol, symbol.value)
        self._finish()

    def _declare_function(self, symbol: DeclaredFunction, written: tree.Function) -> None:
        symbol.declared_type = Declared(self._type(written.result, symbol))
        for each in written.parameters:
            parameter = Symbol(symbols.LOCAL, each.name)
            parameter.declared_type = Declared(self._type(each.type, symbol))
            symbol.parameters.append(parameter)

    def _find_required(self, node: Node | None, found: dict[Symbol, Node], *, inside: bool) -> None:
        """Add the named types without which this has no value. `inside`: within a property."""
        if isinstance(node, tree.Name):
            symbol = self.bindings.scope.get(node.text)
            is_type = symbol is not None and symbol.kind == symbols.TYPE
            if (
                symbol
                and is_type
                and symbol.declaration
                and not (inside and self._is_nullable(symbol))
            ):
                found.setdefault(symbol, node)
        elif isinstance(node, tree.SuffixedType):
            operators = [each.operator for each in node.suffixes]
            if "[]" not in operators and not (inside and operators[-1] == "?"):
                self._find_required(node.base, found, inside=inside)
        elif isinstance(node, tree.StructuredType):
            for member in node.members:
                if node.is_tuple or member.name is not None:
                    self._find_required(member.type, found, inside=True)
        elif isinstance(node, tree.Group) or (isinstance(node, tree.UnionOfTypes) and not inside):
            for child in node.children():
                self._find_required(child, found, inside=inside)

    def _is_nullable(self, symbol: Symbol) -> bool:
        """Whether a named type is written with a final `?`, or is a name for one that is."""
        for _ in range(limits.TYPE_HOPS):
            written = _written_type(symbol)
            node = tree.ungrouped(written) if written else None
            if isinstance(node, tree.SuffixedType):
                return node.suffixes[-1].operator == "?"
            if not isinstance(node, tree.Name) or node.text not in self.bindings.scope:
                break
            symbol = self.bindings.scope[node.text]
        return False

    def _declare(self, symbol: Symbol) -> None:
        written = _written_type(symbol)
        if symbol.declaration is None or (written is None and symbol.kind == symbols.VARIABLE):
            return
        symbol.declared_type = symbol.declared_type or Declared(types.ANY)
        decorators = symbol.declaration.decorators
        target = self._decorated_type(written, decorators, symbol)
        symbol.declared_type.secure = has_decorator(decorators, "secure")
        if not (symbol.broken and symbol.kind == symbols.TYPE):
            symbol.declared_type.target = target

    def _decorated_type(
        self, node: Node | None, decorators: list[tree.Decorator], owner: Symbol
    ) -> Type:
        unions_before = len(self._unions)
        resolved = self._type(node, owner)
        if has_decorator(decorators, "discriminator") and len(self._unions) > unions_before:
            # The members of a tagged union need not be literals.
            self._unions.pop()
        if has_decorator(decorators, "sealed") and isinstance(resolved, types.ObjectType):
            return types.ObjectType(resolved.properties, None)
        return resolved

    def _type(self, node: Node | None, owner: Symbol) -> Type:
        match node:
            case tree.Name():
                return self._named(node, owner)
            case tree.Literal():
                return types.NULL if node.value is None else types.LiteralType(node.value)
            case tree.Group():
                return self._type(node.inner, owner)
            case tree.Unary():
                return _negated(node.operator, self._type(node.operand, owner))
            case tree.SuffixedType():
                return self._suffixed(node, owner)
            case tree.StructuredType():
                return self._structured(node, owner)
            case tree.UnionOfTypes():
                union = types.UnionType(self._type(each, owner) for each in node.members)
                self._unions.append((node, union))
                return union
        return types.ANY

    def _named(self, node: tree.Name, owner: Symbol) -> Type:
        name = node.text.removeprefix("sys.")
        symbol = self.bindings.scope.get(node.text)
        if symbol is not None and symbol.kind in (symbols.TYPE, symbols.SKIPPED):
            self.bindings.targets[node] = symbol
            return symbol.type
        if name in BUILT_IN_TYPES:
            return BUILT_IN_TYPES[name]
        if symbol is not None and symbol is not owner:
            self.bindings.report(codes.NOT_A_TYPE.at(node, name=name, what=symbol.a_kind))
            return types.ANY
        declared = (each.name for each in self.bindings.symbols if each.kind == symbols.TYPE)
        hint, fix = self.bindings.speller.suggest(name, node, chain(BUILT_IN_TYPES, declared))
        if not hint and name.lower() in _NAMES_IN_OTHER_LANGUAGES:
            usual = _NAMES_IN_OTHER_LANGUAGES[name.lower()]
            hint, fix = did_you_mean([usual]), replacement(node, usual)
        self.bindings.report(codes.UNKNOWN_TYPE.at(node, name=shorten(name), hint=hint, fix=fix))
        return types.ANY

    def _suffixed(self, node: tree.SuffixedType, owner: Symbol) -> Type:
        base, suffixes = node.base, node.suffixes
        if isinstance(base, tree.Name) and base.text == "sys" and suffixes[0].operator == "[":
            base, suffixes = tree.Name(base.start, base.end, f"sys.{suffixes[0].key}"), suffixes[1:]
        namespace = self.bindings.scope.get(base.text) if isinstance(base, tree.Name) else None
        if isinstance(namespace, Namespace) and suffixes[0].operator == ".":
            result, suffixes = self._exported(node, namespace, str(suffixes[0].key)), suffixes[1:]
        else:
            result = self._type(base, owner)
        for suffix in suffixes:
            if suffix.operator == "[]":
                result = types.ArrayType(result)
            elif suffix.operator == "?":
                result = types.UnionType((result, types.NULL))
            else:
                selected = Declared(types.ANY)
                self._selections.append((node, selected, result, suffix))
                result = selected
        return result

    def _exported(self, node: tree.SuffixedType, namespace: Namespace, name: str) -> Type:
        """The type `namespace.name`."""
        self.bindings.targets[node.base] = namespace
        known = {n: each for n, each in namespace.members.items() if each.kind == symbols.TYPE}
        if name in known:
            self.bindings.foreign[node.names[0]] = namespace.file, known[name].original
            return known[name].type
        hint = did_you_mean(close_matches(name, known))
        self.bindings.report(
            codes.UNKNOWN_TYPE.at(node, name=f"{namespace.name}.{name}", hint=hint)
        )
        return types.ANY

    def _structured(self, node: tree.StructuredType, owner: Symbol) -> Type:
        self.resolver.check_keys(node)
        members = [(each.name, self._member(each, owner)) for each in node.members]
        if node.is_tuple:
            return types.ARRAY if node.incomplete else types.TupleType([t for _, t in members])
        others = next((each for name, each in members if name is None), types.ANY)
        return types.ObjectType({name: t for name, t in members if name is not None}, others)

    def _member(self, node: tree.TypeMember, owner: Symbol) -> Type:
        resolved = self._decorated_type(node.type, node.decorators, owner)
        if not node.decorators:
            return resolved
        declared = Declared(resolved)
        declared.secure = has_decorator(node.decorators, "secure")
        self._decorated.append((node.decorators, declared))
        return declared

    def _finish(self) -> None:
        """Resolve and check what had to wait until every named type was complete."""
        for node, selected, base, suffix in self._selections:
            found = self._select(node, base, suffix)
            if not _leads_to(found, selected):
                selected.target = found
        for node, union in self._unions:
            if not _is_of_literals(union):
                self.bindings.report(codes.MIXED_UNION.at(node))
                union.widen_to_any()
        for decorators, declared in self._decorated:
            bind_decorators(self.resolver, decorators, MEMBER, declared)

    def _select(self, node: Node, base: Type, suffix: tree.TypeSuffix) -> Type:
        """Return the type of `base!`, or of the property or item that the suffix names."""
        base = _underlying(base)
        if suffix.operator == "!":
            members = base.members if isinstance(base, types.UnionType) else (base,)
            return types.UnionType([each for each in members if each is not types.NULL] or [base])
        found = _part_of(base, suffix)
        if found is None and base is not types.ANY:
            self.bindings.report(codes.UNKNOWN_TYPE_MEMBER.at(node, name=str(suffix)))
        return found or types.ANY


def _part_of(base: Type, suffix: tree.TypeSuffix) -> Type | None:
    key = suffix.key
    if isinstance(base, types.ObjectType):
        if isinstance(key, str):
            return base.listed(key)
        return base.others if suffix.operator == ".*" else None
    if isinstance(base, types.TupleType) and isinstance(key, int):
        return base.items[key] if key < len(base.items) else None
    if isinstance(base, types.ArrayType) and suffix.operator == "[*]":
        return base.item
    return None


def _negated(operator: str, operand: Type) -> Type:
    """The type `!operand` or `-operand`."""
    literal = _underlying(operand)
    if not isinstance(literal, types.LiteralType) or isinstance(literal.value, str):
        return types.ANY
    return types.LiteralType(not literal.value if operator == "!" else -literal.value)


def _written_type(symbol: Symbol) -> Node | None:
    return symbol.declaration.type if symbol.declaration else None


def _underlying(base: Type) -> Type:
    while isinstance(base, Declared):
        base = base.target
    return base


def _leads_to(start: Type, goal: Type) -> bool:
    def inner(each: Type) -> tuple[Type, ...]:
        if isinstance(each, types.UnionType):
            return each.members
        return (each.target,) if isinstance(each, Declared) else ()

    return goal in graphs.reachable([start], inner)


def _is_of_literals(union: types.UnionType) -> bool:
    """Whether the union's members are literals of one kind. Null may join any of them."""
    members = [each for each in union.alternatives if each is not types.NULL]
    if types.ANY in members:
        return True
    return len({each.kinds for each in members}) <= 1 and all(map(_is_literal, members))


def _is_literal(member: Type) -> bool:
    if isinstance(member, types.ObjectType | types.TupleType):
        parts = member.items if isinstance(member, types.TupleType) else member.properties.values()
        return member is not types.OBJECT and all(
            not isinstance(_underlying(each), types.Primitive) or each.kinds == kinds.NULL
            for each in parts
        )
    return isinstance(member, types.LiteralType)
