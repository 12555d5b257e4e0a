"""Evaluates one expression.

Values are the ones that DataStream templates have, so secrets and unknowns spread in the same way.
"""

from collections.abc import Callable
from http import HTTPStatus
from typing import NamedTuple, Protocol, TypeAlias

from bicepvm import limits
from bicepvm.arm.errors import ArmError
from bicepvm.arm.language import table
from bicepvm.arm.language.expressions import Access, Call, Expression
from bicepvm.arm.language.scopes import DeploymentContext
from bicepvm.arm.language.stand_ins import (
    ReferencedObject,
    derived_stand_in,
    is_stand_in,
    read_part,
    stand_in_as,
)
from bicepvm.arm.language.work import Work
from bicepvm.evaluate.evaluator import truth
from bicepvm.functions import calls
from bicepvm.functions.registry import Closure, Function
from bicepvm.model import choices, kinds, types
from bicepvm.model.budget import EvaluationError, TooLargeError
from bicepvm.model.conformance import brief
from bicepvm.model.plain import to_plain
from bicepvm.model.strings import lower
from bicepvm.model.values import (
    Object,
    Secret,
    Unknown,
    Value,
    conceal,
    describe_kind,
    kind_of,
    reveal_all,
    unknown_from,
)


class Names(Protocol):
    """What a template, or the body of a user-defined function, declares."""

    context: DeploymentContext
    work: Work

    def parameter(self, name: str) -> Value: ...
    def variable(self, name: str) -> Value: ...
    def call(self, name: str, arguments: list[Value]) -> Value: ...


class Reader(Protocol):
    """What answers `reference()` and the `list*()` functions."""

    def reference(self, target: str, api_version: Value, *, is_full: bool) -> Value: ...
    def action(self, target: str, name: str) -> Value: ...


class Iteration(NamedTuple):
    """One pass of a copy loop. `is_implied`: a `copyIndex()` without a name means this loop."""

    name: str
    number: int
    is_implied: bool


# The passes of the loops around an expression, from the outermost.
Loops: TypeAlias = tuple[Iteration, ...]


class Evaluator:
    """Evaluates expressions. Without a `reader` no resource can be read, as none exists yet."""

    def __init__(self, names: Names, reader: Reader | None = None, loops: Loops = ()) -> None:
        self.names, self.reader, self.loops = names, reader, loops
        self.work = names.work
        self._lambda_variables: dict[str, Value] = {}

    def evaluate(self, expression: Expression) -> Value:
        if not isinstance(expression, Call | Access):
            return expression
        work = self.work
        work.budget.spend(2)
        if work.depth > limits.EXPRESSION_DEPTH:
            raise EvaluationError(
                f"Evaluation nests more than {limits.EXPRESSION_DEPTH:,} levels deep here."
            )
        work.depth += 1
        try:
            if isinstance(expression, Access):
                return self._access(expression)
            return _FORMS.get(expression.key, Evaluator._call)(self, expression)
        finally:
            work.depth -= 1

    def _try(self, expression: Expression) -> Value:
        """Evaluate what an unknown value may rule out, and so is no mistake yet if it fails."""
        try:
            return self.evaluate(expression)
        except EvaluationError as error:
            self.work.budget.spend(error.steps)
            return Unknown(types.ANY, "it depends on a value that is not known yet")

    def _access(self, expression: Access) -> Value:
        value = self.evaluate(expression.base)
        self.work.budget.spend(len(expression.steps))
        for step in expression.steps:
            value = read_part(value, self.evaluate(step), self.work.budget, safe=False)
        return value

    def _call(self, call: Call) -> Value:
        function = table.FUNCTIONS.get(call.key)
        if function is not None:
            arguments = [self._argument(function, *each) for each in enumerate(call.arguments)]
            return self._apply(function, arguments)
        values = [self.evaluate(each) for each in call.arguments]
        if table.is_user_defined(call):
            return self.names.call(call.name, values)
        return self._read(call, values[0], lambda reader, target: reader.action(target, call.name))

    def _apply(self, function: Function, arguments: list[calls.Argument]) -> Value:
        """Call a built-in function, so that stand-ins pass through it."""
        if function.name in ("first", "last") and isinstance(text := arguments[0], str):
            # It stands in for an array, more likely than for text of which a letter is wanted.
            arguments = [stand_in_as(text, kinds.ARRAY)]
        try:
            result = calls.call(function, self.names.context, arguments)
        except TooLargeError:
            raise
        except EvaluationError:
            for each in arguments:
                if not isinstance(each, Closure) and is_stand_in(each):
                    return derived_stand_in(each, function.name)
            raise
        if function.name == "union" and type(result) is Object:
            for each in arguments:
                if isinstance(each, ReferencedObject):
                    return each.with_entries(result.entries)
        return result

    def _argument(self, function: Function, index: int, written: Expression) -> calls.Argument:
        shape = function.parameter_at(index).shape
        if shape is None:
            return self.evaluate(written)
        if not isinstance(written, Call) or written.key != "lambda":
            raise EvaluationError(f"Argument {index + 1} of {function.name}() must be a lambda().")
        *variables, body = written.arguments
        if not shape.fewest <= len(variables) <= shape.most:
            raise EvaluationError(
                f"The lambda of {function.name}() cannot have {len(variables)} variables."
            )
        names = [lower(self._name(written, self.evaluate(each))) for each in variables]

        def closed(evaluate: Callable[[Expression], Value]) -> Callable[..., Value]:
            def call(*arguments: Value) -> Value:
                self.work.budget.spend(3)
                before = self._lambda_variables
                self._lambda_variables = before | dict(zip(names, arguments, strict=False))
                try:
                    return evaluate(body)
                finally:
                    self._lambda_variables = before

            return call

        return Closure(closed(self.evaluate), closed(self._try))

    def _name(self, call: Call, value: Value, wanted: str = "a name here") -> str:
        if not isinstance(value, str):
            found = "a secret" if isinstance(value, Secret) else describe_kind(value)
            raise EvaluationError(f"{call.name}() takes {wanted}, not {found}.")
        self.work.budget.fold([value])
        return value

    def _decide(self, condition: Value) -> bool | Unknown:
        decided = truth(stand_in_as(condition, kinds.BOOL))
        if isinstance(decided, str):
            raise EvaluationError(decided)
        return decided

    def _if(self, call: Call) -> Value:
        condition = self.evaluate(call.arguments[0])
        decided = self._decide(condition)
        if isinstance(decided, Unknown):
            return choices.one_of(decided, [self._try(each) for each in call.arguments[1:]])
        value = self.evaluate(call.arguments[1 if decided else 2])
        return conceal(value, secure=False) if isinstance(condition, Secret) else value

    def _logical(self, call: Call) -> Value:
        stop_at = call.key == "or"
        is_hidden = False
        result: Value = not stop_at
        unknowns: list[Value] = []
        for operand in call.arguments:
            value = self._try(operand) if unknowns else self.evaluate(operand)
            if unknowns and not kind_of(value) & kinds.BOOL:
                break  # It fails if it is reached, but it may not be.
            decided = self._decide(value)
            is_hidden |= isinstance(value, Secret)
            if decided is stop_at:
                result = stop_at
                break
            if isinstance(decided, Unknown):
                unknowns.append(decided)
                result = unknown_from(types.BOOL, unknowns)
        return conceal(result, secure=False) if is_hidden else result

    def _declared(self, call: Call) -> Value:
        name = self.evaluate(call.arguments[0])
        if isinstance(name, Unknown):
            return unknown_from(types.ANY, [name])
        name = self._name(call, name, "a name")
        return self.names.parameter(name) if call.key == "parameters" else self.names.variable(name)

    def _lambda_variable(self, call: Call) -> Value:
        name = self._name(call, self.evaluate(call.arguments[0]))
        if lower(name) not in self._lambda_variables:
            raise EvaluationError(f"No lambda around this has the variable {brief(name)}.")
        return self._lambda_variables[lower(name)]

    def _stray_lambda(self, call: Call) -> Value:
        raise EvaluationError("A lambda() can only be given to a function such as map().")

    def _copy_index(self, call: Call) -> Value:
        values = [self.evaluate(each) for each in call.arguments]
        name = values.pop(0) if values and isinstance(values[0], str) else None
        offset = values.pop() if values else 0
        if values or not kind_of(offset) & kinds.INT:
            raise EvaluationError("copyIndex() takes a loop's name, an offset, or both in turn.")
        for loop in reversed(self.loops):
            is_meant = loop.is_implied if name is None else lower(loop.name) == lower(str(name))
            if is_meant:
                return calls.call(table.FUNCTIONS["add"], self.names.context, [loop.number, offset])
        if name is not None:
            raise EvaluationError(f"This is not inside a copy loop named {brief(name)}.")
        if self.loops:
            raise EvaluationError(
                f"In this loop copyIndex() needs its name: copyIndex({brief(self.loops[-1].name)})."
            )
        raise EvaluationError("copyIndex() can only be used inside a copy loop.")

    def _reference(self, call: Call) -> Value:
        target, *options = (self.evaluate(each) for each in call.arguments)
        is_full = len(options) == 2
        if is_full and lower(str(reveal_all(options[1]))) != "full":
            raise EvaluationError("The third argument of reference() can only be 'Full'.")
        version = options[0] if options else None
        return self._read(
            call, target, lambda reader, at: reader.reference(at, version, is_full=is_full)
        )

    def _read(self, call: Call, target: Value, read: Callable[[Reader, str], Value]) -> Value:
        if self.reader is None:
            raise EvaluationError(
                f"{call.name}() cannot be used here, as this is worked out before any resource is "
                "deployed. Use it in a resource's properties or in an output."
            )
        if not kind_of(target) & kinds.STRING:
            raise EvaluationError(
                f"{call.name}() takes a resource's name or id, not {describe_kind(target)}."
            )
        if not isinstance(target, str | Secret):
            return unknown_from(types.ANY, [target], whole=False)
        self.work.budget.spend(20)
        if isinstance(target, str):
            return read(self.reader, target)
        # Their own messages quote parts of the target.
        problem = f"{call.name}() finds no resource by the secret name or id that it is given."
        try:
            return conceal(read(self.reader, self.work.masker.opened(target)), secure=False)
        except EvaluationError:
            raise EvaluationError(problem) from None
        except ArmError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                error.reword(lambda _: problem)
            raise

    def _fail(self, call: Call) -> Value:
        raise EvaluationError(f"fail() is reached: {to_plain(self.evaluate(call.arguments[0]))}")


_FORMS: dict[str, Callable[[Evaluator, Call], Value]] = {
    "if": Evaluator._if,
    "and": Evaluator._logical,
    "or": Evaluator._logical,
    "parameters": Evaluator._declared,
    "variables": Evaluator._declared,
    "copyindex": Evaluator._copy_index,
    "reference": Evaluator._reference,
    "lambda": Evaluator._stray_lambda,
    "lambdavariables": Evaluator._lambda_variable,
    "fail": Evaluator._fail,
}
