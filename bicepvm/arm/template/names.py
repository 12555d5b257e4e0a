"""The values of a template's parameters, variables and outputs, and calls of its functions."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from bicepvm.arm import shapes
from bicepvm.arm.errors import InvalidTemplateError, at
from bicepvm.arm.language.scopes import DeploymentContext
from bicepvm.arm.language.stand_ins import stand_in_as
from bicepvm.arm.language.work import Work
from bicepvm.arm.template.documents import Expander, Loop, Usage, written_size
from bicepvm.arm.template.reader import Template, TypedName, UserFunction, Variable
from bicepvm.diagnostics.phrase import Phrase
from bicepvm.diagnostics.spelling import close_matches, did_you_mean
from bicepvm.model import kinds
from bicepvm.model.budget import Budget, EvaluationError
from bicepvm.model.conformance import brief, conceal_secure_parts, find_mismatch
from bicepvm.model.masking import secret_texts
from bicepvm.model.strings import lower
from bicepvm.model.values import HIDDEN_TEXT, Unknown, Value

_IN_FUNCTION = "In the function {name:public}(): {problem}"


def _conforming(value: Value, declared: TypedName, what: str, budget: Budget) -> Value:
    """The value, checked against its type. Secure parts are hidden first, as a refusal quotes."""
    value = stand_in_as(value, declared.type.kinds)
    value = conceal_secure_parts(value, declared.type)
    if problem := find_mismatch(value, declared.type, budget):
        raise EvaluationError(f"{what} is not valid: {problem.text()}.")
    return value


def _undeclared(noun: str, name: str, declared: Mapping[str, TypedName | Variable]) -> str:
    hint = did_you_mean(close_matches(name, (each.name for each in declared.values())))
    return f"The template has no {noun} {brief(name)}.{hint}"


class TemplateNames:
    """The parameters, variables and functions that the expressions of a template see.

    `outer` are the names of the parent, which come first in an outer-scope nested template.

    `is_given_by_template`: the `given` values are written in a parent, and not sent beside it.
    """

    def __init__(
        self,
        template: Template,
        context: DeploymentContext,
        work: Work,
        given: Mapping[str, Value],
        outer: "TemplateNames | None",
        *,
        is_given_by_template: bool,
    ) -> None:
        self.template, self.context, self.work, self.outer = template, context, work, outer
        self.usage = Usage()
        # Parameters are echoed whole, and have a limit of their own.
        self._echoed = Usage()
        self._given = {lower(name): value for name, value in given.items()}
        self._is_given_by_template = is_given_by_template
        self._values: dict[tuple[str, str], Value] = {}
        self._open: list[tuple[str, str]] = []
        for name in given:
            if lower(name) not in template.parameters and not self._is_outer("parameter", name):
                raise InvalidTemplateError(_undeclared("parameter", name, template.parameters))
        # Each is worked out now, whether or not it is used.
        for each in template.parameters.values():
            self.parameter(each.name)
        for variable in template.variables.values():
            self.variable(variable.name)

    @cached_property
    def size(self) -> int:
        """The written size of all the values that it sees."""
        outer_size = self.outer.size if self.outer else 0
        return outer_size + sum(map(written_size, self._values.values()))

    def _is_outer(self, noun: str, name: str) -> bool:
        outer = self.outer
        if outer is None:
            return False
        own = outer.template.parameters if noun == "parameter" else outer.template.variables
        return lower(name) in own or outer._is_outer(noun, name)

    def parameter(self, name: str) -> Value:
        if self.outer and self._is_outer("parameter", name):
            return self.outer.parameter(name)
        declared = self.template.parameters.get(lower(name))
        if declared is None:
            raise EvaluationError(_undeclared("parameter", name, self.template.parameters))
        return self._once("parameter", declared.name, lambda: self._bound(declared))

    def variable(self, name: str) -> Value:
        if self.outer and self._is_outer("variable", name):
            return self.outer.variable(name)
        declared = self.template.variables.get(lower(name))
        if declared is None:
            raise EvaluationError(_undeclared("variable", name, self.template.variables))

        def work_out() -> Value:
            expander = Expander(self, self.usage)
            if isinstance(declared.value, Loop):
                return expander.loop(declared.value)
            return expander.with_loops(declared.value, declared.place)

        return self._once("variable", declared.name, work_out)

    def call(self, name: str, arguments: list[Value]) -> Value:
        return _Invocation(self, self.template.functions[lower(name)], arguments).result()

    def _once(self, noun: str, name: str, work_out: Callable[[], Value]) -> Value:
        key = (noun, name)
        if key not in self._values:
            if key in self._open:
                chain = [brief(each) for _, each in (*self._open[self._open.index(key) :], key)]
                raise EvaluationError(f"The {noun} depends on itself: {' -> '.join(chain[-8:])}.")
            self._open.append(key)
            try:
                self._values[key] = work_out()
            finally:
                self._open.pop()
        return self._values[key]

    def _bound(self, declared: TypedName) -> Value:
        name, schema, place = brief(declared.name), declared.declaration, declared.place
        written, is_in_template = self._given.get(lower(declared.name)), self._is_given_by_template
        what = f"The value of the parameter {name}"
        if written is None and schema.spelling("defaultValue"):
            place, is_in_template = (*place, "defaultValue"), True
            what = f"The default of the parameter {name}"
            written = Expander(self, self.usage).value(schema.get("defaultValue"), place)
            if written is None:
                return None
        elif written is None and not declared.type.kinds & kinds.NULL:
            problem = f"The parameter {name} has neither a value nor a default. Give it a value."
            raise InvalidTemplateError(problem, place)
        self._echoed.hand_on(written, place)
        with at(place):
            value = _conforming(written, declared, what, self.work.budget)
        secrets = set(secret_texts(value))
        if HIDDEN_TEXT in secrets:
            problem = f"{what} is {HIDDEN_TEXT}, which only stands in for a secret."
            raise InvalidTemplateError(problem, place)
        if is_in_template:
            self.work.literals |= secrets - set(secret_texts(written))
        return value


class _Invocation:
    """The names inside one call of a user-defined function."""

    def __init__(self, caller: TemplateNames, function: UserFunction, given: list[Value]) -> None:
        self.context, self.work = caller.context, caller.work
        self.variable, self.call = caller.variable, caller.call
        self._function, self._usage = function, caller.usage
        self._arguments = {
            lower(each.name): _conforming(
                value, each, f"The argument '{each.name}' of {function.name}()", self.work.budget
            )
            for each, value in zip(function.parameters, given, strict=True)
        }

    def parameter(self, name: str) -> Value:
        if lower(name) not in self._arguments:
            raise EvaluationError(
                f"It reads only its own parameters, and {brief(name)} is not one."
            )
        return self._arguments[lower(name)]

    def result(self) -> Value:
        name, _, output = self._function
        self.work.budget.spend(10)
        try:
            value = Expander(self, self._usage).value(output.declaration.get("value"), ())
        except InvalidTemplateError as error:
            # Only the innermost function is named, as a recursion would name it hundreds of times.
            if error.reason.wording == _IN_FUNCTION:
                raise EvaluationError(error.reason) from None
            raise EvaluationError(Phrase(_IN_FUNCTION, name=name, problem=error.reason)) from None
        return _conforming(value, output, f"The result of {name}()", self.work.budget)


def evaluate_outputs(template: Template, expander: Expander) -> Iterator[tuple[TypedName, Value]]:
    """The outputs whose condition holds, or is not known yet, with their values."""
    for output in template.outputs.values():
        declaration, place = output.declaration, output.place
        if bool(declaration.spelling("value")) == bool(declaration.spelling("copy")):
            raise InvalidTemplateError("An output has either a 'value' or a 'copy' loop.", place)
        condition = expander.value(declaration.get("condition"), (*place, "condition"))
        if isinstance(condition, Unknown):
            yield output, condition
        elif expander.holds(declaration, place):
            value = _value(output, expander)
            expander.usage.hand_on(value, place)
            what, budget = f"The output {brief(output.name)}", expander.work.budget
            with at(place):
                value = None if value is None else _conforming(value, output, what, budget)
            yield output, value


def _value(output: TypedName, expander: Expander) -> Value:
    if output.declaration.spelling("value"):
        return expander.value(output.declaration.get("value"), (*output.place, "value"))
    place = (*output.place, "copy")
    loop = shapes.as_object(output.declaration.get("copy"), place)
    shapes.required(loop, "input", place)
    return expander.loop(Loop(output.name, loop, place, is_implied=True))
