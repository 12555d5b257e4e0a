"""Evaluates files that are never built: parameter files, and a project's files for their constants.

It adds spread, declared functions and imports. Deployments never use it: they get the built text.
"""

from collections.abc import Callable

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Imported, Linked, Namespace, Symbol
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.functions.objects import object_of
from bicepvm.functions.registry import Context
from bicepvm.model import kinds, types
from bicepvm.model.budget import EvaluationError
from bicepvm.model.strings import upper
from bicepvm.model.values import (
    BROKEN_VALUE,
    Array,
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    describe_kind,
    kind_of,
    reveal_all,
    unfold,
    unknown_from,
)
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node


class ExtendedEvaluator(Evaluator):
    def __init__(self, bindings: Bindings, context: Context) -> None:
        super().__init__(bindings, context)
        self._of_other_files: dict[Bindings, ExtendedEvaluator] = {}

    def _evaluate(self, node: Node) -> Value:
        if not self.bindings.needs_build or node in self.bindings.invalid:
            return super()._evaluate(node)
        targets = self.bindings.targets
        try:
            match node:
                case tree.ArrayLiteral() | tree.ObjectLiteral() if _has_spread(node):
                    return self._with_spreads(node)
                case tree.Name() if isinstance(symbol := targets.get(node), Imported):
                    return self._in_other_file(symbol.file, symbol.original.node, {})
                case tree.Access() if isinstance(targets.get(node.base), Namespace):
                    first, *rest = node.steps
                    return self._follow(node, rest, self._evaluate(first.key or node.base))
                case tree.Call() if node.name in targets:
                    return self._call_declared(targets[node.name], node)
        except EvaluationError as error:
            return self._fail(node, error)
        return super()._evaluate(node)

    def _with_spreads(self, node: tree.ArrayLiteral | tree.ObjectLiteral) -> Value:
        is_array = isinstance(node, tree.ArrayLiteral)
        wanted = kinds.ARRAY if is_array else kinds.OBJECT
        parts: list[Value] = []
        for each in node.members() if isinstance(node, tree.ObjectLiteral) else node.items:
            if isinstance(each, tree.Spread):
                parts.append(unfold(self._evaluate(each.operand)))
                if not kind_of(parts[-1]) & wanted:
                    raise EvaluationError(
                        f"Only {kinds.describe(wanted)} can be spread here, "
                        f"not {describe_kind(parts[-1])}."
                    )
            elif isinstance(each, tree.Property):
                key = self._evaluate(each.key) if each.name is None else each.name
                parts.append(object_of([(key, self._evaluate(each.value))], self.budget))
            else:
                parts.append(Array([self._evaluate(each)]))
        if node.incomplete or any(isinstance(each, Unknown) for each in parts):
            return BROKEN_VALUE if node.incomplete else unknown_from(types.of_kinds(wanted), parts)
        # An object whose keys are secret makes a secret of all that it is merged with.
        is_sealed = any(isinstance(each, Secret) for each in parts)
        joined = self._joined(
            [reveal_all(each) for each in parts] if is_sealed else parts, is_array
        )
        return conceal(joined, sealed=True) if is_sealed else joined

    def _joined(self, parts: list[Value], is_array: bool) -> Value:
        items: list[Value] = []
        entries: dict[str, Value] = {}
        spellings: dict[str, str] = {}
        for part in parts:
            if isinstance(part, Array):
                self.budget.spend(len(part.items))
                items += part.items
            elif isinstance(part, Object):
                self.budget.spend(len(part.entries))
                for key, value in part.entries.items():
                    entries[spellings.setdefault(upper(key), key)] = value
        return Array(items) if is_array else Object(entries)

    def _call_declared(self, symbol: Symbol, call: tree.Call) -> Value:
        declared = symbols.function_of(symbol)
        if declared is None or symbol.broken:
            return BROKEN_VALUE
        self.budget.spend(3)
        function, parameters = declared
        arguments = dict(zip(parameters, map(self._evaluate, call.arguments), strict=True))
        if isinstance(symbol, Imported):
            return self._in_other_file(symbol.file, function.body, arguments)
        self.values.update(arguments)
        # In a group, so that a chain of calls counts towards the limit on depth.
        return self._evaluate(tree.Group(function.body.start, function.body.end, function.body))

    def _in_other_file(self, file: Linked, node: Node, values: dict[Symbol, Value]) -> Value:
        """Its failures have no place in this file, so the first becomes that of the use."""
        if file.bindings not in self._of_other_files:
            self._of_other_files[file.bindings] = ExtendedEvaluator(file.bindings, self.context)
        other = self._of_other_files[file.bindings]
        other.values.update(values)
        value, failures = other.run(node)
        if certain := [each for each in failures if each.certain]:
            raise EvaluationError(certain[0].reason)
        return value


def _has_spread(node: Node) -> bool:
    return any(isinstance(each, tree.Spread) for each in node.children())


class OnDemandEvaluator(ExtendedEvaluator):
    """Evaluates only what one question needs, for a caller that decides what names stand for.

    `resolve` gives the value of a declared symbol, the first time that it is needed, and may call
    `value_of` to do so. `screen` gets each expression with its value, and returns the value to go
    on with. Unlike `run`, the methods here let `BudgetExhaustedError` through.
    """

    def __init__(
        self,
        bindings: Bindings,
        context: Context,
        *,
        resolve: Callable[[Symbol], Value],
        screen: Callable[[Node, Value], Value],
    ) -> None:
        super().__init__(bindings, context)
        self._resolve = resolve
        self._screen = screen

    def value_of(self, node: Node) -> Value:
        return self._evaluate(node)

    def value_of_symbol(self, symbol: Symbol) -> Value:
        if symbol not in self.values:
            # This is what a symbol that refers to itself finds.
            self.values[symbol] = BROKEN_VALUE
            if not symbol.broken:
                # Through a name, the depth grows as it does in a deployment.
                self._depth += 1
                self.values[symbol] = self._resolve(symbol)
                self._depth -= 1
        return self.values[symbol]

    def _evaluate(self, node: Node) -> Value:
        symbol = self.bindings.targets.get(node)
        if symbol and symbol.kind != symbols.LOCAL and self._depth < limits.EVALUATION_DEPTH:
            self.value_of_symbol(symbol)
        return self._screen(node, super()._evaluate(node))
