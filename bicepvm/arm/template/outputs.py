"""Evaluates a template's outputs."""

from collections.abc import Iterator

from bicepvm.arm import shapes
from bicepvm.arm.errors import InvalidTemplateError, at
from bicepvm.arm.template.documents import Expander, Loop
from bicepvm.arm.template.names import conforming
from bicepvm.arm.template.reader import Template, TypedName
from bicepvm.model.conformance import brief
from bicepvm.model.values import Unknown, Value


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
            what, budget = f"The output {brief(output.name)}", expander.evaluator.work.budget
            with at(place):
                value = None if value is None else conforming(value, output, what, budget)
            yield output, value


def _value(output: TypedName, expander: Expander) -> Value:
    if output.declaration.spelling("value"):
        return expander.value(output.declaration.get("value"), (*output.place, "value"))
    place = (*output.place, "copy")
    loop = shapes.as_object(output.declaration.get("copy"), place)
    shapes.required(loop, "input", place)
    return expander.loop(Loop(output.name, loop, place, is_implied=True))
