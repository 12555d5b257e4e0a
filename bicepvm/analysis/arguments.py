"""Holds values to the types that a build has taken out of the text. The console will not."""

from collections.abc import Iterator

from bicepvm.analysis.built import ArgumentRule, BuildFacts
from bicepvm.catalog.secret_properties import plain_secret_risk
from bicepvm.diagnostics import build_codes as codes
from bicepvm.diagnostics.finding import Finding
from bicepvm.evaluate.evaluator import Evaluator
from bicepvm.model import types
from bicepvm.model.conformance import conceal_secure_parts, find_mismatch
from bicepvm.model.values import Array, Value, reveal_all
from bicepvm.text import Spanned


def argument_mistake(
    value: Value, name: str, declared: types.Type, place: Spanned
) -> list[Finding]:
    """Why a module's parameter cannot take the value. Empty if it can."""
    if types.is_secure(declared) and plain_secret_risk(value, allow_references=True):
        return [codes.PLAIN_ARGUMENT.at(place, name=name)]
    problem = find_mismatch(conceal_secure_parts(value, declared), declared)
    return [codes.PARAMETER_MISFIT.at(place, name=name, problem=problem.text())] if problem else []


def check_arguments(facts: BuildFacts, evaluator: Evaluator) -> Iterator[Finding]:
    scope = evaluator.bindings.scope
    for name, declared in facts.parameter_types.items():
        symbol = scope.get(name)
        if symbol in evaluator.values and (
            problem := find_mismatch(evaluator.values[symbol], declared)
        ):
            yield codes.TYPE_RULE_BROKEN.at(symbol.node, name=name, problem=problem.text())
    for rule in facts.arguments:
        symbol = scope.get(rule.variable)
        if symbol is None or symbol.value is None:
            continue
        for value in _values_in_use(rule, evaluator):
            if found := argument_mistake(value, rule.name, rule.type, symbol.value):
                yield from found
                break


def value_of_variable(evaluator: Evaluator, name: str) -> Value:
    symbol = evaluator.bindings.scope.get(name)
    return evaluator.run(symbol.node, on_trial=True).value if symbol else None


def _values_in_use(rule: ArgumentRule, evaluator: Evaluator) -> list[Value]:
    """The parameter's value in each use of the module that is sure to deploy."""
    items = value_of_variable(evaluator, rule.items) if rule.items else Array([None])
    switch = reveal_all(value_of_variable(evaluator, rule.switch)) if rule.switch else True
    if not isinstance(items, Array):
        return []
    switches = switch.items if isinstance(switch, Array) else [switch] * len(items.items)
    if not any(each is True for each in switches):
        return []
    value = value_of_variable(evaluator, rule.variable)
    if not rule.is_array:
        return [value]
    values = value.items if isinstance(value, Array) else []
    return [each for each, is_on in zip(values, switches, strict=False) if is_on is True]
