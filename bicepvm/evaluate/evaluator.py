"""The one evaluator. Check, what-if and deploy differ only in the values they give to symbols.

A failure does not end the evaluation. It is recorded, the failing expression becomes a broken
value that spreads silently, and the rest is still evaluated. Where a condition is unknown, each
branch is evaluated on trial, and what fails there is recorded as not certain.
"""

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from bicepvm import limits
from bicepvm.binding import symbols
from bicepvm.binding.symbols import Bindings, Symbol
from bicepvm.diagnostics.phrase import Phrase, own_words
from bicepvm.diagnostics.type_codes import VALUE_MISFIT
from bicepvm.evaluate import access, operators
from bicepvm.functions import calls
from bicepvm.functions.objects import object_of
from bicepvm.functions.registry import Closure, Context
from bicepvm.model import choices, kinds, types
from bicepvm.model.budget import BudgetExhaustedError, EvaluationError, TooLargeError
from bicepvm.model.conformance import find_mismatch
from bicepvm.model.values import (
    BROKEN,
    BROKEN_VALUE,
    UNKNOWN,
    Array,
    Compound,
    Object,
    Secret,
    Unknown,
    Value,
    check_size,
    conceal,
    describe_kind,
    kind_of,
    marks_of,
    type_of,
    unfold,
    unknown_from,
)
from bicepvm.syntax import tree
from bicepvm.syntax.tree import Node

# Whoever receives a value walks it, and may write out all its text.
_STEPS_PER_ITEM_HANDED_ON: Final = 4
_CHARACTERS_PER_STEP_HANDED_ON: Final = 128
# Joining the branches of an unknown condition, or reading from an unknown value.
_STEPS_PER_CHOICE: Final = 20
_LONG_KEY: Final = 64


class Failure(NamedTuple):
    """Why an expression has no value. It is not `certain` if an unknown condition may skip it."""

    node: Node
    reason: Phrase
    certain: bool
    past_limit: bool = False


class Result(NamedTuple):
    """An expression's value, and all that failed on the way to it."""

    value: Value
    failures: list[Failure]


class Evaluator:
    """Evaluates the expressions of one bound file, within the budget of its context."""

    def __init__(self, bindings: Bindings, context: Context) -> None:
        self.bindings = bindings
        self.context = context
        self.budget = context.budget
        # Parameters and resources are put here from outside. Lambdas cannot recurse or escape,
        # so one table serves their variables too.
        self.values: dict[Symbol, Value] = {}
        self.exhausted = False
        self._variables: dict[Symbol, Result] = {}
        self._failures: dict[Node, Failure] = {}
        self._depth = 0
        self._on_trial = False

    def run(self, node: Node, *, on_trial: bool = False, handed_on: bool = False) -> Result:
        """Evaluate a whole expression. `handed_on`: the limits on size apply to its value."""
        if self.exhausted:
            return Result(BROKEN_VALUE, [])
        self._failures, self._depth, self._on_trial = {}, 0, on_trial
        try:
            value = self._evaluate(node)
            if handed_on:
                check_size(value)
                self.budget.spend(_steps_to_hand_on(value))
        except TooLargeError as error:
            value = self._fail(node, error)
        except BudgetExhaustedError:
            self.exhausted = True
            reason = own_words("Evaluating the template is too much work; it stopped here.")
            return Result(BROKEN_VALUE, [Failure(node, reason, not on_trial, past_limit=True)])
        return Result(value, list(self._failures.values()))

    def reuse_variables(self, earlier: "Evaluator") -> None:
        """Take over the variables that an evaluator with the same parameters knew in full."""
        for variable, result in earlier._variables.items():
            if not result.failures and not marks_of(result.value) & UNKNOWN:
                self._variables[variable] = result

    def _fail(self, node: Node, error: EvaluationError) -> Value:
        self.budget.spend(error.steps)
        past_limit = isinstance(error, TooLargeError)
        self._record(Failure(node, error.reason, not self._on_trial, past_limit))
        return BROKEN_VALUE

    def _record(self, failure: Failure) -> None:
        known = self._failures.get(failure.node)
        if known is None or (failure.certain and not known.certain):
            self._failures[failure.node] = failure

    def _evaluate(self, node: Node) -> Value:
        if type(node) is tree.Literal:
            return node.value
        budget, depth = self.budget, self._depth
        budget.left -= 1
        if budget.left < 0:
            raise BudgetExhaustedError
        self._depth = depth + 1
        try:
            if depth >= limits.EVALUATION_DEPTH:
                raise EvaluationError(
                    f"Evaluation nests more than {limits.EVALUATION_DEPTH} levels deep here."
                )
            value = _METHODS[type(node)](self, node)
        except EvaluationError as error:
            value = self._fail(node, error)
        self._depth = depth
        return value

    def _try(self, node: Node) -> Value:
        """Evaluate on trial: the expression may not be reached, so its failures are not certain."""
        before, self._on_trial = self._on_trial, True
        value = self._evaluate(node)
        self._on_trial = before
        return value

    def _broken(self, node: Node) -> Value:
        return BROKEN_VALUE

    def _group(self, node: tree.Group) -> Value:
        return self._evaluate(node.inner)

    def _name(self, node: Node) -> Value:
        symbol = self.bindings.targets.get(node)
        if symbol is None or symbol.broken or node in self.bindings.invalid:
            return BROKEN_VALUE
        if symbol in self.values:
            return self.values[symbol]
        if symbol.kind != symbols.VARIABLE:
            return BROKEN_VALUE
        result = self._variables.get(symbol) or self._first_use(symbol)
        for failure in result.failures:
            self.budget.spend(1)
            self._record(failure._replace(certain=False) if self._on_trial else failure)
        return result.value

    def _first_use(self, variable: Symbol) -> Result:
        """Evaluate a variable, and keep its failures, as they count wherever it is used."""
        outer = self._failures, self._on_trial
        self._failures, self._on_trial = {}, False
        node = variable.value
        value = BROKEN_VALUE if node is None else self._evaluate(node)
        declared = variable.declared_type
        if node and declared and (problem := find_mismatch(value, declared, self.budget)):
            reason = Phrase(VALUE_MISFIT.wording, name=variable.name, problem=problem.text())
            value = self._fail(node, EvaluationError(reason))
        result = self._variables[variable] = Result(value, list(self._failures.values()))
        self._failures, self._on_trial = outer
        return result

    def _array(self, node: tree.ArrayLiteral) -> Value:
        self.budget.left -= len(node.items) // 4
        items = [self._evaluate(each) for each in node.items]
        return BROKEN_VALUE if node.incomplete else Array(items)

    def _object(self, node: tree.ObjectLiteral) -> Value:
        self.budget.left -= 1 + len(node.properties) // 2
        entries: dict[str, Value] = {}
        for each in node.properties:
            name, written = each.name, each.value
            if name is None:
                return self._object_with_computed_keys(node, entries)
            entries[name] = (
                written.value if type(written) is tree.Literal else self._evaluate(written)
            )
        if node.incomplete or node in self.bindings.invalid:
            return BROKEN_VALUE
        return Object(entries)

    def _object_with_computed_keys(self, node: tree.ObjectLiteral, done: dict[str, Value]) -> Value:
        if node.incomplete or node in self.bindings.invalid:
            return BROKEN_VALUE
        pairs: list[tuple[Value, Value]] = list(done.items())
        for each in node.properties[len(done) :]:
            key = self._evaluate(each.key) if each.name is None else each.name
            pairs.append((key, self._evaluate(each.value)))
        return object_of(pairs, self.budget)

    def _interpolation(self, node: tree.Interpolation) -> Value:
        self.budget.left -= 2 + len(node.holes) // 2
        holes = [self._evaluate(each) for each in node.holes]
        return operators.interpolate(node.texts, holes, self.budget)

    def _unary(self, node: tree.Unary) -> Value:
        return operators.unary(node.operator, self._evaluate(node.operand))

    def _binary(self, node: tree.Binary) -> Value:
        first = node.operators[0]
        if first == "??":
            return self._first_not_null(node.operands)
        if first in ("&&", "||"):
            return self._logical(node.operands, stop_at=first == "||")
        self.budget.left -= len(node.operators)
        value = self._evaluate(node.operands[0])
        for index, symbol in enumerate(node.operators, 1):
            right = self._evaluate(node.operands[index])
            value = operators.binary(symbol, value, right, self.budget)
        return value

    def _first_not_null(self, operands: list[Node]) -> Value:
        """Evaluate `a ?? b ?? …`."""
        self.budget.left -= len(operands) // 4
        maybe: list[Value] = []
        for operand in operands:
            value = self._try(operand) if maybe else self._evaluate(operand)
            if choices.may_be_null(value):
                self.budget.left -= _STEPS_PER_CHOICE
                maybe.append(value)
            elif value is not None:
                break
        return choices.first_not_null([*maybe, value]) if maybe else value

    def _logical(self, operands: list[Node], *, stop_at: bool) -> Value:
        """Evaluate a chain of `&&` or of `||`, up to the first operand that is `stop_at`."""
        self.budget.left -= len(operands) // 2
        unknowns: list[Value] = []
        hidden = False
        result: Value = not stop_at
        for operand in operands:
            value = self._try(operand) if unknowns else self._evaluate(operand)
            decided = self._truth(value, operand, on_trial=bool(unknowns))
            hidden |= isinstance(value, Secret)
            if isinstance(decided, Unknown):
                unknowns.append(decided)
            elif decided is stop_at:
                result = stop_at
                break
        if unknowns and (result is not stop_at or any(marks_of(u) & BROKEN for u in unknowns)):
            result = unknown_from(types.BOOL, unknowns)
        return conceal(result, secure=False) if hidden else result

    def _truth(self, value: Value, node: Node, *, on_trial: bool = False) -> bool | Unknown:
        decided = truth(value)
        if isinstance(decided, str):
            self._record(Failure(node, own_words(decided), not (on_trial or self._on_trial)))
            return BROKEN_VALUE
        return decided

    def _ternary(self, node: tree.Ternary) -> Value:
        condition = self._evaluate(node.condition)
        decided = self._truth(condition, node.condition)
        if isinstance(decided, Unknown):
            if decided.marks & BROKEN:
                return BROKEN_VALUE
            self.budget.left -= _STEPS_PER_CHOICE
            return choices.one_of(decided, (self._try(node.if_true), self._try(node.if_false)))
        value = self._evaluate(node.if_true if decided else node.if_false)
        return conceal(value, secure=False) if isinstance(condition, Secret) else value

    def _access(self, node: tree.Access) -> Value:
        if node in self.bindings.invalid:
            return BROKEN_VALUE
        base, steps = node.base, node.steps
        while steps and steps[0].operator == "::":
            base, steps = steps[0].key or base, steps[1:]
        value = self._evaluate(base)
        self.budget.left -= len(steps)
        if len(steps) == 1 and type(value) is Object:
            # `item.name`, the commonest access by far.
            only = steps[0]
            if only.operator == "." and not only.safe and type(only.key) is tree.Name:
                name = only.key.text
                if name in value.entries and len(name) <= _LONG_KEY:
                    return value.entries[name]
        return self._follow(node, steps, value)

    def _follow(self, node: tree.Access, steps: list[tree.Step], value: Value) -> Value:
        """Take each step of an access in turn, from the value of its base."""
        was_on_trial, may_be_null = self._on_trial, False
        try:
            for step in steps:
                if step.operator == "!":
                    continue
                if step.key is None:
                    return BROKEN_VALUE
                if value is None and not step.safe:
                    self._check_deployed(node, step)
                key = step.name if step.operator == "." else self._evaluate(step.key)
                if type(key) is not int and (type(key) is not str or len(key) > _LONG_KEY):
                    self._charge_key(key)
                if isinstance(value, Unknown):
                    self.budget.spend(_STEPS_PER_CHOICE // 4 * (1 + len(value.options)))
                value = access.read(value, key, safe=step.safe)
                if step.safe and value is None:
                    return None
                if step.safe and choices.may_be_null(value):
                    may_be_null = self._on_trial = True
        except EvaluationError as error:
            # Here, while still on trial: after an unknown null, the step may never be taken.
            return self._fail(node, error)
        finally:
            self._on_trial = was_on_trial
        if may_be_null and isinstance(value, Unknown) and not choices.may_be_null(value):
            return Unknown(types.nullable(value.type), value.cause, value.marks)
        return value

    def _charge_key(self, key: Value) -> None:
        text = key.reveal() if isinstance(key, Secret) else key
        if isinstance(text, str):
            self.budget.fold([text])
        elif isinstance(key, Unknown):
            self.budget.spend(2 * _STEPS_PER_CHOICE)

    def _check_deployed(self, node: tree.Access, step: tree.Step) -> None:
        """Fail with the cause, if the null that a step reads is a resource that is not deployed."""
        resource, steps = self.bindings.resource_at(node)
        if resource is None:
            return
        reads = [each for each in steps if each.operator != "!"]
        # In a loop, the first step only picks the item.
        first_read = 1 if resource.loop else 0
        if reads.index(step) == first_read:
            what = f"This item of '{resource.label}'" if resource.loop else f"'{resource.label}'"
            wording = (
                "{what:public} is not deployed, as its condition is false, so it cannot be read. "
                "Use .?{member:public} to get null instead."
            )
            raise EvaluationError(Phrase(wording, what=what, member=step.name or "id"))

    def _call(self, node: tree.Call) -> Value:
        function = self.bindings.calls.get(node)
        if function is None:
            return BROKEN_VALUE
        self.budget.left -= 3 + len(node.arguments) // 2
        arguments: list[calls.Argument] = []
        for written in node.arguments:
            inner = tree.ungrouped(written)
            if isinstance(inner, tree.Lambda):
                arguments.append(self._closure(inner))
            else:
                arguments.append(self._evaluate(inner))
        return calls.call(function, self.context, arguments)

    def _closure(self, node: tree.Lambda) -> Closure:
        variables = [self.bindings.targets[each] for each in node.variables]
        values, body, budget = self.values, node.body, self.budget

        def call(*arguments: Value) -> Value:
            budget.spend(2)
            if len(variables) == 1:
                values[variables[0]] = arguments[0]
            else:
                values.update(zip(variables, arguments, strict=False))
            return self._evaluate(body)

        def try_call(*arguments: Value) -> Value:
            values.update(zip(variables, arguments, strict=False))
            return self._try(body)

        return Closure(call, try_call)

    def bind_item(self, loop: tree.Loop, item: Value, index: Value) -> None:
        """Give a loop's variables their values for one iteration."""
        for variable, value in zip(loop.variables, (item, index), strict=False):
            self.values[self.bindings.targets[variable]] = value

    def _loop(self, node: tree.Loop) -> Value:
        source = self._evaluate(node.source)
        items = loop_items(source)
        if isinstance(items, Unknown):
            if items.marks & BROKEN:
                return BROKEN_VALUE
            self.bind_item(node, *any_item(items))
            sample = self._try(node.body)
            result = types.ArrayType(type_of(sample))
            return unknown_from(result, (items, sample), whole=False, sample=sample)
        results: list[Value] = []
        filters: list[Value] = [source]
        for index, item in enumerate(items.items):
            self.budget.spend(2)
            self.bind_item(node, item, index)
            kept = True
            if node.condition is not None:
                condition = self._evaluate(node.condition)
                decided = self._truth(condition, node.condition)
                filters.append(decided if isinstance(decided, Unknown) else condition)
                kept = decided is True
            if kept:
                results.append(self._evaluate(node.body))
        if any(isinstance(each, Unknown) for each in filters):
            return unknown_from(types.ARRAY, (*filters, Array(results)), whole=False)
        hidden = any(isinstance(each, Secret) for each in filters)
        return conceal(Array(results), secure=False) if hidden else Array(results)


def _steps_to_hand_on(value: Value) -> int:
    if not isinstance(value, Compound):
        return len(value) // _CHARACTERS_PER_STEP_HANDED_ON if isinstance(value, str) else 0
    text = value.characters // _CHARACTERS_PER_STEP_HANDED_ON
    return _STEPS_PER_ITEM_HANDED_ON * value.size + text


def truth(value: Value) -> bool | Unknown | str:
    """What a condition says, or why it is not one."""
    if not kind_of(value) & kinds.BOOL:
        return f"A condition must be a bool, but this is {describe_kind(value)}."
    if isinstance(value, Unknown):
        return value
    return (value.reveal() if isinstance(value, Secret) else value) is True


def loop_items(source: Value) -> Array | Unknown:
    """Return the array that a loop runs over, or raise why it cannot."""
    items = unfold(source)
    if not kind_of(items) & kinds.ARRAY or not isinstance(items, Array | Unknown):
        hint = " Use items() to loop over an object." if kind_of(items) == kinds.OBJECT else ""
        raise EvaluationError(f"A loop runs over an array, not {describe_kind(items)}.{hint}")
    if isinstance(items, Array) and len(items.items) > limits.LOOP_ITERATIONS:
        raise EvaluationError(
            f"A loop has at most {limits.LOOP_ITERATIONS} iterations, and this one has more."
        )
    return items


def any_item(array: Unknown) -> tuple[Value, Value]:
    """An item of an unknown array, and its index."""
    index = Unknown(types.INT, array.cause)
    return access.read(array, index, safe=False), index


_METHODS: Final[dict[type[Node], Callable[[Evaluator, Any], Value]]] = {
    tree.Name: Evaluator._name,
    tree.Group: Evaluator._group,
    tree.ArrayLiteral: Evaluator._array,
    tree.ObjectLiteral: Evaluator._object,
    tree.Interpolation: Evaluator._interpolation,
    tree.Unary: Evaluator._unary,
    tree.Binary: Evaluator._binary,
    tree.Ternary: Evaluator._ternary,
    tree.Access: Evaluator._access,
    tree.Call: Evaluator._call,
    tree.Loop: Evaluator._loop,
    tree.Lambda: Evaluator._broken,
    tree.Invalid: Evaluator._broken,
    tree.Spread: Evaluator._broken,
    tree.Function: Evaluator._broken,
}
