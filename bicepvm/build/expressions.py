"""Rewrites an expression in the backend's subset. What needs no change is copied as it is."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Namespace, Resource, Symbol
from bicepvm.build.frames import Frame, Names, Scope
from bicepvm.build.spliced import BuildError, Spliced
from bicepvm.diagnostics import build_codes as codes
from bicepvm.model import kinds
from bicepvm.model.bicep_text import Data, Expression, bicep_text
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import key_text, quote
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node
from bicepvm.text import LoadedSource, Span, Spanned

Edit = tuple[Spanned, Spliced]

_BREAKS_AND_COMMENTS = r"(?s)(?:\s|//[^\r\n]*|/\*.*?\*/|#disable-next-line[^\r\n]*)+"


class ExpressionWriter:
    """Writes expressions. A subclass says what the names of declarations stand for."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._depth = 0

    def declared(self, symbol: Symbol, node: Node, scope: Scope) -> Spliced:
        """A name that is no local variable's."""
        raise NotImplementedError

    def resource_access(self, node: tree.Access, scope: Scope) -> Spliced | None:
        """An access that starts at a resource or a module. None if its text stays."""
        raise NotImplementedError

    def deployment_name(self, node: Node, scope: Scope) -> Spliced:
        raise NotImplementedError

    def frame_of(self, symbol: Symbol, scope: Scope) -> Frame:
        """The frame in which a symbol that this scope names is declared."""
        raise NotImplementedError

    def text(self, node: Node, scope: Scope) -> Spliced:
        self._depth += 1
        if self._depth > 2 * limits.EVALUATION_DEPTH:
            finding = codes.TOO_DEEP.at(
                node, what="Variables and calls", limit=limits.EVALUATION_DEPTH
            )
            raise BuildError(finding, scope.frame.pen.source)
        text = self._rewritten(node, scope) or scope.frame.pen.splice(node, self.edits(node, scope))
        self._depth -= 1
        return text

    def operand(self, node: Node, scope: Scope) -> Spliced:
        """The text, in parentheses unless any operator or access may follow it."""
        text = self.text(node, scope._replace(may_loop=False))
        return scope.frame.pen.add(node, "(", text, ")") if _is_loose(node) else text

    def call(self, origin: Node, scope: Scope, name: str, *arguments: str | Spliced) -> Spliced:
        pen = scope.frame.pen
        return pen.add(origin, f"{self.names.built_in(name)}(", pen.listed(origin, arguments), ")")

    def edits(self, node: Node, scope: Scope) -> Iterator[Edit]:
        """The parts of a node that must change."""
        if isinstance(node, tree.Interpolation):
            scope = scope._replace(on_one_line=True, may_loop=False)
        elif scope.may_loop and not isinstance(node, tree.ObjectLiteral | tree.Property):
            scope = scope._replace(may_loop=False)
        if scope.on_one_line and not isinstance(node, tree.Interpolation):
            yield from _joined_lines(node, scope)
        for child in node.children():
            if rewritten := self._rewritten(child, scope):
                yield child, rewritten
            elif child.parts:
                yield from self.edits(child, scope)

    def _rewritten(self, node: Node, scope: Scope) -> Spliced | None:
        match node:
            case tree.Literal():
                return self._literal(node, scope)
            case tree.Name():
                symbol = scope.frame.bindings.targets.get(node)
                if symbol is None:
                    return None
                if symbol not in scope.locals:
                    return self.declared(symbol, node, scope)
                return _local(scope.locals[symbol], node, scope)
            case tree.Access():
                return self._access(node, scope)
            case tree.Call():
                return self._call(node, scope)
            case tree.Lambda():
                return self._lambda(node, scope)
            case tree.Loop():
                return self._loop(node, scope)
            case tree.Interpolation() if node.text_ends:
                return self._multiline_interpolation(node, scope)
            case tree.ArrayLiteral() if any(isinstance(each, tree.Spread) for each in node.items):
                return self._array_with_spreads(node, scope._replace(may_loop=False))
            case tree.ObjectLiteral() if any(isinstance(each, tree.Spread) for each in node.extras):
                return self._object_with_spreads(node, scope._replace(may_loop=False))
            case tree.SuffixedType():
                return self._exported_type(node, scope)
        return None

    def _literal(self, node: tree.Literal, scope: Scope) -> Spliced | None:
        pen = scope.frame.pen
        has_dollars = pen.source.text[node.start] == "$"
        if has_dollars or (scope.on_one_line and pen.source.text.startswith("'''", node.start)):
            span = Span(node.end - 3 - len(str(node.value)), node.end - 3)
            return pen.string(node, pen.source, span, on_one_line=scope.on_one_line)
        return None

    def _multiline_interpolation(self, node: tree.Interpolation, scope: Scope) -> Spliced:
        pen, parts = scope.frame.pen, []
        in_hole = scope._replace(on_one_line=True, may_loop=False)
        for text, end, hole in zip(node.texts, node.text_ends, [*node.holes, None], strict=True):
            if text:
                span = Span(end - len(text), end)
                parts.append(pen.string(node, pen.source, span, on_one_line=scope.on_one_line))
            if hole is not None:
                parts.append(pen.add(hole, "'${", self.text(hole, in_hole), "}'"))
        return parts[0] if len(parts) == 1 else self.call(node, scope, "concat", *parts)

    def _exported_type(self, node: tree.SuffixedType, scope: Scope) -> Spliced | None:
        namespace = scope.frame.bindings.targets.get(node.base)
        if not isinstance(namespace, Namespace):
            return None
        first, *rest = node.suffixes
        name = self.declared(namespace.members[str(first.key)], node, scope)
        return scope.frame.pen.add(node, name, "".join(map(str, rest)))

    def _access(self, node: tree.Access, scope: Scope) -> Spliced | None:
        bindings, (first, *rest) = scope.frame.bindings, node.steps
        symbol = bindings.targets.get(node.base)
        if isinstance(symbol, Namespace) and first.key is not None:
            return self.followed(self.text(first.key, scope), rest, node, scope)
        if isinstance(symbol, Resource):
            return self.resource_access(node, scope)
        if self._is_own_deployment(node.base, scope) and first.property_name == "name":
            return self.followed(self.deployment_name(node, scope), rest, node, scope)
        return None

    def followed(self, base: Spliced, steps: list[tree.Step], node: Node, scope: Scope) -> Spliced:
        """The base with these accesses after it."""
        return scope.frame.pen.add(node, base, *(self.text(each, scope) for each in steps))

    def _is_own_deployment(self, node: Node, scope: Scope) -> bool:
        function = scope.frame.bindings.calls.get(node)
        return bool(function and function.name == "deployment" and scope.frame.module)

    def _call(self, node: tree.Call, scope: Scope) -> Spliced | None:
        frame, pen = scope.frame, scope.frame.pen
        if function := frame.bindings.targets.get(node.name):
            return self._inlined(function, node, scope)
        if node in frame.bindings.loaded:
            loaded = frame.bindings.loaded[node]
            if isinstance(loaded, LoadedSource):
                whole = Span(0, len(loaded.text))
                return pen.string(node, loaded, whole, on_one_line=scope.on_one_line)
            return pen.reword(node, _value_text(to_plain(loaded), self.names, scope))
        if self._is_own_deployment(node, scope):
            name = pen.add(node, "{ name: ", self.deployment_name(node, scope), " }")
            return self.call(node, scope, "union", self.call(node, scope, "deployment"), name)
        name_here = self.names.built_in(node.name.text)
        if node.namespace is not None or name_here == node.name.text:
            return None
        return pen.splice(
            node, [(node.name, pen.reword(node.name, name_here)), *self.edits(node, scope)]
        )

    def _inlined(self, symbol: Symbol, call: tree.Call, scope: Scope) -> Spliced:
        """A function's body. A lambda evaluates once each argument that is more than a name."""
        declared, pen = symbols.function_of(symbol), scope.frame.pen
        assert declared is not None
        function, parameters = declared
        holder = self.names.local("given", scope.bound)
        as_argument = scope._replace(on_one_line=True, may_loop=False)
        values: dict[Symbol, str | Spliced] = {}
        held = []
        for parameter, argument in zip(parameters, call.arguments, strict=True):
            if _is_cheap(argument):
                values[parameter] = self.operand(argument, as_argument)
            else:
                key = key_text(parameter.name)
                text = self.text(argument, scope._replace(may_loop=False))
                held.append(pen.add(argument, f"{key}: ", text))
                values[parameter] = pen.reword(argument, f"{holder}.{key}", text.reads)
        inside = scope.moved_to(self.frame_of(symbol, scope))._replace(locals=values)
        if not held:
            return pen.add(call, "(", self.text(function.body, inside), ")")
        body = self.text(function.body, inside._replace(bound=scope.bound | {holder}))
        given = pen.add(call, "[{ ", pen.listed(call, held), " }]")
        applied = self.call(call, scope, "map", given, pen.add(call, f"{holder} => ", body))
        return pen.add(call, applied, "[0]")

    def with_locals(self, variables: list[tree.Name], scope: Scope) -> tuple[Scope, list[Edit]]:
        """The scope inside a loop or a lambda, and the edits that rename its variables."""
        known, bound, edits = dict(scope.locals), scope.bound, []
        for each in variables:
            name = self.names.local(each.text, bound)
            bound |= {name}
            known[scope.frame.bindings.targets[each]] = name
            edits.append((each, scope.frame.pen.reword(each, name)))
        return scope._replace(locals=known, bound=bound), list(edits)

    def _lambda(self, node: tree.Lambda, scope: Scope) -> Spliced:
        inside, _ = self.with_locals(node.variables, scope)
        return scope.frame.pen.splice(node, self.edits(node, inside))

    def _loop(self, node: tree.Loop, scope: Scope) -> Spliced:
        pen, source = scope.frame.pen, self.text(node.source, scope._replace(may_loop=False))
        inside, renamed = self.with_locals(node.variables, scope)
        if scope.may_loop:
            parts = [each for each in (node.condition, node.body) if each]
            edits = [(each, self.text(each, inside)) for each in parts]
            return pen.splice(node, [*renamed, (node.source, source), *edits])
        head = pen.add(node, "(", pen.listed(node, [text for _, text in renamed]), ") => ")
        body = self.text(node.body, inside)
        if node.condition is None:
            return self.call(node, scope, "map", source, pen.add(node, head, body))
        kept = pen.add(node, head, self.text(node.condition, inside), " ? [", body, "] : []")
        return self.call(node, scope, "flatten", self.call(node, scope, "map", source, kept))

    def _runs(
        self, node: Node, members: list[Node], brackets: str, scope: Scope
    ) -> Iterator[tuple[list[Node], Spliced]]:
        """Each spread's operand, and each run of other members as a literal of its own."""
        pen = scope.frame.pen
        for is_spread, found in groupby(members, lambda each: isinstance(each, tree.Spread)):
            run = list(found)
            if is_spread:
                yield from (([each], self.text(next(each.children()), scope)) for each in run)
                continue
            is_on_lines = (
                "\n" in pen.source.text[node.start : run[-1].end] and not scope.on_one_line
            )
            edge, gap = ("\n", "\n") if is_on_lines else (" ", ", ")
            items = pen.listed(node, [self.text(each, scope) for each in run], gap)
            yield run, pen.add(node, brackets[0] + edge, items, edge + brackets[1])

    def _array_with_spreads(self, node: tree.ArrayLiteral, scope: Scope) -> Spliced:
        parts: list[str | Spliced] = [text for _, text in self._runs(node, node.items, "[]", scope)]
        # With an array among them, `concat` refuses strings, as a spread does.
        has_array = any(not isinstance(each, tree.Spread) for each in node.items)
        return self.call(node, scope, "concat", *parts, *([] if has_array else ["[]"]))

    def _object_with_spreads(self, node: tree.ObjectLiteral, scope: Scope) -> Spliced:
        """`union` is deep and a spread is not, so what a later part replaces is taken out first."""
        (_, merged), *rest = self._runs(node, node.members(), "{}", scope)
        if not rest:
            return self.call(node, scope, "union", merged, "{}")
        for run, later in rest:
            if replaced := self._replaced_keys(run, later, scope):
                merged = self._without(merged, replaced, node, scope)
            merged = self.call(node, scope, "union", merged, later)
        return merged

    def _replaced_keys(self, run: list[Node], text: Spliced, scope: Scope) -> Spliced | None:
        """An object with each key that `union` would not simply replace. None if there is none."""
        named = [each for each in run if isinstance(each, tree.Property) and each.name is not None]
        if len(named) < len(run):
            return text
        typing, merging = scope.frame.template.typing, kinds.OBJECT | kinds.NULL
        keys = [f"{key_text(e.name or '')}: 0" for e in named if typing.of(e.value).kinds & merging]
        return scope.frame.pen.add(run[0], f"{{ {', '.join(keys)} }}") if keys else None

    def _without(self, whole: Spliced, keys: Spliced, node: Node, scope: Scope) -> Spliced:
        pen, entry = scope.frame.pen, self.names.local("entry", scope.bound)
        is_replaced = self.call(node, scope, "contains", keys, f"{entry}.key")
        entries = self.call(node, scope, "items", whole)
        kept = self.call(
            node, scope, "filter", entries, pen.add(node, f"{entry} => !", is_replaced)
        )
        return self.call(
            node, scope, "toObject", kept, f"{entry} => {entry}.key", f"{entry} => {entry}.value"
        )


def _local(value: str | Spliced, use: tree.Name, scope: Scope) -> Spliced:
    if isinstance(value, Spliced):
        return value
    return scope.frame.pen.copy(use) if value == use.text else scope.frame.pen.reword(use, value)


def _is_loose(node: Node) -> bool:
    """Whether what is written after the node could bind to only a part of it."""
    if isinstance(node, tree.Access):
        return any(each.safe for each in node.steps)
    is_number = isinstance(node, tree.Literal) and type(node.value) is int
    return is_number or isinstance(node, tree.Binary | tree.Ternary | tree.Unary)


def _is_cheap(node: Node) -> bool:
    """Whether to write it at each use: a name, a short literal, or a property of a name."""
    if isinstance(node, tree.Access):
        return isinstance(node.base, tree.Name) and all(each.operator == "." for each in node.steps)
    return isinstance(node, tree.Name) or (
        isinstance(node, tree.Literal) and node.end - node.start < 80
    )


def _joined_lines(node: Node, scope: Scope) -> Iterator[Edit]:
    """The edits that take the line breaks and comments from between a node's children."""
    pen = scope.frame.pen
    children = sorted(node.children(), key=lambda each: each.start)
    edges: list[Spanned] = [Span(node.start, node.start), *children, Span(node.end, node.end)]
    is_list = isinstance(node, tree.ArrayLiteral | tree.ObjectLiteral)
    for at, (before, after) in enumerate(pairwise(edges)):
        gap = pen.source.text[before.end : after.start]
        if "\n" in gap or "\r" in gap:
            is_between_items = is_list and 0 < at < len(children)
            text = ", " if is_between_items else re.sub(_BREAKS_AND_COMMENTS, " ", gap)
            yield Span(before.end, after.start), pen.add(node, text)


def _value_text(data: object, names: Names, scope: Scope) -> str:
    """A loaded value as a literal."""
    return bicep_text(_as_data(data, names, scope), None if scope.on_one_line else "")


def _as_data(data: object, names: Names, scope: Scope) -> Data:
    if isinstance(data, dict):
        return {key: _as_data(each, names, scope) for key, each in data.items()}
    if isinstance(data, list):
        return [_as_data(each, names, scope) for each in data]
    if isinstance(data, float):
        return Expression(f"{names.built_in('json')}('{data!r}')")
    if isinstance(data, str):
        return Expression(quote(data)) if scope.on_one_line else data
    assert data is None or isinstance(data, int)
    return data
