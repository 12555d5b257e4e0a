"""Evaluates what depends on nothing: decorators' arguments, metadata and constant defaults."""

from typing import NamedTuple

from bicepvm.binding import symbols
from bicepvm.binding.decorators import DECORATORS
from bicepvm.binding.symbols import Bindings, Decoration, Symbol
from bicepvm.diagnostics import name_codes, type_codes
from bicepvm.diagnostics.evaluation_codes import CONSTANT_FAILS
from bicepvm.diagnostics.finding import Finding
from bicepvm.evaluate.contexts import offline_context
from bicepvm.evaluate.extended import ExtendedEvaluator
from bicepvm.evaluate.masked_findings import masked_if_secure
from bicepvm.model import kinds, types
from bicepvm.model.budget import Budget
from bicepvm.model.conformance import conceal_secure_parts, find_mismatch
from bicepvm.model.values import BROKEN_VALUE, Array, Value, describe_kind, kind_of, marks_of
from bicepvm.syntax.tree import Node


class Constants(NamedTuple):
    """The `values` of metadata and of those defaults that refer to nothing, and their mistakes."""

    values: dict[Symbol, Value]
    findings: list[Finding]
    faultless: set[Symbol]
    budget: Budget


def evaluate_constants(bindings: Bindings, earlier: Constants | None = None) -> Constants:
    """Evaluate the constants, and put each decorator's rule on the type that it decorates.

    `earlier` hands on its faultless values, for the symbols that are still there, and its budget.
    """
    evaluator = ExtendedEvaluator(bindings, offline_context())
    result = Constants({}, [], set(), evaluator.budget)
    if earlier is not None:
        evaluator.budget.left = earlier.budget.left

    def evaluate(node: Node, declared: types.Type = types.ANY) -> Value:
        value, failures = evaluator.run(node, handed_on=True)
        for failure in failures:
            if failure.certain:
                reason = masked_if_secure(failure, declared).reason
                result.findings.append(CONSTANT_FAILS.at(failure.node, reason=reason))
        return BROKEN_VALUE if marks_of(value) else value

    for decoration in bindings.decorations:
        if finding := _apply(decoration, evaluate(decoration.argument)):
            result.findings.append(finding)
    for symbol in bindings.symbols:
        if symbol.kind not in (symbols.PARAMETER, symbols.METADATA) or symbol.value is None:
            continue
        if symbol.uses or symbol.reads_environment:
            continue
        if earlier is not None and symbol in earlier.faultless:
            result.values[symbol] = earlier.values[symbol]
            result.faultless.add(symbol)
            continue
        reported = len(result.findings)
        value = conceal_secure_parts(evaluate(symbol.value, symbol.type), symbol.type)
        problem = find_mismatch(value, symbol.type, evaluator.budget)
        if problem and not problem.breaks_rule:
            result.findings.append(
                type_codes.DEFAULT_MISFIT.at(symbol.value, name=symbol.name, problem=problem.text())
            )
            value = BROKEN_VALUE
        result.values[symbol] = value
        if len(result.findings) == reported:
            result.faultless.add(symbol)
    return result


def _apply(decoration: Decoration, value: Value) -> Finding | None:
    """Put a decorator's value on its target, or return why it cannot be."""
    name, node, target = decoration
    wanted = DECORATORS[name].argument
    if not kind_of(value) & wanted:
        expected, found = kinds.describe(wanted), describe_kind(value)
        return name_codes.DECORATOR_ARGUMENT.at(node, name=name, expected=expected, found=found)
    if target is None:
        return None
    match name, value:
        case "description", str():
            target.description = value
        case "minValue", int():
            target.min_value = value
        case "maxValue", int():
            target.max_value = value
        case "minLength", int():
            target.min_length = value
        case "maxLength", int():
            target.max_length = value
        case "allowed", Array():
            return _allow(target, value, node)
    return None


def _allow(target: types.Declared, allowed: Array, node: Node) -> Finding | None:
    """Apply `@allowed`, or return why its list does not fit the type."""
    admitted = target.kinds
    if target.kinds & kinds.ARRAY:
        admitted |= types.item_of(target).kinds
    wrong = [each for each in allowed.items if not kind_of(each) & (admitted | kinds.NULL)]
    if allowed.items and not wrong:
        target.allowed = allowed.items
        return None
    return name_codes.DECORATOR_ARGUMENT.at(
        node,
        name="allowed",
        expected="a list of values of the parameter's type",
        found=f"a list with {describe_kind(wrong[0])}" if wrong else "empty",
    )
